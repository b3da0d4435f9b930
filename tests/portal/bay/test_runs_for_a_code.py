"""A page that two codes share, started from one of them."""

import uuid

import pytest

from portal.bay.actions import record_move
from portal.bay.logs import read_log
from portal.bay.models import Run
from portal.bay.runs import load_run
from procedures.core.engine import moves
from tests import build

CHOICE = """
## Step 2.
Question: Which code is set?
- P0641: go to step 3
- DTC P0651 or P0697: go to step 4
## Step 3. Test the sender
- Next: finish
## Step 4. Test the pedal
"""


@pytest.fixture
def diagnose(technician):
    order = build.order()

    def press(procedure, code):
        sent = {"key": uuid.uuid4(), "procedure": procedure.pk}
        address = technician.post(f"/orders/{order.pk}/runs/?code={code}", sent).url
        return next(run for run in Run.objects.all() if run.get_absolute_url() == address)

    return press


def step_of(run):
    return read_log(load_run(run.pk)).walk.placed.key


def move(run, made):
    position = read_log(load_run(run.pk)).walk.position
    return record_move(run, made, key=uuid.uuid4(), position=position, user=build.user("technician")).walk.placed.key


def test_each_code_opens_at_its_own_tests_and_resumes_its_own_run(diagnose):
    page = build.procedure("Reference voltage", CHOICE)
    first, second = diagnose(page, "P0641"), diagnose(page, "P0651")
    assert (step_of(first), step_of(second), diagnose(page, "P0697")) == ("3", "4", second)


def test_the_code_answers_the_question_after_shared_steps_and_an_undo_puts_it(diagnose):
    run = diagnose(build.procedure("Reference voltage", f"## Step 1. Read the data\n{CHOICE}"), "P0651")
    assert [step_of(run), move(run, moves.Answer(0)), move(run, moves.Undo())] == ["1", "4", "2"]


def test_a_run_that_was_started_for_two_codes_asks(diagnose):
    page = build.procedure("Reference voltage", f"## Step 1. Read the data\n{CHOICE}")
    run = diagnose(page, "P0641")
    assert (diagnose(page, "P0651"), move(run, moves.Answer(0))) == (run, "2")


def test_a_code_with_an_answer_for_each_symptom_byte_is_asked(diagnose):
    page = build.procedure("Seat", CHOICE.replace("P0641", "B1335 00").replace("DTC P0651 or P0697", "B1335 0B"))
    assert step_of(diagnose(page, "B1335")) == "2"
