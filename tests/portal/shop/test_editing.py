from contextlib import suppress
from functools import partial

import pytest
from django.db import DatabaseError, transaction

from portal.shop.actions import edit_order
from portal.shop.models import Change, Line, WorkOrder
from procedures.edits import Clash, Edit
from tests import build
from tests.pages import Page
from tests.racing import at_once


@pytest.fixture
def closed(page):
    page = page.follow("Add labour").press("Save", description="Diagnosis")
    return page.follow("Close the order").press("Close the order", correction="New fuse")


def test_two_people_editing_different_fields_both_keep_their_work(page, order, manager):
    mine, theirs = page.follow("Edit"), Page(manager, page.url).follow("Edit")
    theirs.press("Save", cause="Blown fuse\r\nat the box", status="ready")
    mine.press("Save", correction="New fuse")
    order.refresh_from_db()
    assert (order.cause, order.status, order.correction) == ("Blown fuse\nat the box", "ready", "New fuse")


def test_the_second_to_edit_one_field_sees_both_texts_and_then_chooses(page, order, manager):
    mine = page.follow("Edit")
    Page(manager, page.url).follow("Edit").press("Save", cause="Blown fuse", status="ready")
    clash = mine.press("Save", cause="Bad relay")
    assert ("It now says “Blown fuse”" in clash.text, clash.fields("Save")["cause"]) == (True, "Bad relay")
    assert WorkOrder.objects.get().cause == "Blown fuse"
    clash.press("Save")
    assert WorkOrder.objects.values_list("cause", "status").get() == ("Bad relay", "ready")


@pytest.mark.parametrize(
    ("link", "field"), [("Diagnosis", "description"), ("Pat Lee>Correct details", "phone"), ("Car's>Correct", "plate")]
)
def test_lines_customers_and_cars_are_not_overwritten_either(page, link, field):
    page = page.follow("Add labour").press("Save", description="Diagnosis")
    for label in link.split(">"):
        page = page.follow(label)
    assert page.press("Save", **{field: "FIRST"}).status == 200
    assert "It now says “FIRST”" in page.press("Save", **{field: "SECOND"}).text


def test_of_simultaneous_edits_to_one_field_exactly_one_is_saved(transactional_db):
    order, user = build.order(), build.user("manager")

    def write(text):
        with suppress(Clash):
            return edit_order(order, Edit({"cause": text}, {"cause": ""}), user).cause

    saved = at_once([partial(write, f"Cause {number}") for number in range(5)])
    assert list(filter(None, saved)) == [WorkOrder.objects.get().cause] == [Change.objects.get().after]


def test_saving_a_form_untouched_changes_and_logs_nothing(page, order):
    WorkOrder.objects.update(concern="Runs hot\nin traffic")
    page.follow("Edit").press("Save")
    assert not Change.objects.exists()


def test_a_technician_cannot_change_a_closed_order(closed):
    for address in ("edit/", "lines/new/part/", f"lines/{Line.objects.get().pk}/"):
        form = Page(closed.client, closed.url + address)
        assert "is closed" in form.press("Save", correction="Other", description="Other", reason="Because").text
    assert not Change.objects.filter(is_amendment=True).exists()


def test_a_manager_amends_a_closed_order_with_a_reason_and_both_values_are_kept(closed, manager):
    form = Page(manager, closed.url).follow("Amend")
    assert form.press("Save", correction="New relay").status == 400
    page = form.press("Save", correction="New relay", reason="Wrong part named")
    page = page.follow("Diagnosis").press("Save", quantity="2", reason="Two hours")
    assert "Correction Amendment Was: New fuse Now: New relay Reason: Wrong part named Test manager" in page.text
    assert page.words_in(".totals td")[0] == "$280.00"
    assert "Total Was: 153.97 Now: 307.93" in page.follow("Print").text


def test_the_database_refuses_an_unlogged_change_to_a_closed_order(transactional_db, closed):
    for rows, change in ((WorkOrder, {"cause": "x"}), (Line, {"price": 1}), (Change, {"after": "x"})):
        with pytest.raises(DatabaseError), transaction.atomic():
            rows.objects.update(**change)
    with pytest.raises(DatabaseError, match="logged amendment"):
        Line.objects.all().delete()


def test_a_void_order_leaves_the_board_and_keeps_its_reason(page):
    page = page.follow("Void").press("Void the order", reason="Wrong day")
    assert "Status Was: Not started Now: Void Reason: Wrong day" in page.text
    assert "No car is waiting" in Page(page.client, "/").text


def test_a_clash_also_shows_what_the_other_person_wrote_in_the_fields_left_alone(page, manager):
    mine = page.follow("Edit")
    Page(manager, page.url).follow("Edit").press("Save", cause="Blown fuse", correction="Theirs")
    clash = mine.press("Save", correction="Mine")
    assert (clash.fields("Save")["cause"], clash.fields("Save")["correction"]) == ("Blown fuse", "Mine")
    assert "Cause Blown fuse Correction Mine" in clash.press("Save").text


def test_an_order_does_not_close_on_a_total_that_nobody_saw(page):
    closing = page.follow("Close the order")
    page.follow("Add labour").press("Save", description="Diagnosis")
    again = closing.press("Close the order", correction="New fuse")
    assert ("changed meanwhile, to $153.97" in again.text, WorkOrder.objects.get().is_open) == (True, True)
    assert "Correction New fuse" in again.press("Close the order").text


def test_a_void_order_takes_no_amendment(page, manager):
    page.follow("Void").press("Void the order", reason="Wrong day")
    assert "counts in no report. Wrong day" in Page(manager, page.url).text
    assert "is void" in Page(manager, f"{page.url}lines/new/part/").press("Save", description="Fuse", reason="x").text
