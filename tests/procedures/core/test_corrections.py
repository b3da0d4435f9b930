import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from procedures.core.engine.corrections import Comparison
from procedures.core.engine.frames import torque_passes
from procedures.core.engine.moves import Accept, IllegalMove, Keep, Tighten
from procedures.core.engine.walk import Walk
from tests.procedures.core.documents import documents
from tests.procedures.core.jobs import titled

PUMP = """
    Capacity: Coolant, 6.5 L
    ## Step 1. Bolt the pump on
    Torque: Pump bolt, 25 N·m, then 90°
    ## Step 2. Set the belt
    Press on it. It should give at most 8 mm.
    ## Step 3. Test the sender
    Measure: Resistance across the sender
    - Less than 2 ohms: go to step 4
    - More than 5 ohms: go to step 1
    ## Step 4. Look at the lamp
    Expect: Steady green
"""


def compare(old, new):
    return Comparison(titled("Pump", old), titled("Pump", new))


def stops(old, new):
    comparison = compare(old, new)
    return [key for key, placed in comparison.old.steps.items() if comparison.at(placed)]


def job(steps):
    return "".join(f"## Step {n}. {title}\nTorque: Bolt, {value} N·m\n" for n, (title, value) in enumerate(steps, 1))


@pytest.mark.parametrize(
    ("was", "now", "step"),
    [
        ("25 N·m", "52 N·m", "1"),
        ("25 N·m", "25 lb-ft", "1"),
        ("90°", "60°", "1"),
        (", then 90°", "", "1"),
        ("Torque: Pump bolt, 25 N·m, then 90°", "", "1"),
        ("8 mm", "6 mm", "2"),
        ("at most", "at least", "2"),
        ("Press on it.", "Torque: Tensioner, 40 N·m\n    Press on it.", "2"),
        ("2 ohms", "0.2 ohms", "3"),
        ("ohms: go to step 4", "ohms: go to step 2", "3"),
        ("Steady green", "Off", "4"),
    ],
)
def test_a_changed_spec_is_found_at_its_step_alone(was, now, step):
    assert stops(PUMP, PUMP.replace(was, now)) == [step]


@pytest.mark.parametrize(
    ("was", "now"),
    [("25 N·m", "25 Nm"), ("Press on it.", "Press on its middle."), ("Bolt the pump", "Bolt the new pump")],
)
def test_rewording_is_no_correction(was, now):
    assert (stops(PUMP, PUMP.replace(was, now)), compare(PUMP, PUMP.replace(was, now)).outside_steps) == ([], [])


def step_with(words):
    return f"## Step 1. Fit the water pump to the block\n{words}\n"


TABLE = "| Bolt | Nm |\n|---|---|\n| A | 25 |\n| B | 10 |"


@pytest.mark.parametrize(
    ("words", "was", "now"),
    [
        ("Torque: Bolt, 30 N·m, then 90°", "90°", "90° twice"),
        ("Torque: Bolt, 30 N·m, then 90° twice", "twice", "three times"),
        ("Torque: Bolt, 30 N·m, then a further 90°", "a further", "back off"),
        ("Torque: Bolt, 30 N·m dry", "dry", "oiled"),
        ("Torque: Bolt, 25 N·m (18 lb-ft)", "18", "19"),
        (
            "Do the inner bolt to 30 N·m and the outer to 10 N·m.",
            "inner bolt to 30 N·m and the outer",
            "outer bolt to 30 N·m and the inner",
        ),
        ("Tighten it to 30 N·m with the threads\ndry.", "dry", "oiled"),
        (TABLE, "25", "52"),
        (TABLE, "Nm", "lb-ft"),
        (TABLE, "| A | 25 |", "| A | | 25 |"),
        ("Back the screw out 2 turns.", "2", "3"),
        ("Back the screw out 2.5 turns.", "2.5", "25"),
        ("Back the screw out two turns.", "two", "three"),
        ("Back the screw out ½ turn.", "½", "¼"),
        ("Use DOT 3 brake fluid.", "3", "4"),
        ("Slacken bolts 1-4.", "1-4", "1, 4"),
        ("The gap must be < 2 mm.", "<", ">"),
        ("Clip the lead to post 2 (+).", "+", "-"),
        ("> WARNING: Wait 10 minutes before you open it.", "before", "after"),
    ],
)
def test_any_change_of_words_beside_a_number_is_a_correction(words, was, now):
    assert stops(step_with(words), step_with(words.replace(was, now))) == ["1"]


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("Torque: Bolt, 25 N·m, then 90°", "Torque: BOLT, 25 Nm (18 lb-ft), then 90 degrees"),
        ("Torque: Bolt, 7,5 N·m", "Torque: Bolt, 0.75 daN.m"),
        ("Turn it 2 turns anti-clockwise, slowly", "Turn it **two** turns\nanticlockwise slowly."),
        ("1. Wipe it.\n2. Oil it.", "1. Look at it.\n2. Wipe it well.\n3. Oil it."),
        (TABLE, TABLE.replace(" |", "   |").replace("---", ":--")),
    ],
)
def test_spelling_punctuation_and_exact_conversions_are_no_correction(was, now):
    assert stops(step_with(was), step_with(now)) == []


def test_a_corrected_row_is_shown_with_the_heads_of_its_columns():
    comparison = compare(step_with(TABLE), step_with(TABLE.replace("25", "52")))
    correction = comparison.at(comparison.old.steps["1"])
    assert (correction.old, correction.new) == (("Bolt: A / Nm: 25",), ("Bolt: A / Nm: 52",))


def test_a_spec_outside_the_steps_or_in_an_added_one_is_found():
    newer = PUMP.replace("6.5 L", "5.6 L") + "    ## Step 5. Fit the cap\n    Torque: Cap, 5 N·m\n"
    assert [(one.old, one.new) for one in compare(PUMP, newer).outside_steps] == [
        (("Capacity: Coolant, 6.5 L",), ("Capacity: Coolant, 5.6 L",)),
        ((), ("Cap: 5 N·m",)),
    ]


def test_two_steps_of_the_same_words_that_swap_their_values_are_both_corrected():
    assert stops(job([("Tighten", 30), ("Tighten", 60)]), job([("Tighten", 60), ("Tighten", 30)])) == ["1", "2"]


def test_a_limit_whose_answers_lead_elsewhere_cannot_be_swapped_in():
    comparison = compare(PUMP, PUMP.replace("ohms: go to step 4", "ohms: go to step 2"))
    assert comparison.replacement(comparison.old.steps["3"]) is None


@settings(max_examples=50)
@given(st.permutations(["Fit the sump", "Hang the strut", "Clamp a hose", "Seat an injector"]), st.integers(0, 3))
def test_a_corrected_step_is_found_however_the_steps_are_reordered(titles, corrected):
    old = [(title, 10 + index) for index, title in enumerate(sorted(titles))]
    values = dict(old) | {old[corrected][0]: 99}
    new = job([("Wipe everything down", 7), *((title, values[title]) for title in titles)])
    comparison = compare(job(old), new)
    assert stops(job(old), new) == [str(corrected + 1)]
    assert comparison.at(comparison.old.steps[str(corrected + 1)]).new == ("Bolt: 99 N·m",)


@settings(max_examples=30)
@given(documents)
def test_no_document_corrects_itself(document):
    comparison = Comparison(document, document)
    assert not any(map(comparison.at, document.steps.values()))
    assert comparison.outside_steps == []


@pytest.mark.parametrize(("was", "now", "still_signed"), [("25 N·m", "52 N·m", 0), ("90°", "60°", 1)])
def test_accepting_a_correction_reopens_the_passes_from_the_first_that_changed(was, now, still_signed):
    signed = Walk(titled("Pump", PUMP)).apply(Tighten(0)).apply(Tighten(1))
    walk = signed.apply(Accept(titled("Pump", PUMP.replace(was, now)), 2, "1"))
    assert (walk.frame.passes_signed, torque_passes(walk.placed)[still_signed][1]) == (still_signed, now)


@pytest.mark.parametrize(
    "move", [Keep(2, " "), Accept(titled("Pump", PUMP), 2, "3"), Accept(titled("Pump", PUMP), 2, "9")]
)
def test_old_values_need_a_reason_and_a_replacement_needs_the_same_answers(move):
    with pytest.raises(IllegalMove):
        Walk(titled("Pump", PUMP)).apply(move)
