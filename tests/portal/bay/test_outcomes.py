import json

import pytest

from portal.bay.models import RunEvent
from procedures.core.engine.moves import OUTCOMES
from tests import build
from tests.portal.bay.screens import Screen, start


@pytest.fixture
def screen(technician, order):
    return start(technician, order, build.procedure())


def test_an_outcome_offers_the_repair_and_the_step_that_found_the_fault(screen, order):
    screen.tap_all("Yes", "No", "Yes", "Fixed and verified")
    assert RunEvent.objects.last().details == {"outcome": "verified", "repaired": "Replace the motor", "found_at": 2}
    assert "Fault found at Step 2: Check the motor" in Screen(screen.client, order.get_absolute_url()).text
    assert Screen(screen.client, f"/orders/{order.pk}/close/").words_in("textarea")[1:] == [
        "Followed Fan does not run (revision 1). "
        "Fault found at step 2: Check the motor. Does the motor turn by hand? → No.",
        "Replace the motor Repair verified: Does the fan run? → Yes.",
    ]


@pytest.mark.parametrize(("outcome", "label"), OUTCOMES.items())
def test_any_outcome_can_stop_a_run_and_only_a_fix_counts_as_a_repair(screen, order, outcome, label):
    assert label in screen.tap("No").tap(label).step
    [offered] = Screen(screen.client, f"/orders/{order.pk}/close/").words_in("[name=correction]")
    assert offered.startswith("Replace the fuse") == ("verified" in outcome)


def test_a_fix_must_say_what_was_repaired(screen):
    refused = screen.tap("Fixed and verified")
    assert (refused.status, "Say what was repaired" in refused.text, RunEvent.objects.count()) == (400, True, 0)


def test_a_run_that_waited_for_parts_reopens_where_it_stopped(screen):
    assert "Check the motor" in screen.tap_all("Yes", "Waiting for parts", "Reopen").step


def test_the_first_tablet_is_told_of_a_takeover_at_its_next_tap(screen, admin):
    taken = Screen(admin, screen.url).tap("Take it over")
    assert "Take it over" not in taken.text
    told = screen.tap("Yes")
    assert (told.status, "Test admin had taken this run over" in told.text) == (200, True)


@pytest.mark.parametrize("button", ["Skip this step", "Not applicable", "Go to that step"])
def test_a_step_is_passed_by_only_with_a_reason(screen, button):
    assert screen.tap(button, step="3").status == 400
    passed = screen.tap(button, step="3", reason="Fuse is new")
    assert ("Check the repair" in passed.step, "Reason: Fuse is new" in passed.text) == (True, True)


def test_a_loop_numbers_its_visits_and_the_flowchart_shows_the_path(screen):
    untouched = Screen(screen.client, f"{screen.url}flowchart/")
    assert "visit 2" in screen.tap_all("No", "No").step
    charts = (page.page.css_first("script[type='application/json']") for page in (untouched, untouched.reloaded()))
    assert [sum(arrow["taken"] for arrow in json.loads(chart.text())["arrows"]) for chart in charts] == [0, 3]


def test_go_to_can_be_followed_into_a_job_which_is_then_the_repair(technician, order):
    build.procedure("New fan", "## Step 1. Swap the fan")
    tree = build.procedure("Rattle", "## Step 1. Spin it\nQuestion: Rough?\n- Yes: go to [[New fan]]\n- No: finish")
    start(technician, order, tree).tap_all("Yes", "Go into New fan", "Done", "Fixed but unverified")
    assert RunEvent.objects.last().details == {"outcome": "unverified", "repaired": "New fan", "found_at": 1}


def test_what_a_technician_types_stays_text(screen, order):
    typed = "<b id=typed>[[Fan]] *{{ user }}*</b>"
    noted = screen.tap("Save the note", text=f"Note {typed}")
    concluded = noted.tap("Fixed and verified", repaired=f"Part {typed}")
    pages = [Screen(screen.client, url) for url in (order.get_absolute_url(), f"/orders/{order.pk}/close/")]
    assert all(f"Note {typed}" in page.text for page in (noted, pages[0]))
    assert all(f"Part {typed}" in page.text for page in (concluded, *pages))
    assert not any(page.page.css("#typed") for page in (noted, concluded, *pages))
