import uuid

import pytest
from django.db import DatabaseError, connection, transaction

from portal.bay.models import Run, RunEvent
from procedures.actions.publish import Publication, publish
from tests import build
from tests.portal.bay.screens import HTMX, Screen, ask_to_start, start


@pytest.fixture
def procedure(db):
    return build.procedure()


@pytest.fixture
def screen(technician, order, procedure):
    return start(technician, order, procedure)


@pytest.fixture
def gap(screen):
    return screen.tap("Yes").tap("Yes")


def test_answers_lead_through_the_tree_to_its_outcome(screen):
    assert "Check the fuse" in screen.step
    repaired = screen.tap("No")
    assert "Check the repair" in repaired.step
    assert "Replace the fuse" in repaired.text
    finished = repaired.tap("Yes")
    assert "Fixed" in finished.step
    assert finished.answers == []


def test_the_order_shows_every_answer_and_who_gave_it(screen, order, manager):
    screen.tap("No")
    Screen(build.client_for(build.user("technician", "second")), screen.url).tap("Yes")
    shown = Screen(manager, order.get_absolute_url()).text
    for expected in ("Is the fuse good?", "Replace the fuse", "Test technician", "Does the fan run?", "Test second"):
        assert expected in shown


def test_the_same_tap_sent_twice_succeeds_and_counts_once(screen):
    first, second = screen.tap("Yes"), screen.tap("Yes")
    assert (first.status, second.status) == (200, 200)
    assert "Check the motor" in second.step
    assert RunEvent.objects.count() == 1


def test_another_button_of_a_form_already_sent_is_refused(screen):
    screen.tap("Yes")
    assert screen.tap("No").status == 409
    assert RunEvent.objects.count() == 1


def test_a_tablet_that_is_behind_gets_409_and_the_present_step(screen, admin):
    behind = Screen(admin, screen.url)
    screen.tap("Yes")
    refused = behind.tap("No")
    assert refused.status == 409
    assert "Check the motor" in refused.step
    assert "Not applied" in refused.text
    assert RunEvent.objects.count() == 1
    assert refused.tap("No").status == 200


def test_a_form_from_before_an_undo_is_stale_though_the_step_is_the_same(screen, admin):
    behind = Screen(admin, screen.url)
    screen.tap("Yes").tap("Undo")
    assert behind.tap("No").status == 409


def test_a_missing_branch_says_so_and_offers_no_answer(gap):
    assert "The manual gives no next step" in gap.step
    assert gap.answers == []


def test_at_a_gap_the_technician_picks_a_step_with_a_reason(gap, order, manager):
    assert "Check the repair" in gap.tap("Go to that step", step="3", reason="Plug was loose").step
    assert "Plug was loose" in Screen(manager, order.get_absolute_url()).text


def test_at_a_gap_the_technician_ends_with_a_reason(gap):
    assert "Customer declined" in gap.tap("End the run", reason="Customer declined").step


@pytest.mark.parametrize(
    "typed",
    [{"step": "3", "reason": " "}, {"step": "99", "reason": "Hunch"}, {"step": "3", "reason": "x" * 1001}],
    ids=["no reason", "no such step", "long reason"],
)
def test_a_bad_way_out_of_a_gap_is_refused_and_keeps_what_was_typed(gap, typed):
    refused = gap.tap("Go to that step", **typed)
    assert refused.status == 400
    assert typed["reason"] in refused.page.css_first("textarea[name=reason]").text()
    assert RunEvent.objects.count() == 2


@pytest.mark.parametrize(
    "changed", [{"answer": "2"}, {"answer": "-1"}, {"answer": "9" * 30}, {"answer": ""}, {"key": "x"}, {"position": ""}]
)
def test_a_malformed_answer_records_nothing(screen, changed):
    assert screen.tap("Yes", **changed).status == 400
    assert not RunEvent.objects.exists()


def test_undo_goes_back_and_keeps_the_answer_on_the_record(screen, order, manager):
    assert "Check the fuse" in screen.tap("No").tap("Undo").step
    assert [event.kind for event in RunEvent.objects.all()] == ["answer", "undo"]
    assert "Undone by Test technician" in Screen(manager, order.get_absolute_url()).text


def test_a_double_tap_on_undo_takes_back_one_answer(screen):
    third = screen.tap("Yes").tap("No")
    third.tap("Undo")
    assert "Check the motor" in third.tap("Undo").step


def test_a_closed_order_takes_no_more_answers_or_runs(screen, order, manager):
    manager.post(f"/orders/{order.pk}/close/", {"correction": "Nothing"})
    refused = screen.tap("Yes")
    assert (refused.status, refused.answers) == (409, [])
    ask_to_start(screen.client, order, build.procedure("Another"))
    assert (RunEvent.objects.count(), Run.objects.count()) == (0, 1)


def test_closing_again_with_other_words_shows_them_unsaved(order, manager):
    url = f"/orders/{order.pk}/close/"
    assert [manager.post(url, {"correction": "New fuse"}).status_code for _ in range(2)] == [302, 302]
    assert b"New motor" in manager.post(url, {"correction": "New motor"}).content
    order.refresh_from_db()
    assert order.correction == "New fuse"


def test_a_run_works_without_javascript(screen, technician):
    assert technician.post(screen.url, screen.fields_for("Yes")).url == screen.url
    stale = Screen(technician, screen.url, technician.post(screen.url, screen.fields_for("No")))
    assert stale.status == 409
    assert "Check the motor" in stale.step
    assert stale.page.css_first("title")


def test_a_manager_can_read_a_run_but_not_answer_or_start_one(screen, manager, order, procedure):
    assert Screen(manager, screen.url).answers == []
    assert manager.post(screen.url, screen.fields_for("Yes"), headers=HTMX).status_code == 403
    assert ask_to_start(manager, order, procedure).status_code == 403


def test_starting_an_unfinished_procedure_again_resumes_it(screen, admin, order, procedure):
    screen.tap("Yes")
    assert "Check the motor" in start(admin, order, procedure).step
    assert Run.objects.count() == 1


def test_a_finished_procedure_runs_again_only_from_a_new_form(technician, order, procedure):
    key = uuid.uuid4()
    url = ask_to_start(technician, order, procedure, key).url
    Screen(technician, url).tap("No").tap("Yes")
    assert ask_to_start(technician, order, procedure, key).url == url
    assert ask_to_start(technician, order, procedure).url != url


def test_another_vehicles_procedure_cannot_be_started(technician, order):
    ask_to_start(technician, order, build.procedure(into=build.manual("2015 Other Car")))
    assert not Run.objects.exists()


def test_a_run_stays_on_its_revision_when_a_new_one_is_published(screen, procedure):
    changed = build.source(procedure.title, build.FAN_TREE.replace("Yes: go to step 2", "Yes: go to step 3"))
    publish([Publication(procedure, changed, is_edit=True)], reason="Shorter", author=None)
    assert "Check the motor" in screen.tap("Yes").step


def test_a_reason_is_shown_as_text(gap, order, technician):
    ended = gap.tap("End the run", reason="<b id=typed>bold</b>")
    for shown in (ended, *(Screen(technician, page.get_absolute_url()) for page in (order, order.car))):
        assert "<b id=typed>bold</b>" in shown.text


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE bay_runevent SET details = '{}'",
        "DELETE FROM bay_runevent",
        "UPDATE procedures_revision SET source = ''",
        "UPDATE procedures_revision SET compiled = '{}'",
        "DELETE FROM procedures_revision",
    ],
)
def test_the_database_refuses_to_change_revisions_and_events(screen, statement):
    screen.tap("Yes")
    with pytest.raises(DatabaseError, match="Cannot"), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)
