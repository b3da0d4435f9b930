from functools import partial

import pytest
from django.contrib.auth import get_user
from django.test import Client

from portal.accounts.models import LogEntry, User
from portal.accounts.pins import MOST_WRONG_PINS, set_pin
from tests import build
from tests.racing import at_once


@pytest.fixture
def colleague(db):
    user = build.user("technician", "colleague")
    set_pin(user, "0427")
    return user


def switch(client, user, pin, query=""):
    return client.post(f"/switch/{query}", {"user": user.pk, "pin": pin})


def choose(client, pin, password=build.PASSWORD):
    return client.post("/account/pin/", {"pin": pin, "password": password})


def test_a_pin_switches_user_and_keeps_the_car_in_hand(technician, colleague):
    order = build.order()
    technician.get(order.get_absolute_url())
    assert switch(technician, colleague, "0427", "?next=/runs/").url == "/runs/"
    assert (get_user(technician), technician.session["order"]) == (colleague, order.pk)


def test_a_switch_leads_only_to_our_own_pages(technician, colleague):
    assert switch(technician, colleague, "0427", "?next=//elsewhere.invalid/").url == "/"


def test_a_pin_is_no_way_in_for_someone_who_is_not_signed_in(shop, colleague):
    stranger = Client()
    assert switch(stranger, colleague, "0427").url.startswith("/sign-in/")
    assert not get_user(stranger).is_authenticated


def test_wrong_tries_lock_a_pin_until_its_owner_signs_in_by_password(technician, colleague):
    assert {switch(technician, colleague, "1111").status_code for _ in range(MOST_WRONG_PINS)} == {400}
    assert b"locked" in switch(technician, colleague, "0427").content
    assert get_user(technician) == technician.user
    Client().post("/sign-in/", {"username": "colleague", "password": build.PASSWORD})
    assert switch(technician, colleague, "0427").status_code == 302


def test_the_right_pin_forgives_earlier_slips(technician, colleague):
    tries = (["1111"] * (MOST_WRONG_PINS - 1) + ["0427"]) * 2
    assert [switch(technician, colleague, pin).status_code for pin in tries].count(302) == 2


@pytest.mark.parametrize("change", [{"is_active": False}, {"pin": ""}])
def test_someone_deactivated_or_without_a_pin_is_neither_listed_nor_let_in(technician, colleague, change):
    User.objects.filter(pk=colleague.pk).update(**change)
    assert b"Test colleague" not in technician.get("/switch/").content
    assert (switch(technician, colleague, "0427").status_code, get_user(technician)) == (400, technician.user)


def test_a_pin_is_set_and_removed_with_the_password_and_stored_hashed(technician, manager):
    choose(technician, "730519")
    assert "730519" not in User.objects.get(pk=technician.user.pk).pin
    assert switch(manager, technician.user, "730519").status_code == 302
    choose(technician, "")
    assert User.objects.get(pk=technician.user.pk).pin == ""


@pytest.mark.parametrize(
    ("pin", "password"),
    [("7305", "a guess"), ("7305", ""), *((pin, build.PASSWORD) for pin in ("730", "7" * 9, "abcd", "7305\n"))],
)
def test_no_pin_is_set_without_the_password_or_from_other_than_4_to_8_digits(technician, pin, password):
    assert choose(technician, pin, password).status_code == 400
    assert User.objects.get(pk=technician.user.pk).pin == ""


def test_tries_sent_at_once_cannot_pass_the_limit_and_the_lock_is_logged_once(transactional_db, colleague):
    tablets = [build.client_for(build.user("technician")) for _ in range(MOST_WRONG_PINS + 3)]
    replies = at_once([partial(switch, tablet, colleague, "1111") for tablet in tablets])
    assert sum("PIN is locked" in reply.text for reply in replies) == 3
    assert str(LogEntry.objects.get()) == "Locked a PIN: Test colleague (colleague)"


def test_an_admin_unlocks_a_pin(admin, technician, colleague):
    for _ in range(MOST_WRONG_PINS):
        switch(technician, colleague, "1111")
    assert "Too many wrong PINs" in admin.get("/people/").text
    admin.post(f"/people/{colleague.pk}/unlock/")
    assert switch(technician, colleague, "0427").status_code == 302
