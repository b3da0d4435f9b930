import pytest
from hypothesis import given, settings

from procedures.core.format.branch_lines import write_branch
from procedures.core.format.document import NotInManual
from procedures.core.format.exits import with_all_exits
from tests.procedures.core.documents import document, documents


def exits(body):
    steps = with_all_exits(document(body)).steps
    return {key: [write_branch(branch)[2:] for branch in placed.step.branches] for key, placed in steps.items()}


def test_plain_steps_carry_on_down_the_page_and_the_last_finishes():
    assert exits("# Removal\n## Step 1.\n## Step 2.\n# Installation\n## Step 1.") == {
        "removal-1": ["Next: go to step 2"],
        "removal-2": ["Next: go to step 1 in Installation"],
        "installation-1": ["Next: finish"],
    }


@pytest.mark.parametrize(
    ("answers", "missing"),
    [
        ([], ["Yes", "No"]),
        (["Yes"], ["No"]),
        (["no"], ["Yes"]),
        (["OK"], ["NG"]),
        (["Yes", "No"], []),
        (["Yes", "No, with keyless start"], ["No, without keyless start"]),
        (["Yes", "No, with A/T", "No, with M/T"], []),
    ],
)
def test_an_answer_that_is_left_out_leads_to_not_in_the_manual(answers, missing):
    found = exits("## Step 1.\nQuestion: Is it lit?\n" + "".join(f"- {answer}: finish\n" for answer in answers))
    assert found["1"][len(answers) :] == [f"{answer}: not in the manual" for answer in missing]


def test_a_question_that_only_confirms_work_keeps_its_one_answer():
    assert exits("## Step 1.\nQuestion: Did you complete the replacement?\n- Yes: finish") == {"1": ["Yes: finish"]}


@settings(max_examples=50)
@given(documents)
def test_completing_keeps_the_written_answers_and_gives_a_choice_nothing_but_gaps(written):
    for before, after in zip(written.placed_steps(), with_all_exits(written).placed_steps(), strict=True):
        count = len(before.step.branches)
        assert after.step.branches
        assert after.step.branches[:count] == before.step.branches
        if count or before.step.question:
            assert all(branch.target == NotInManual() for branch in after.step.branches[count:])
