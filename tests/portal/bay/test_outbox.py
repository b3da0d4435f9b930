"""What the server makes of entries that have waited on a tablet."""

import json
import uuid
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from portal.accounts.models import User
from portal.bay import authors
from portal.bay.models import RunEvent, StepNote
from portal.shop.actions import void_order
from tests import build
from tests.portal.bay.samples import GROUND
from tests.portal.bay.screens import HTMX, Screen, start
from tests.portal.bay.test_step_notes import sideways_jpeg

LOW, HIGH = "Less than 2 ohms", "More than 5 ohms"


@pytest.fixture
def screen(technician, order, uploads):
    return start(technician, order, build.procedure("No spark", GROUND))


@pytest.fixture
def checked(screen):
    return screen.tap("Check", reading="0.4")


def send(screen, label, state="waited", **typed):
    reply = screen.tap(label, headers=HTMX | {"Baybook-Outbox": state}, **typed)
    return json.loads(reply.response["Baybook-Outbox"])["result"]


def switch_to(screen, role):
    screen.client.force_login(build.user(role))


def answers():
    return [(event.user.username, event.details["reading"]) for event in RunEvent.objects.filter(kind="answer")]


def not_applied():
    return [(note.user.username, note.text) for note in StepNote.objects.exclude(why_not_applied="")]


def test_an_answer_is_saved_once_under_its_author_after_a_takeover(checked, admin):
    Screen(admin, checked.url).tap("Take it over")
    assert [send(checked, LOW), send(checked, LOW)] == ["saved"] * 2
    assert (answers(), not_applied()) == ([("technician", "0.4")], [])


def test_a_reading_can_be_checked_after_a_takeover(screen, admin):
    Screen(admin, screen.url).tap("Take it over")
    assert screen.tap("Check", reading="0.4").suggested == [LOW]


@pytest.mark.parametrize("page", ["", "print/warranty/"])
def test_an_answer_that_a_colleague_overtook_is_kept_once_as_not_applied(checked, admin, order, page):
    Screen(admin, checked.url).tap("Check", reading="9").tap(HIGH)
    assert [send(checked, LOW), send(checked, LOW)] == ["not-applied"] * 2
    assert answers() == [("admin", "9")]
    (shown,) = Screen(admin, order.get_absolute_url() + page).words_in(".not-applied")
    for words in ("Step 1", "Test technician", "Test admin had already moved", LOW, "Reading: 0.4"):
        assert words in shown


@pytest.mark.parametrize("role", ["admin", "manager"])
def test_an_answer_and_a_note_keep_their_author_whoever_signs_in_on_the_tablet(checked, role):
    switch_to(checked, role)
    assert [send(checked, LOW), send(checked, "Save the note", text="Green terminal")] == ["saved"] * 2
    assert (answers(), StepNote.objects.get().user.username) == ([("technician", "0.4")], "technician")


@pytest.mark.parametrize("fault", ["another name", "no proof", "another form", "another tablet", "too old"])
def test_an_entry_whose_author_is_not_proven_is_held(checked, fault, monkeypatch):
    other, signature = build.user("technician", "other"), checked.typed_in("author").partition(":")[2]
    changed = {
        "another name": {"author": f"{other.pk}:{signature}"},
        "no proof": {"author": str(other.pk)},
        "another form": {"key": str(uuid.uuid4())},
    }
    switch_to(checked, "admin")
    if fault == "another tablet":
        checked.client.cookies[authors.TABLET_COOKIE] = "other"
    if fault == "too old":
        monkeypatch.setattr(authors, "LONGEST_WAIT", timedelta(seconds=-1))
    assert send(checked, LOW, **changed.get(fault, {})) == "held"
    assert (answers(), not_applied()) == ([], [])


def test_an_entry_without_proof_is_saved_by_its_author(checked, technician):
    assert send(checked, LOW, author=technician.user.pk) == "saved"
    assert answers() == [("technician", "0.4")]


def test_an_entry_that_is_set_aside_is_kept_under_whoever_did_that_and_never_counts(checked, technician):
    switch_to(checked, "admin")
    assert send(checked, LOW, "set-aside", author=technician.user.pk) == "not-applied"
    assert send(checked, LOW) == "not-applied"
    assert (answers(), not_applied()) == ([], [("admin", f"Answer: {LOW}\nReading: 0.4")])


def test_the_answer_of_someone_who_has_been_deactivated_is_kept_but_not_applied(checked):
    switch_to(checked, "admin")
    User.objects.filter(username="technician").update(is_active=False)
    assert send(checked, LOW) == "not-applied"
    assert (answers(), not_applied()[0][0]) == ([], "technician")


@pytest.mark.parametrize(
    ("reading", "result"), [("0.4", "saved"), ("1.800", "not-applied"), ("9", "not-applied"), ("abc", "not-applied")]
)
def test_a_reading_that_could_not_be_checked_counts_only_if_it_plainly_bears_its_answer_out(screen, reading, result):
    assert send(screen, LOW, reading=reading) == result
    assert [text.endswith(reading) for _, text in (*answers(), *not_applied())] == [True]


def test_a_refusal_on_the_spot_is_not_put_on_the_record(screen):
    assert (send(screen, LOW, "new"), not_applied()) == ("refused", [])


def test_a_photo_that_arrives_after_closing_is_kept_and_one_saved_before_is_not_doubled(screen, manager, order):
    send(screen, "Save the note", text="In time")
    manager.post(f"/orders/{order.pk}/close/")
    assert send(screen, "Save the note", text="In time") == "saved"
    assert send(screen, "Save the note", text="Late", photo=SimpleUploadedFile("a", sideways_jpeg())) == "not-applied"
    assert not_applied() == [("technician", "Late")]
    (image,) = Screen(manager, order.get_absolute_url()).page.css(".not-applied img")
    assert manager.get(image.attributes["src"]).getvalue().startswith(b"\xff\xd8")


def test_the_words_of_a_note_that_waited_outlive_its_broken_photo(screen):
    assert send(screen, "Save the note", text="Cracked", photo=SimpleUploadedFile("a", b"nothing")) == "not-applied"
    assert not_applied() == [("technician", "Cracked")]


def test_an_answer_that_waited_while_its_order_was_voided_is_told_so(checked, order):
    void_order(order, build.user("manager"), "Wrong car")
    assert send(checked, LOW) == "not-applied"
    assert f"{order} is void" in StepNote.objects.get().why_not_applied
