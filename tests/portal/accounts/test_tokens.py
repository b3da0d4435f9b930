import uuid
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from portal.accounts.login_throttle import MOST_FOR_A_NAME_AT_AN_ADDRESS
from portal.accounts.models import ApiToken, User
from portal.accounts.pins import set_pin
from tests import build
from tests.portal.accounts.test_people import edit

NEW = "quite another phrase"


def ask_for_token(client, **typed):
    return client.post("/account/tokens/", {"name": "Scanner", "password": build.PASSWORD, "key": uuid.uuid4()} | typed)


def make_token(client, **typed):
    return ask_for_token(client, **typed).context["token"]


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


@pytest.mark.parametrize("typed", ["", "wrong", "0427"])
def test_a_signed_in_tablet_or_a_pin_is_not_enough(technician, typed):
    set_pin(technician.user, "0427")
    assert (ask_for_token(technician, password=typed).status_code, ApiToken.objects.count()) == (400, 0)


def test_the_form_is_no_way_to_guess_a_password(technician):
    for _ in range(MOST_FOR_A_NAME_AT_AN_ADDRESS):
        ask_for_token(technician, password="wrong")
    assert "Too many wrong passwords" in ask_for_token(technician).text
    assert not ApiToken.objects.exists()


@pytest.mark.parametrize("is_demo", [True, False])
def test_only_the_demos_people_need_no_password(db, settings, is_demo):
    settings.DEMO = is_demo
    client = build.client_for(User.objects.create_user("sam", role="technician"))
    assert bool(make_token(client, password="")) == is_demo


def test_a_reload_makes_no_second_token_and_does_not_show_the_first(technician):
    key = uuid.uuid4()
    token, reloaded = make_token(technician, key=key), ask_for_token(technician, key=key)
    assert (ApiToken.objects.count(), "was made already" in reloaded.text, token in reloaded.text) == (1, True, False)
    assert make_token(technician, key=key, name="Till")


@pytest.mark.parametrize(("chosen", "last_day"), [("", 89), ("30", 29), ("365", 364), ("never", None)])
def test_a_token_expires_unless_its_maker_chose_otherwise(technician, monkeypatch, chosen, last_day):
    token, today = make_token(technician, days=chosen), timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: today + timedelta(days=last_day or 9000))
    assert status_with(f"Bearer {token}") == 200
    monkeypatch.setattr(timezone, "now", lambda: today + timedelta(days=(last_day or 9000) + 1))
    assert status_with(f"Bearer {token}") == (401 if last_day else 200)


def test_an_admins_reset_revokes_tokens_and_another_edit_does_not(technician, admin):
    token = make_token(technician)
    edit(admin, technician.user, name="Renamed")
    assert status_with(f"Bearer {token}") == 200
    edit(admin, technician.user, new_password=NEW)
    assert status_with(f"Bearer {token}") == 401


def test_a_reset_on_the_command_line_revokes_tokens(technician, monkeypatch):
    token = make_token(technician)
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
    call_command("changepassword", "technician")
    assert (status_with(f"Bearer {token}"), User.objects.get().check_password(NEW)) == (401, True)


@pytest.mark.parametrize(("ticked", "status"), [({}, 401), ({"keeps_tokens": "on"}, 200)])
def test_changing_ones_own_password_revokes_tokens_unless_told_not_to(technician, ticked, status):
    token = make_token(technician)
    typed = {"old_password": build.PASSWORD, "new_password1": NEW, "new_password2": NEW}
    assert technician.post("/account/password/", typed | ticked).status_code == 302
    assert status_with(f"Bearer {token}") == status


def test_units_are_each_users_own_and_nonsense_changes_nothing(technician, admin):
    assert technician.post("/account/units/", {"units": "us", "next": "/library/"}).url == "/library/"
    assert technician.post("/account/units/", {"units": "cubits", "next": "//elsewhere.test/"}).url == "/"
    assert dict(User.objects.values_list("username", "units")) == {"technician": "us", "admin": "metric"}
