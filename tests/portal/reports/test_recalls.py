import uuid

import pytest

from portal.bay.actions import record_move, start_run
from portal.shop.actions import void_order
from portal.shop.cars import edit_car
from portal.shop.models import Customer
from procedures.core.engine import moves
from procedures.edits import Edit
from tests import build
from tests.portal.bay.samples import COVER, VALVE, republish
from tests.portal.bay.screens import words
from tests.portal.reports import visits
from tests.portal.reports.visits import arrive, car, close, follow, numbers, page, rows, text

DAY = "2025-01-01"
CAP = """
    ## Step 1. Look at the cap
    Question: Is it loose?
    - Yes: go to step 2
    - No: finish
    ## Step 2. Tighten the cap
    Torque: Cap, 12 N·m
"""


def links(client, sought):
    found = page(client, f"/recall/?q={sought}").css(".rows a")
    return {words(link.css_first("strong")): link.attributes["href"] for link in found}


def affected(client, url):
    return {int(row["Order"]) for row in rows(client, f"{url}{'&' if '?' in url else '?'}csv")}


def started(procedure, steps=(), outcome=None):
    order = arrive(car(), DAY)
    follow(order, procedure, steps, outcome)
    return order


def test_a_revision_and_a_torque_are_traced_through_called_jobs_and_open_orders(manager):
    cover, valve = build.procedure("Cover", COVER), build.procedure("Valve", VALVE)
    direct = close(started(cover))
    called = started(valve, [moves.Enter(cover.live.document, cover.live.pk, "Removal")])
    void_order(started(cover), manager.user, "A slip")
    republish(cover, COVER.replace("Lift", "Take"))
    reworded = started(cover)
    republish(cover, COVER.replace("30 N·m", "40 N·m"))
    corrected = started(cover)
    edit_car(direct.car, Edit({"owner": Customer(name="=New owner", phone="555 0100")}), manager.user)

    found = links(manager, "cover")
    assert affected(manager, found["Cover, revision 1"]) == numbers(direct, called)
    assert affected(manager, found["Cover bolt: 40 N·m, then 90°"]) == numbers(corrected)
    wrong = links(manager, "30Nm bolt")["Cover bolt: 30 N·m, then 90°"]
    assert affected(manager, wrong) == numbers(direct, called, reworded)
    assert "3 cars, on 3 orders" in text(manager, wrong)
    assert "=New owner 555 0100" in text(manager, wrong)
    assert rows(manager, f"{wrong}&csv")[-1]["Present owner"] == "'=New owner"


def test_a_called_job_is_traced_even_if_the_run_did_not_go_into_it(manager):
    cover, valve = build.procedure("Cover", COVER), build.procedure("Valve", VALVE)

    def passing():
        order = arrive(car(), DAY)
        run = start_run(order, valve.pk, key=uuid.uuid4(), user=order.technician)
        record_move(run, moves.Answer(0), key=uuid.uuid4(), position=0, user=order.technician)
        return order

    before = passing()
    republish(cover, COVER.replace("30 N·m", "40 N·m"))
    after = passing()
    found = links(manager, "cover bolt")
    assert affected(manager, found["Cover bolt: 30 N·m, then 90°"]) == numbers(before)
    assert affected(manager, found["Cover bolt: 40 N·m, then 90°"]) == numbers(after)
    assert [row["Revision"] for row in rows(manager, "/recall/?q=30N·m&csv")] == ["1"]


def test_a_tree_that_went_another_way_did_not_use_the_torque(manager):
    cap = build.procedure("Cap check", CAP)
    close(started(cap, ["No"], "not-reproduced"))
    at_the_step, not_yet_there = close(started(cap, ["Yes"], "escalated")), started(cap)
    assert affected(manager, links(manager, "cap")["Cap: 12 N·m"]) == numbers(at_the_step, not_yet_there)


@pytest.mark.parametrize("sought", ["wp-1042 a", "WP.1042.A", "WP1042A", "water pump"])
def test_a_part_is_traced_however_its_number_is_typed(manager, sought):
    fitted, declined = arrive(car(), DAY), arrive(car(), DAY)
    visits.fit(fitted, "Pump, water", part_number="WP 1042-A")
    visits.fit(declined, "Pump, water", part_number="WP 1042-A", is_declined=True)
    old = visits.imported(car(), DAY, "Replaced water pump WP1042A")
    assert affected(manager, f"/recall/part/?q={sought}") == numbers(fitted, old)


@pytest.mark.parametrize("sought", ["", "%25", "-"])
def test_no_words_trace_nothing(manager, sought):
    visits.fit(arrive(car(), DAY), "Pump")
    assert "No order is on record" in text(manager, f"/recall/part/?q={sought}")
    assert not [name for name in links(manager, sought) if not name.startswith("Cars fitted")]
