import pytest

from procedures.core.checks import check
from procedures.core.format.parse import parse
from procedures.core.measures.torques import blocks_to_quote
from tests.build import source


def document(body):
    return parse(source("Cover", body)).document


@pytest.mark.parametrize(
    ("words", "kinds"),
    [
        ("Tighten to 12 N.m (106 lb in)", ["torque-mismatch"]),
        ("Tighten to 10.2 N.m", ["torque-mismatch"]),
        ("Tighten to 10 N.m (89 lb in)", []),
        ("Tighten to 10 Nm, and never past 15 Nm", []),
        ("Tighten it", []),
    ],
)
def test_a_steps_words_must_agree_with_its_torque_line(words, kinds):
    found = check(document(f"## Step 1. {words}\nTorque: Cover bolt, 10 N·m (89 lb in)"))
    assert [finding.kind for finding in found] == kinds


def test_a_torque_that_a_later_step_adds_an_angle_to_is_never_quoted_alone():
    steps = ["Head bolt, 30 Nm", "Head bolt, 90°", "Cover bolt, 10 Nm"]
    job = document("\n".join(f"## Step {number}.\nTorque: {line}" for number, line in enumerate(steps, start=1)))
    assert [block.passes for _, block in blocks_to_quote(job)] == [
        ("30 Nm", "More may follow: see Step 2"),
        ("90°",),
        ("10 Nm",),
    ]


def test_an_angle_for_several_kinds_of_bolt_is_noted_on_each():
    steps = ["Cover nut, 9 Nm", "Long bolts, 45 Nm", "Short bolts, 25 Nm", "Bolts, 90°"]
    job = document("\n".join(f"## Step {number}.\nTorque: {line}" for number, line in enumerate(steps, start=1)))
    noted = [block.fastener for _, block in blocks_to_quote(job) if "More may follow: see Step 4" in block.passes]
    assert noted == ["Long bolts", "Short bolts"]
