import pytest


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
