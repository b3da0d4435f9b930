import pytest
from django.test import Client

from portal.accounts.models import ApiToken, User


def make_token(client):
    return client.post("/account/tokens/", {"name": "Scanner"}).context["token"]


def status_with(header):
    return Client().get("/api/v1/vehicles", headers={"Authorization": header}).status_code


def test_a_token_is_shown_once_and_never_stored(technician):
    token = make_token(technician)
    assert status_with(f"Bearer {token}") == 200
    assert token not in technician.get("/account/tokens/").text + str(ApiToken.objects.values().get())


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer ", "Bearer wrong", "Bearer é", "Basic {}", "Bearer {}x"])
def test_anything_but_the_token_gets_401(technician, header):
    assert status_with(header.format(make_token(technician))) == 401


def test_a_token_is_revoked_by_its_owner_or_an_admin_and_nobody_else(technician, manager, admin):
    for client, status in {manager: 200, technician: 401, admin: 401}.items():
        token = make_token(technician)
        client.post(f"/account/tokens/{ApiToken.objects.first().pk}/revoke/")
        assert status_with(f"Bearer {token}") == status


def test_a_deactivated_users_token_stops_working(technician):
    token = make_token(technician)
    User.objects.update(is_active=False)
    assert status_with(f"Bearer {token}") == 401


def test_units_are_each_users_own_and_nonsense_changes_nothing(technician, admin):
    assert technician.post("/account/units/", {"units": "us", "next": "/library/"}).url == "/library/"
    assert technician.post("/account/units/", {"units": "cubits", "next": "//elsewhere.test/"}).url == "/"
    assert dict(User.objects.values_list("username", "units")) == {"technician": "us", "admin": "metric"}
