import pytest

from procedures.core.checks import check
from procedures.core.format.parse import parse
from tests.build import source

LIMITS = "- Less than 2 Ω: finish\n- 2 Ω or more: finish"


def kinds(body):
    parsed = parse(source("Cover", f"## Step 1. Refit\n{body}"))
    assert not parsed.errors
    return [finding.kind for finding in check(parsed.document)]


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("Torque: Cover bolt, 25 - 20 N·m", "unclear-number"),
        ("Tighten the cover bolt to 25 - 20 N·m.", "unclear-number"),
        ("Torque: Cover bolt, 1.020 kgf·cm", "unclear-number"),
        ("Measure: Signal\nExpect: 0.7 to 0.09 V", "unclear-number"),
        ("Measure: Pressure\nExpect: Rail 1 500 kPa or more", "unclear-number"),
        ("Torque: Cover bolt, 0 N·m", "bad-torque"),
        ("Tighten the cover bolt to 0 N·m.", "bad-torque"),
        ("Torque: Cover bolt, 30 N·m, then 0°", "bad-torque"),
        ("Torque: Cover bolt, 25000 N·m", "bad-torque"),
        ("Torque: Cover bolt, 25 N·m\nTorque: cover bolts, 52 N·m", "torque-mismatch"),
        ("Torque: Cover bolt, 25 N·m\nTorque: Cover bolt, 25 lb-ft", "torque-mismatch"),
        ("Torque: Cover bolt, 25 N·m, 52 N·m", "torque-mismatch"),
        ("Torque: Cover bolt, 25 N·m (52 N·m)", "torque-mismatch"),
        ("Torque: Cover bolt, 25 N·m or 52 lb-ft", "torque-mismatch"),
        ("Tighten the cover bolt to 25 N·m. Tighten the cover bolt to 52 N·m.", "torque-mismatch"),
        ("Tighten the cover bolt to 25 N·m or 52 N·m.", "torque-mismatch"),
        ("Tighten it to 25 N·m. Tighten the bolt to 52 N·m.\n\nTorque: Cover bolt, 25 N·m", "torque-mismatch"),
        ("Tighten the cover bolt to 52 lb-ft.\n\nTorque: Cover bolt, 25 N·m", "torque-mismatch"),
        (f"Question: Is the ground good?\n{LIMITS}", "answer-mismatch"),
        (f"Question: Is it 2 Ω or more?\n{LIMITS}", "answer-mismatch"),
    ],
)
def test_a_slip_in_the_editor_is_found(body, kind):
    assert kinds(body) == [kind]


@pytest.mark.parametrize(
    "body",
    [
        "Torque: Head bolt, 80 N·m, then 0 N·m, then 20 N·m, then 1/4 turn",
        "Torque: Hub nut, 30 N·m, then back off to 0 N·m",
        "Torque: Cover bolt, 25 N·m\nTorque: Cover nut, 52 N·m",
        "Torque: Cover bolt, 25 N·m\nTorque: Cover bolt, 18 lb-ft",
        "Torque: Cover bolt, Used: 25 N·m\nTorque: Cover bolt, New: 30 N·m",
        "Tighten the bolt to 25 N·m. Then tighten the bolt to 52 N·m.",
        "Tighten the bolts (1) to 25 N·m. Tighten the bolts (2) to 52 N·m.",
        f"Question: What is the resistance?\n{LIMITS}",
        f"Question: Is the resistance low or high?\n{LIMITS}",
        "Question: Is it low?\n- Yes, less than 2 Ω: finish\n- No, 2 Ω or more: finish",
    ],
)
def test_what_only_looks_like_one(body):
    assert kinds(body) == []
