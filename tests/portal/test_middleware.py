import uuid

import pytest
from django.test import Client
from django.urls import reverse

from tests import build
from tests.portal.test_routes import routes


@pytest.mark.parametrize(
    ("role", "megabytes", "is_refused"),
    [("client", 50, True), ("technician", 50, True), ("admin", 50, False), ("admin", 1100, True)],
)
def test_only_an_admin_may_send_something_as_large_as_a_manual(request, db, role, megabytes, is_refused):
    reply = request.getfixturevalue(role).get("/healthz", CONTENT_LENGTH=str(megabytes * 10**6))
    assert reply.status_code == (413 if is_refused else 200)


@pytest.mark.parametrize("address", ["/search/?q=a%00b", "/library/a%00b/"])
def test_a_nul_in_an_address_is_refused_before_it_reaches_the_database(technician, address):
    assert technician.get(address).status_code == 400


def test_pages_allow_only_their_own_scripts_and_are_not_kept_by_a_shared_tablet(technician):
    headers = technician.get("/").headers
    assert headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("address", ["/", "/sign-in/", "/absent/", "/people/", "/api/v1/vehicles"])
def test_no_reply_allows_inline_code_plugins_or_framing(technician, address):
    policy = technician.get(address)["Content-Security-Policy"]
    assert "unsafe" not in policy
    assert {"object-src 'none'", "base-uri 'none'", "frame-ancestors 'none'"} <= set(policy.split("; "))


def test_no_page_takes_a_post_without_its_csrf_token(db):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(build.user("admin"))
    pages = {name: needed for name, needed in routes().items() if not name.startswith("api:")}
    for name, needed in pages.items():
        url = reverse(name, kwargs={one: uuid.uuid4() if one == "batch" else 1 for one in needed})
        assert "That form has expired" in browser.post(url).text, name
    assert "sign-out" in pages
