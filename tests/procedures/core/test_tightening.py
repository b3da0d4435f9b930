import pytest

from procedures.core.measures.fasteners import fastener_in
from procedures.core.measures.tightening import tightening_figures
from procedures.core.measures.torques import read_pass


def stages(sentence, *earlier):
    return [sentence[figure.start : figure.end] for figure in tightening_figures(sentence, earlier)]


@pytest.mark.parametrize(
    "sentence",
    [
        "Pump the tester up to 118 kPa (1.2 kgf*cm, 17 psi).",
        "Cap opens: 1.2 kgf*cm (118 kPa)",
        "The engine develops 427 N·m of torque.",
        "Maximum torque: 200 N·m",
        "Torque 200 Nm/4000 rpm",
        "Stall torque 12 N·m",
        "The starter turns the engine with a torque of 12 N·m.",
        "Engine torque is between 50-1400 N.m (37-1030 lb ft).",
        "The code sets when the load passes 50 N·m.",
        "Tighten the nut until the rotating torque is 2 Nm.",
        "Do not tighten the nut to more than 20 Nm.",
        "The estimate is accurate to within 20 N·m.",
        "Turn the crankshaft a further 90°.",
        "Loosen each wheel nut 2 turns.",
        "Valve seat angle 45°",
        "90°",
    ],
)
def test_a_figure_that_tightens_nothing(sentence):
    assert stages(sentence) == []


@pytest.mark.parametrize(
    "sentence",
    [
        "The torque has changed from 38 to 32 N·m.",
        "The torque has changed from 28 to 32 N·m.",
        "The torque was raised from 28 N·m to 32 N·m.",
        "The torque has changed from 38 N·m (28 lb ft) to 32 N·m.",
        "The torque has changed to 32 N·m from 38 N·m.",
        "Tighten the nut to 32 N·m instead of 38 N·m.",
        "Tighten the nut to 32 N·m (previously 38 N·m).",
        "Tighten the nut to 32 N·m, then rotate the crankshaft 360°.",
        "Tighten the clamp to 32 N·m with its screw facing 45° upward.",
        "Engine torque strut 32 N·m",
        "Starter motor to block 32 N·m",
        "Refit the wheel (32 N·m).",
    ],
)
def test_only_the_torque_that_applies(sentence):
    assert stages(sentence) == ["32 N·m"]


def test_the_lines_above_say_what_a_bare_figure_is():
    assert stages("Torque: 8 N·m", "Install the starter.") == ["8 N·m"]
    assert stages("Torque: 8 N·m", "Starter", "Output: 1.4 kW") == []
    assert stages("Mounting bolt: 8 N·m", "Starter", "Output: 1.4 kW") == ["8 N·m"]
    assert stages("Torque: 50-400 N·m", "Conditions for Setting the DTC") == []
    assert stages("90°", "Tighten the bolts to 30 N·m.", "Mark each bolt.") == ["90°"]
    assert stages("(14 N·m).", "Tighten the screws to 120 lb-in.") == []


@pytest.mark.parametrize(
    ("printed", "degrees"),
    [
        ("90 degrees", (90, 90)),
        ("240° ± 6°", (234, 246)),
        ("1/4 turn", (90, 90)),
        ("1/3 of a turn", (120, 120)),
        ("½ turn", (180, 180)),
        ("3/4 to 1 full turn", (270, 360)),
        ("half a turn", (180, 180)),
        ("a quarter-turn", (90, 90)),
        ("three quarters of a turn", (270, 270)),
        ("one and a half turns", (540, 540)),
        ("1-1/2 turns", (540, 540)),
    ],
)
def test_an_angle_however_it_is_printed(printed, degrees):
    angle = read_pass(printed).angle
    assert (angle.low, angle.high) == degrees
    assert stages(f"Tighten the bolt to 30 Nm, then {printed}.") == ["30 Nm", printed]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Tighten the pulley nut to a torque of ", "Pulley nut"),
        ("Check that all the cap bolts are tightened to a torque of ", "Cap bolts"),
        ("The bracket should be tightened to ", "Bracket"),
        ("The torque for the union nut is ", "Union nut"),
        ("Tighten the arm to frame bolt to ", "Arm to frame bolt"),
        ("Tighten the pump and A/C bracket bolt to ", "Pump and A/C bracket bolt"),
        ("Tighten the No. 2 idler bolt to ", "No. 2 idler bolt"),
        ("Torque the hub nut to ", "Hub nut"),
        ("Tighten to a torque of ", ""),
        ("The torque has changed from 38 to ", ""),
        ("Tighten in sequence to ", ""),
    ],
)
def test_a_fasteners_name_is_a_part_or_nothing(words, name):
    assert fastener_in(words) == name
