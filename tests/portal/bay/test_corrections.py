"""The library changes while a run is under way."""

import pytest

from portal.bay.models import RunEvent
from procedures.actions.drafts import withdraw
from procedures.actions.publish import Publication, publish
from tests import build
from tests.portal.bay.samples import COVER, GROUND, VALVE, republish
from tests.portal.bay.screens import Screen, start

TIGHTER = COVER.replace("30 N·m", "35 N·m")
ACCEPT = "Use the corrected values"
NAMED = (
    "Cover, Installation, step 1: signed off with the old value: "
    "“Cover bolt: 30 N·m, then 90°” is now “Cover bolt: 35 N·m, then 90°”"
)


@pytest.fixture
def cover(db):
    return build.procedure("Cover", COVER)


@pytest.fixture
def bolts(technician, order, cover):
    return start(technician, order, cover).tap("Done")


def closing(client, order):
    return Screen(client, f"/orders/{order.pk}/close/")


def close(page):
    seen = {node.attributes["name"]: node.attributes["value"] for node in page.page.css("[name=corrected_seen]")}
    return Screen(page.client, page.url, page.client.post(page.url, {"correction": "New gasket"} | seen))


@pytest.mark.parametrize(("button", "typed"), [("Sign off", {}), ("Done", {"reason": "No wrench"})])
def test_a_screen_drawn_before_the_correction_is_stopped_and_shown_both_values(bolts, cover, button, typed):
    republish(cover, TIGHTER, "Misprint")
    stopped = bolts.tap(button, **typed)
    assert (stopped.status, stopped.answers, RunEvent.objects.count()) == (409, [], 1)
    assert ("30 N·m" in stopped.words_in(".old")[0], "35 N·m" in stopped.words_in(".new")[0]) == (True, True)


def test_the_corrected_value_is_the_one_judged_signed_off_and_recorded(bolts, cover, order):
    republish(cover, TIGHTER)
    stopped = bolts.reloaded()
    taken, twice = stopped.tap(ACCEPT), stopped.tap(ACCEPT)
    assert (twice.status, taken.tap("Sign off", applied="30").status) == (200, 400)
    taken.tap("Sign off", applied="35").tap_all("Sign off", "Done", "Fixed and verified")
    assert "Signed off Cover bolt at 35 N·m" in Screen(bolts.client, order.get_absolute_url()).text
    told = [NAMED.replace("signed off with the old value: ", "")]
    assert (closing(bolts.client, order).words_in(".banner li"), bolts.reloaded().words_in(".taken li")) == (told, told)


def test_a_run_is_stopped_only_when_it_reaches_the_corrected_step(technician, order, cover):
    removing = start(technician, order, cover)
    republish(cover, TIGHTER)
    assert removing.reloaded().answers == ["Done"]
    assert ACCEPT in removing.tap("Done").text


def test_a_second_correction_is_not_passed_by_accepting_the_first(bolts, cover):
    republish(cover, TIGHTER)
    stopped = bolts.reloaded()
    republish(cover, COVER.replace("30 N·m", "40 N·m"))
    again = stopped.tap(ACCEPT)
    assert (again.status, "40 N·m" in again.words_in(".new")[0]) == (409, True)
    taken = again.tap(ACCEPT)
    republish(cover, COVER)
    assert "40 N·m" in taken.tap("Sign off").words_in(".old")[0]


def test_undoing_an_accepted_correction_stops_the_run_again(bolts, cover):
    republish(cover, TIGHTER)
    assert ACCEPT in bolts.reloaded().tap_all(ACCEPT, "↶").text


def test_a_reading_is_judged_against_the_corrected_limit(technician, order):
    tree = build.procedure("No spark", GROUND)
    checked = start(technician, order, tree).tap("Check", reading="1.5")
    republish(tree, GROUND.replace("2 ohms", "1 ohm").replace("More than 5 ohms", "1 ohm or more"))
    stopped = checked.tap("Less than 2 ohms")
    assert (stopped.status, RunEvent.objects.count()) == (409, 0)
    assert stopped.tap(ACCEPT).tap("Check", reading="1.5").suggested == ["1 ohm or more"]


def test_a_called_job_is_stopped_and_named_too(technician, order, cover):
    valve = start(technician, order, build.procedure("Valve", VALVE))
    signed = valve.tap_all("Go into Cover", "Done", "Done", "Done", "Go into Cover", "Sign off")
    republish(cover, TIGHTER)
    stopped = signed.tap("Sign off")
    assert (stopped.status, closing(technician, order).words_in(".corrected li")) == (409, [NAMED])
    back = stopped.tap_all(ACCEPT, "Sign off", "Sign off", "Done")
    assert ("Cover the valve" in back.step, back.words_in(".corrected")) == (True, [])


def test_a_step_signed_off_before_the_correction_is_named_at_the_outcome_and_at_closing(bolts, cover, order):
    finished = bolts.tap_all("Sign off", "Sign off", "Done")
    opened_earlier = closing(bolts.client, order)
    republish(cover, TIGHTER)
    assert finished.reloaded().words_in(".corrected li") == [NAMED]
    assert finished.tap("Fixed and verified").words_in(".corrected li") == [NAMED]
    assert Screen(bolts.client, order.get_absolute_url()).words_in(".corrected li") == [NAMED]
    told = close(opened_earlier)
    assert (told.status, told.words_in(".corrected li")) == (400, [NAMED])
    close(told)
    order.refresh_from_db()
    assert (order.is_open, order.left_undone) == (False, [NAMED])


def test_a_corrected_step_that_is_never_done_is_named_with_both_values(bolts, cover, order):
    republish(cover, TIGHTER)
    ended = bolts.tap("End the run", reason="Home time")
    named = [NAMED.replace("signed off with the old value", "not done")]
    assert (ended.words_in(".corrected li"), closing(bolts.client, order).words_in(".corrected li")) == (named, named)


def test_a_pass_that_did_not_change_is_not_called_wrongly_signed(bolts, cover):
    bolts.tap("Sign off")
    republish(cover, COVER.replace("90°", "60°"))
    assert "signed off with the old value" not in bolts.reloaded().text


def test_doing_the_step_again_in_a_new_run_clears_it(bolts, cover, order):
    bolts.tap("Sign off")
    republish(cover, TIGHTER)
    bolts.reloaded().tap("start again").tap_all("Done", "Sign off", "Sign off", "Done")
    assert closing(bolts.client, order).words_in(".corrected") == []


def test_the_old_value_is_kept_only_with_a_reason_and_stays_named(bolts, cover, order):
    republish(cover, TIGHTER)
    stopped = bolts.reloaded()
    assert stopped.tap("Keep the old").status == 400
    stopped.tap("Keep the old", reason="Early engine").tap_all("Sign off", "Sign off", "Done")
    assert closing(bolts.client, order).words_in(".corrected li") == [NAMED]


def test_a_withdrawal_stops_the_run_at_once_and_again_at_each_spec(technician, order, cover, admin):
    removing = start(technician, order, cover)
    withdraw(cover, "Wrong engine", admin.user, seen_live=1)
    stopped = removing.tap("Done")
    assert (stopped.status, ACCEPT in stopped.text) == (409, False)
    assert stopped.tap("Keep the old", action="accept").status == 400
    at_bolts = stopped.tap("Keep the old", reason="Only to take it off").tap("Done")
    assert (at_bolts.answers, "30 N·m" in at_bolts.words_in(".old")[0]) == ([], True)
    assert closing(technician, order).words_in(".corrected li") == ["Cover has been withdrawn: Wrong engine"]


def test_a_run_stops_when_its_procedure_is_held_back(technician, order, cover):
    removing = start(technician, order, cover)
    held = build.source("Cover", COVER, **{"held back": "A bolt is missing."})
    publish([Publication(cover, held)], reason="Counted", author=None)
    stopped = removing.tap("Done")
    assert (stopped.status, "this procedure has been held back. A bolt is missing." in stopped.text) == (409, True)
    assert closing(technician, order).words_in(".corrected li") == ["Cover has been held back: A bolt is missing."]


def test_a_torque_in_an_added_step_stops_the_run_once_and_is_named_at_closing(bolts, cover, order):
    republish(cover, COVER + "    ## Step 2. Go round again\n    Torque: Centre stud, 12 N·m\n")
    stopped = bolts.tap("Sign off")
    assert "12 N·m" in stopped.words_in(".new")[0]
    stopped.tap_all(ACCEPT, "Sign off", "Sign off", "Done")
    assert "“Centre stud: 12 N·m” was added" in closing(bolts.client, order).text
