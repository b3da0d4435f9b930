import json

from portal.bay.record import Record
from portal.reports.fixes import fixes_for_words
from portal.reports.rollups import catch_up
from portal.reports.templatetags.reports import notices_for
from procedures.actions.publish import Publication, publish
from procedures.queries.links import procedure_url
from tests import build
from tests.portal.reports import visits
from tests.portal.reports.visits import (
    FUSE,
    MOTOR,
    arrive,
    car,
    close,
    follow,
    listed,
    numbers,
    page,
    repair,
    rows,
    text,
)

DAY = "2025-01-01"


def counted(lists):
    return {one.name: [(repair.text.lower().strip("."), repair.orders) for repair in one.repairs] for one in lists}


def on_order(order):
    return counted(notices_for(Record(order)).fixes)


def found(words):
    catch_up()
    return counted(fixes_for_words(build.vehicle(), words))


def test_only_verified_repairs_that_held_on_this_vehicle_are_counted(tree, technician):
    motors = [
        repair(car(), DAY, tree, MOTOR, codes="P0480"),
        repair(car(), DAY, tree, MOTOR, codes="P0480", repaired="replace the  MOTOR."),
    ]
    repair(car(), DAY, tree, FUSE, codes="P0480")
    repair(car(), DAY, tree, FUSE, "unverified", codes="P0480")
    failed = repair(car(), DAY, tree, FUSE, codes="P0480")
    visits.confirm(failed, arrive(failed.car, "2025-01-05"))
    follow(arrive(car(), DAY, codes="P0480"), tree, FUSE)
    tree.manual.vehicles.add(build.vehicle("2011 Acme Walker"))
    repair(car(vehicle="2011 Acme Walker"), DAY, tree, FUSE, codes="P0480")

    for words, name in (("p0480", "P0480"), ("the fan is not running", "Fan does not run")):
        assert [count for _, count in found(words)[name]] == [2, 1]
    url = f"/fixes/?vehicle={build.vehicle().slug}&q=P0480"
    assert listed(technician, page(technician, url).css_first(".rows a").attributes["href"]) == numbers(*motors)
    assert [row["Orders"] for row in rows(technician, f"{url}&csv") if row["Code or symptom"] == "P0480"] == ["2", "1"]
    assert found("brakes squeal") == {}


def test_a_repair_is_credited_only_with_the_codes_that_it_is_known_to_have_cured(tree):
    repair(car(), DAY, tree, codes="P0480 P0300")
    for after, repaired in (("", "Cleared both"), ("P0480", "Cured nothing")):
        order = arrive(car(), DAY, codes="P0480 P0171")
        follow(order, tree, FUSE, repaired=repaired)
        visits.scan(order, after, "after")
        close(order)
    both = [("cleared both", 1), ("replace the fuse", 1)]
    assert found("") == {"P0480": both, "P0171": [("cleared both", 1)], "Fan does not run": both}


def test_a_job_without_a_tree_is_found_by_the_concern(db):
    job = build.procedure("Pump replacement", "## Step 1. Swap the pump")
    repair(car(), DAY, job, [""], concern="Puddle under the car")
    assert found("puddle") == {"Puddle under the car": [("pump replacement", 1)]}


def test_a_technician_sees_them_before_starting(tree, technician):
    repair(car(), DAY, tree, MOTOR, codes="P0480")
    catch_up()
    by_symptom, by_code = arrive(car(), DAY, concern="Fan will not run"), arrive(car(), DAY, concern="Fan P0480")
    assert on_order(by_symptom) == {"Fan does not run": [("replace the motor", 1)]}
    assert on_order(by_code) == {"P0480": [("replace the motor", 1)]}
    assert "Commonest confirmed fix: Replace the motor (1 of 1)" in text(technician, by_symptom.get_absolute_url())


def test_both_flowcharts_mark_the_step_and_keep_the_manuals_order(tree, technician):
    run = follow(arrive(car(), DAY), tree, [], None)
    urls = [f"{procedure_url(build.vehicle(), tree.pk)}?chart", f"{run.get_absolute_url()}flowchart/"]

    def drawn():
        pages = [page(technician, url) for url in urls]
        return [
            [json.loads(data.text()) for data in one.css(".chart script") + one.css("#fixes-by-step")] for one in pages
        ]

    before = drawn()
    for steps in (MOTOR, MOTOR, FUSE):
        repair(car(), DAY, tree, steps)
    assert drawn() == [[chart, {"1": 1, "2": 2}] for (chart,) in before]

    renumbered = tree.live.source.replace("tep 2", "tep 7").replace("tep 1", "tep 2")
    publish([Publication(tree, renumbered, is_edit=True)], reason="Renumbered", author=None)
    assert [marks for _, marks in drawn()] == [{"2": 1, "7": 2}, {"1": 1, "2": 2}]


def test_only_the_same_symptoms_fixes_are_offered(db):
    for title, repaired in (
        ("Fan does not run", "New motor"),
        ("Fan is noisy", "New blade"),
        ("Fan stays on", "Relay"),
    ):
        tree = build.procedure(title)
        assert (
            "Relay" not in str(found("fan always on")) and on_order(arrive(car(), DAY, concern="fan always on")) == {}
        )
        repair(car(), DAY, tree, repaired=repaired)
    wanted = {"Fan stays on": [("relay", 1)]}
    assert (found("fan always on"), on_order(arrive(car(), DAY, concern="fan always on"))) == (wanted, wanted)


def test_a_scan_that_failed_or_read_another_module_credits_a_repair_with_no_other_code(tree):
    for after in ("CAN ERROR", "ABS: no codes"):
        order = arrive(car(), DAY, codes="P0480 P0171")
        follow(order, tree, FUSE)
        visits.scan(order, after, "after")
        close(order)
    assert set(found("")) == {"P0480", "Fan does not run"}
