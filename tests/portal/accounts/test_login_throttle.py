from functools import partial

import pytest
from django.contrib.auth import get_user
from django.db.models import F
from django.test import Client

from portal.accounts import login_throttle
from portal.accounts.login_throttle import MOST_FOR_A_NAME, WINDOW
from portal.accounts.login_throttle import MOST_FOR_A_NAME_AT_AN_ADDRESS as MOST
from portal.accounts.models import LogEntry, PasswordTry, User
from tests import build
from tests.racing import at_once

LOCKED = "Too many wrong passwords"
NEW = "quite another phrase"


@pytest.fixture
def bo(db):
    return build.user("technician", "bo")


def sign_in(username="bo", password=build.PASSWORD, address="192.0.2.1", **more):
    return Client(REMOTE_ADDR=address, **more).post("/sign-in/", {"username": username, "password": password})


def mistype(times, username="bo", **where):
    return [sign_in(username, "a slip", **where) for _ in range(times)]


def test_wrong_passwords_lock_a_username_however_it_is_spelled_and_say_for_how_long(bo):
    for spelling in (["bo", "Bo", "BO", " bo ", "ｂｏ"] * MOST)[:MOST]:
        assert "do not match" in sign_in(spelling, "a slip").text
    assert f"{LOCKED} for this username. Try again in 15 minutes, or ask an admin" in sign_in().text


def test_a_lock_ends_by_itself_however_often_it_is_tried_and_old_tries_are_dropped(bo):
    mistype(MOST)
    PasswordTry.objects.update(at=F("at") - WINDOW * 0.95)
    assert all("in 1 minute," in reply.text for reply in mistype(MOST))
    PasswordTry.objects.update(at=F("at") - WINDOW * 0.05)
    assert sign_in(address="192.0.2.2").status_code == 302
    assert not PasswordTry.objects.exists()
    assert sign_in().status_code == 302


def test_one_persons_typos_lock_out_neither_the_shop_nor_that_person_elsewhere(bo, manager, monkeypatch):
    monkeypatch.setattr(login_throttle, "MOST_AT_AN_ADDRESS", MOST + 1)
    mistype(2 * MOST)
    assert [sign_in("manager").status_code, sign_in(address="192.0.2.2").status_code] == [302, 302]
    assert LOCKED in sign_in().text


def test_the_right_password_forgives_slips_but_an_empty_one_does_not(bo):
    mistype(MOST - 1)
    assert sign_in().status_code == 302
    mistype(MOST - 1)
    sign_in(password="")
    assert LOCKED not in mistype(1)[0].text
    assert LOCKED in sign_in().text


def test_a_username_is_limited_across_addresses(bo):
    for number in range(MOST_FOR_A_NAME):
        mistype(1, address=f"192.0.2.{number}")
    assert LOCKED in sign_in(address="198.51.100.1").text


def test_an_address_is_limited_across_usernames_and_an_ipv6_network_is_one_address(bo, monkeypatch):
    monkeypatch.setattr(login_throttle, "MOST_AT_AN_ADDRESS", 3)
    for number in range(3):
        mistype(1, f"name{number}", address=f"2001:db8::{number}")
    assert f"{LOCKED} from this network" in sign_in(address="2001:db8::ff").text
    assert sign_in(address="2001:db8:1::1").status_code == 302


def test_an_unknown_username_is_answered_like_a_known_one_and_is_not_kept(bo):
    known, unknown = (
        [reply.context["form"].errors for reply in mistype(MOST + 1, name)] for name in ("bo", "my-password")
    )
    assert known == unknown
    assert "my-password" not in str([*PasswordTry.objects.values(), *LogEntry.objects.values()])


def test_tries_sent_at_once_cannot_pass_the_limit(transactional_db, bo):
    mistype(MOST - 2)
    replies = at_once([partial(sign_in, password="a slip")] * 6)
    assert sum(LOCKED in reply.text for reply in replies) == 4
    assert LogEntry.objects.get().action == "Locked a password"


def test_an_admin_sees_who_is_locked_out_and_unlocks_them(bo, admin):
    unlock = f"/people/{bo.pk}/unlock/"
    mistype(MOST - 1)
    assert unlock not in admin.get("/people/").text
    mistype(3)
    assert unlock in admin.get("/people/").text
    admin.post(unlock)
    assert sign_in().status_code == 302
    assert list(LogEntry.objects.values_list("action", "subject", "address")) == [
        ("Unlocked a person", "Test bo (bo)", "127.0.0.1"),
        ("Locked a password", "Test bo (bo)", "192.0.2.1"),
    ]


def test_a_new_password_from_an_admin_works_at_once(bo, admin):
    mistype(MOST)
    fields = {"name": "Bo", "username": "bo", "role": "technician", "is_active": "on", "new_password": NEW}
    admin.post(f"/people/{bo.pk}/", fields)
    assert sign_in(password=NEW).status_code == 302


@pytest.mark.parametrize(
    ("url", "box", "rest"),
    [
        ("/account/pin/", "password", {"pin": "7305"}),
        ("/account/password/", "old_password", {"new_password1": NEW, "new_password2": NEW}),
    ],
)
def test_every_form_that_asks_for_the_password_shares_the_limit(bo, url, box, rest):
    tablet, before = build.client_for(bo), User.objects.values("password", "pin").get()
    for _ in range(MOST):
        assert LOCKED not in tablet.post(url, rest | {box: "a slip"}).text
    assert LOCKED in tablet.post(url, rest | {box: build.PASSWORD}).text
    assert LOCKED in sign_in(address="127.0.0.1").text
    assert (User.objects.values("password", "pin").get(), get_user(tablet)) == (before, bo)


@pytest.mark.parametrize(
    ("is_behind_https", "forwarded", "counted"),
    [
        (False, "198.51.100.7", "192.0.2.1"),
        (True, "198.51.100.7", "198.51.100.7"),
        (True, "203.0.113.9, 198.51.100.7", "198.51.100.7"),
        (True, "::ffff:198.51.100.7", "198.51.100.7"),
        (True, "unknown", "192.0.2.1"),
    ],
)
def test_only_the_proxys_own_word_on_the_address_is_believed(bo, settings, is_behind_https, forwarded, counted):
    settings.BEHIND_HTTPS = is_behind_https
    mistype(1, headers={"X-Forwarded-For": forwarded})
    assert PasswordTry.objects.get().address == counted
