"""What becomes of someone's sessions, PIN and tokens when an admin changes them."""

from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from portal.accounts.actions import save_user
from portal.accounts.demo_access import link_path
from portal.accounts.models import User
from portal.accounts.pins import set_pin
from portal.accounts.tokens import issue_token
from procedures.edits import Edit
from tests import build
from tests.portal.accounts.test_people import edit

NEW = "quite another phrase"


def with_token(user):
    return Client(headers={"Authorization": f"Bearer {issue_token(user, 'Test')}"})


def test_deactivation_ends_sessions_and_tokens_for_good(admin, technician):
    idle_tablet, program = build.client_for(technician.user), with_token(technician.user)
    assert (technician.get("/").status_code, program.get("/api/v1/vehicles").status_code) == (200, 200)
    edit(admin, technician.user, is_active="")
    assert (technician.get("/").status_code, program.get("/api/v1/vehicles").status_code) == (302, 401)
    assert Client().post("/sign-in/", {"username": "technician", "password": build.PASSWORD}).status_code == 200
    edit(admin, technician.user)
    assert (idle_tablet.get("/").status_code, program.get("/api/v1/vehicles").status_code) == (302, 401)
    idle_tablet.post("/sign-in/", {"username": "technician", "password": build.PASSWORD})
    assert idle_tablet.get("/").status_code == 200


def test_a_new_role_holds_from_the_next_request_for_a_session_a_pin_switch_and_a_token(admin, technician):
    ben, procedure = build.user("admin", "ben"), build.procedure()
    set_pin(ben, "0427")
    technician.post("/switch/", {"user": ben.pk, "pin": "0427"})
    tablet, program = build.client_for(ben), with_token(ben)

    def are_refused():
        start = {"key": "0" * 32, "procedure": procedure.pk}
        run = program.post("/api/v1/runs", start, content_type="application/json")
        return [reply.status_code == 403 for reply in (tablet.get("/people/"), technician.get("/people/"), run)]

    assert are_refused() == [False] * 3
    edit(admin, ben, role="manager")
    assert are_refused() == [True] * 3


def test_a_password_reset_removes_the_pin(admin, technician, manager):
    set_pin(technician.user, "0427")
    edit(admin, technician.user, new_password=NEW)
    manager.post("/switch/", {"user": technician.user.pk, "pin": "0427"})
    assert get_user(manager) == manager.user


def test_changing_ones_password_signs_out_other_tablets_and_cannot_undo_a_demotion(admin, monkeypatch):
    other, hash_password = build.client_for(admin.user), User.set_password

    def demoted_meanwhile(user, password):
        User.objects.update(role="manager")
        hash_password(user, password)

    monkeypatch.setattr(User, "set_password", demoted_meanwhile)
    admin.post("/account/password/", {"old_password": build.PASSWORD, "new_password1": NEW, "new_password2": NEW})
    assert (User.objects.get().role, admin.get("/").status_code, other.get("/").status_code) == ("manager", 200, 302)


def test_renaming_someone_cannot_undo_their_deactivation(admin, technician):
    User.objects.filter(pk=technician.user.pk).update(is_active=False)
    save_user(technician.user, Edit({"name": "Renamed"}), build.user("admin"))
    assert not User.objects.get(name="Renamed").is_active


def test_signing_in_sweeps_away_expired_sessions_only(technician, manager, client):
    expired = Session.objects.filter(pk=manager.session.session_key)
    expired.update(expire_date=timezone.now() - timedelta(seconds=1))
    client.post("/sign-in/", {"username": "manager", "password": build.PASSWORD})
    assert (expired.exists(), technician.get("/").status_code) == (False, 200)


@pytest.mark.parametrize("is_demo", [True, False])
def test_one_tap_signs_in_only_in_the_demo(admin, client, settings, is_demo):
    settings.DEMO = is_demo
    assert ("demo_user" in client.get("/sign-in/").text) == is_demo
    client.post("/sign-in/", {"demo_user": "admin"})
    assert get_user(client).is_authenticated == is_demo


@pytest.mark.parametrize(
    ("setting", "address"), [("ON_NETWORK", "127.0.0.1"), ("BEHIND_HTTPS", "127.0.0.1"), ("DEMO", "192.0.2.9")]
)
def test_beyond_this_machine_the_demo_needs_its_link(admin, settings, setting, address):
    settings.DEMO, tablet = True, Client(REMOTE_ADDR=address)
    setattr(settings, setting, True)
    for page in ("/sign-in/", "/sign-in/?key=", "/sign-in/?key=é"):
        assert "demo_user" not in tablet.get(page).text
        assert tablet.post(page, {"demo_user": "admin"}).status_code == 200
    assert "demo_user" in tablet.get(link_path()).text
    for _ in range(2):
        tablet.post("/sign-in/", {"demo_user": "admin"})
        assert get_user(tablet) == admin.user
        tablet.post("/sign-out/")


def test_the_demos_link_opens_nothing_in_a_shop(admin, client):
    client.post(link_path(), {"demo_user": "admin"})
    assert not get_user(client).is_authenticated
