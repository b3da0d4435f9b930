import pytest

from procedures.core.checks import check, check_references
from tests.procedures.core.documents import document


def found(body):
    return [(finding.kind, finding.step) for finding in check(document(body))]


def tree(*steps):
    return "".join(
        f"## Step {number}.\n" + "".join(f"- {answer}\n" for answer in answers.split("; "))
        for number, answers in enumerate(steps, start=1)
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (tree("Yes: go to step 2; No: finish", "Yes: finish; No: go to step 1"), []),
        (tree("Yes: go to step 9; No: finish"), [("missing-step", "1")]),
        (tree("Next: finish", "Next: finish"), [("unreachable-step", "2")]),
        (tree("Next: go to step 2", "Next: go to step 1"), [("no-end", "1")]),
        (tree("Next, with ABS: go to step 1; Next, without ABS: finish"), [("no-end", "1")]),
        (tree("Yes: finish"), [("missing-answer", "1")]),
        (tree("Yes: finish; yes: finish; No: finish"), [("duplicate-answer", "1")]),
        ("## Step 1a.\n## Step 1A.", [("duplicate-step", "1a")]),
        ("# Off\n## Step 1.\n# On\n## Step 1.", []),
        ("# Off\n## Step 1.\n- Next: go to step 2\n# On\n## Step 2.", []),
        ("# Off\n## Step 1.\n- Next: go to step 2\n# On\n## Step 1.\n## Step 2.", [("missing-step", "off-1")]),
        ("", [("empty", None)]),
    ],
)
def test_faults_in_how_steps_join_are_found_at_their_step(body, expected):
    assert found(body) == expected


@pytest.mark.parametrize(
    ("question", "ends_well", "is_contradiction"),
    [
        ("Does the engine still overheat?", "Yes", True),
        ("Does the engine still overheat?", "No", False),
        ("Did you correct the condition?", "No", True),
        ("Did you correct the condition?", "Yes", False),
        ("Does the fan still run?", "Yes", False),
    ],
)
def test_a_car_that_is_still_faulty_may_not_end_as_fixed(question, ends_well, is_contradiction):
    body = f'## Step 1.\nQuestion: {question}\n- {ends_well}: finish "System OK"'
    assert (("contradiction", "1") in found(body)) == is_contradiction


@pytest.mark.parametrize(
    ("one", "other", "kinds"),
    [
        ("Less than 2 ohms", "2 ohms or more", []),
        ("Less than 2 ohms", "Otherwise", []),
        ("120 kPa or less", "121 kPa or more", []),
        ("Less than 2 ohms", "More than 5 ohms", ["range-gap"]),
        ("Less than 5 ohms", "More than 2 ohms", ["range-overlap"]),
        ("2 ohms or less", "2 ohms or more", ["range-overlap"]),
        ("Less than 500 mV", "1 V or more", ["range-gap"]),
        ("Below 85 °C", "Above 85 °C", ["limit-edge"]),
    ],
)
def test_limits_must_meet_without_overlapping(one, other, kinds):
    assert [kind for kind, _ in found(tree(f"{one}: finish; {other}: finish"))] == kinds


def test_each_unknown_reference_is_reported_once():
    page = document("See [[Fan Motor]], [[Horn]] and [[horn > Removal]].")
    assert [finding.message for finding in check_references(page, {"fan-motor"})] == ['"Horn" is not in the library.']
