import pytest

from portal.accounts.models import User
from tests import build


def test_an_htmx_request_after_signing_out_reloads_the_page(client, db):
    reply = client.post("/runs/1/", headers={"HX-Request": "true"})
    assert (reply.status_code, reply.headers["HX-Refresh"]) == (401, "true")


@pytest.mark.parametrize("role", ["technician", "manager", "admin"])
def test_everyone_reads_and_opens_orders_but_only_admins_manage(role, shop):
    client = build.client_for(build.user(role))
    for url in ("/", "/cars/", "/library/", "/orders/new/"):
        assert client.get(url).status_code == 200, url
    for url in ("/people/", "/people/new/", f"/people/{client.user.pk}/", "/shops/", "/shops/new/", "/imports/"):
        assert client.get(url).status_code == (200 if role == "admin" else 403), url


def test_a_technician_cannot_promote_themselves(technician):
    fields = {"name": "Me", "username": "technician", "role": "admin", "is_active": "on"}
    assert technician.post(f"/people/{technician.user.pk}/", fields).status_code == 403
    assert User.objects.get().role == "technician"


@pytest.mark.parametrize(("is_demo", "status"), [(True, 302), (False, 200)])
def test_the_demo_buttons_sign_in_only_in_the_demo(client, admin, settings, is_demo, status):
    settings.DEMO = is_demo
    client.post("/sign-in/", {"demo_user": "admin"})
    assert client.get("/sign-in/").status_code == status
