import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from procedures.core.format.document import Branch, Condition, Finish, Step
from procedures.core.readings import BadReading, judge, judge_torque, takes_reading


def step(*labels, measure="Across the pins", **lines):
    return Step("1", measure=measure, branches=tuple(Branch(label, Finish()) for label in labels), **lines)


@pytest.mark.parametrize(
    ("limit", "inside", "outside"),
    [
        ("Less than 2 Ω", ["1.8", "1,8", ".4", "1.8 ohms", "400 mΩ", "１.８", " 0 "], ["2", "0.3k", "OL", "0L", "1M"]),
        ("2 Ω or less", ["2", "2.0Ω"], ["2.01", "0.4 MΩ"]),
        ("Infinite resistance", ["OL", "open", "∞", "o.l", "OL MΩ"], ["40 MΩ", "0"]),
        ("More than 10 kΩ", ["11", "OL", "10 001 ohms"], ["10", "900 Ω"]),
        ("Colder than -39°C", ["-40 F", "−40", "- 40°", "-40ºC"], ["-39", "40", "-38 °F"]),
        ("Falls by 10°C or more", ["18 °F", "10"], ["17.9 °F", "9"]),
        ("121°C (249°F) or greater", ["249 F", "121"], ["248.9 F", "120.6"]),
        ("Differs by more than 20°C (68°F)", ["37 F"], ["36 F"]),
        ("300 - 350 kPa", ["3.2 bar", "45psi"], ["30 psi"]),
    ],
)
def test_a_reading_takes_the_answer_whose_limit_it_fits(limit, inside, outside):
    measuring = step(limit, "Otherwise", expected=limit)
    judged = {typed: judge(measuring, typed) for typed in (*inside, *outside)}
    assert {typed: (each.branches, each.verdict, each.within) for typed, each in judged.items()} == {
        **dict.fromkeys(inside, ((0,), "one", True)),
        **dict.fromkeys(outside, ((1,), "one", False)),
    }


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *[("12 V", "measures voltage"), ("abc", "not a number"), ("NaN", "not a number"), (" ", "Nothing was typed")],
        *[("1.2.3", "not a number"), ("1-2", "not one number"), ("1e3", "not a known unit"), ("-3", "negative")],
        *[("4m", "milliohms or megohms"), ("9" * 61, "at most 60"), ("1 2", "not a number"), ("10²", "known unit|one")],
    ],
)
def test_a_bad_reading_is_refused_with_its_cause(typed, cause):
    with pytest.raises(BadReading, match=cause):
        judge(step("Less than 2 Ω", "Otherwise"), typed)


@pytest.mark.parametrize(
    ("typed", "mark", "shown"),
    [
        *[("1,800", ".", "1800 Ω"), ("1,800", ",", "1,8 Ω"), ("1.800", ".", "1.8 Ω"), ("1.800", ",", "1800 Ω")],
        *[("0,800", ".", "0.800 Ω"), ("1.5", ",", "1,5 Ω"), ("1.234,5", ".", "1234.5 Ω")],
        *[("400 mohm", ".", "400 mΩ (0.4 Ω)"), ("0.3k", ".", "0.3 kΩ (300 Ω)")],
    ],
)
def test_the_shops_mark_settles_only_what_is_ambiguous(typed, mark, shown):
    assert judge(step("Less than 2 Ω", "Otherwise"), typed, decimal_mark=mark).shown == shown


def test_a_gap_is_not_covered_and_an_overlap_offers_both():
    gap = judge(step("90°C or less", "101-120°C", "121°C or more"), "95")
    assert (gap.verdict, gap.branches, gap.note) == ("uncovered", (), "The manual does not cover this reading.")
    overlap = judge(step("3-4 V", "4 V or greater"), "4.0")
    assert (overlap.verdict, overlap.branches) == ("several", (0, 1))


def test_system_voltage_is_kept_for_the_technician_to_judge():
    measuring = step("Yes", "No", measure="Voltage at pin 1", expected="System voltage", question="Is it normal?")
    judged = judge(measuring, "12.4")
    assert (judged.shown, judged.verdict, judged.branches, judged.within) == ("12.4 V", "unjudged", (), None)
    with pytest.raises(BadReading, match="open circuit"):
        judge(measuring, "OL")


@pytest.mark.parametrize(
    ("question", "branches"),
    [
        *[("Is the check result normal?", (0,)), ("Is the voltage within the specified range?", (0,))],
        *[("Is the voltage below 1.0V?", (1,)), ("Is the voltage 4 V or more?", (0,))],
        *[("Does the meter read more than 4 V?", (0,)), ("Does the lamp light above 4 V?", ())],
        *[("Is there a short?", ()), ("Is the result abnormal?", ()), ("Is it normal, and does the lamp light?", ())],
        *[("Is it above 4 V and steady?", ()), ("Is either above 4 V?", ()), ("Is the voltage 7 to 0.9 V?", ())],
    ],
)
def test_yes_or_no_is_suggested_only_when_the_limit_settles_the_question(question, branches):
    judged = judge(step("Yes", "No", expected="4.5 - 4.9 V", question=question), "4.7")
    assert (judged.branches, judged.within) == (branches, True)


def test_variants_of_one_answer_count_as_one():
    variants = tuple(Branch("NG", Finish(), when=Condition("ABS", holds)) for holds in (True, False))
    judged = judge(Step("1", expected="2 Ω or less", branches=(Branch("OK", Finish()), *variants)), "3")
    assert (judged.verdict, judged.branches) == ("one", (1, 2))


def test_otherwise_does_not_pass_a_reading_that_fails_on_the_other_side():
    measuring = step("If greater than the specified range", "Otherwise", expected="4.8 - 5.2 V")
    assert [judge(measuring, typed).branches for typed in ("6", "5", "1")] == [(0,), (1,), ()]


def test_a_worded_opposite_counts_when_no_limit_fits():
    assert judge(step("3 - 4 V", "Out of range"), "5").branches == (1,)
    assert judge(step("Less than 1 V", "About 12 V", "Otherwise"), "12").verdict == "unjudged"


def test_a_worded_answer_with_the_same_sense_as_the_limit_is_no_opposite():
    assert judge(step("More than 5 V", "NG"), "2").branches == (1,)
    assert judge(step("Not between 3 and 4 V", "Out of range"), "3.5").branches == ()


def test_a_second_condition_is_left_to_the_technician():
    measuring = step("Not between 0 and 90°C, or stuck", "Between 0 and 90°C")
    assert '"or stuck"' in judge(measuring, "20").note
    assert judge(measuring, "95").note == 'This reading fits "Not between 0 and 90°C, or stuck".'


def test_swapped_leads_do_not_pass_for_no_voltage():
    measuring = step("Less than 1 V", "1 V or greater")
    assert judge(measuring, "-12").verdict == "unjudged"
    assert judge(measuring, "-0.02").branches == (0,)


def test_a_bare_number_is_refused_between_limits_in_two_units():
    measuring = step("Less than 5 Ω", "More than 10 kΩ")
    with pytest.raises(BadReading, match="Type the unit"):
        judge(measuring, "20")
    assert judge(measuring, "20k").branches == (1,)


def test_the_measure_line_can_make_a_temperature_a_difference():
    measuring = step("Less than 10°C", "Otherwise", measure="Difference between the two hoses")
    assert judge(measuring, "20 F").branches == (1,)


def test_limits_for_several_cases_or_on_something_else_are_not_applied():
    assert judge(step(expected="Cold: as the air; hot: 80 - 120°C"), "20").within is None
    assert judge(step(measure="Pressure on the gauge", expected="Holds at least 2 minutes"), "90 kPa").within is None


def test_which_steps_take_a_reading():
    steps = [step(), step("Less than 2 Ω", "Otherwise", measure=""), step("Yes", "No", measure="")]
    assert list(map(takes_reading, steps)) == [True, True, False]


@pytest.mark.parametrize(
    ("printed", "typed", "units", "within"),
    [
        *[("7.8-11.8 N·m", "89 in-lb", "metric", True), ("7.8-11.8 N·m", "11.9", "metric", False)],
        *[("25 N·m (18 lb ft)", "18", "us", True), ("25 N·m (18 lb ft)", "18", "metric", False)],
        *[("25 N·m", "26", "metric", True), ("25 N·m", "26.1", "metric", False), ("10 N·m", "89", "us", True)],
        *[("5 N·m (4 lb ft)", "4", "us", True), ("90°", "90", "us", True), ("30 N·m + 90°", "45°", "metric", False)],
        *[("At least 20 N·m", "40", "metric", True), ("25 N·m (89 lb ft)", "25", "metric", None)],
        *[("Back off fully", "0", "metric", None), ("25 N·m, used bolt 26 N·m", "25", "metric", None)],
    ],
)
def test_an_applied_torque(printed, typed, units, within):
    judged = judge_torque(printed, typed, units=units)
    assert (judged.within, judged.branches) == (within, ())


def test_foot_pounds_for_inch_pounds_is_far_outside_and_pointed_out():
    judged = judge_torque("7.8-11.8 N·m", "89 ft-lb")
    assert (judged.within, judged.shown) == (False, "89 lb-ft (120.7 N·m)")
    assert "far outside" in judged.note and "inch-pounds" in judged.note
    assert judge_torque("25 N·m", "27").note == "This is outside the specification, too high."


def jumble(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=6).map("".join)


TYPED = jumble(*"0159.,- kMΩV°F∞٣²", "OL", "000", "N·m", "lb-in") | st.text(max_size=8)
WORDS = jumble(
    *"0159-.() ", "Less than ", "not ", " or more", " and ", " V", " Ω", "°C", "°F", " N·m", "infinite", "Yes"
)


@given(st.lists(WORDS, max_size=3), WORDS, WORDS, TYPED, st.sampled_from(".,"))
def test_any_reading_at_any_step_is_judged_or_refused(labels, expected, question, typed, mark):
    with contextlib.suppress(BadReading):
        judged = judge(step(*labels, expected=expected, question=question), typed, decimal_mark=mark)
        assert bool(judged.branches) == (judged.verdict in ("one", "several"))
        assert judged.shown and judged.note
    with contextlib.suppress(BadReading):
        assert judge_torque(expected, typed, decimal_mark=mark, units="us").branches == ()


def test_a_bare_number_is_refused_when_the_limit_is_not_in_the_technicians_units():
    measuring = step("90°C or less", "More than 90°C")
    with pytest.raises(BadReading, match="Type the unit"):
        judge(measuring, "194", units="us")
    assert judge(measuring, "194 F", units="us").branches == (0,)
    assert judge(step("Less than 2 Ω", "2 Ω or greater", measure="Wire"), "1", units="us").branches == (0,)


def test_a_temperature_is_not_taken_for_the_change_that_was_asked_for():
    measuring = step("Falls by less than 10°C", "Falls by 10°C or more", measure="How far it falls")
    with pytest.raises(BadReading, match="by how much"):
        judge(measuring, "105")
    assert judge(measuring, "12").branches == (1,)


def test_a_time_can_be_typed_as_a_clock_shows_it():
    assert judge(step("Less than 2 min", "2 min or more", measure="Run time"), "00:02:15").branches == (1,)


@pytest.mark.parametrize(
    ("typed", "message"), [("0.02", "The limit is in inches, and you work in mm."), ("3 V", "needs length, in inches.")]
)
def test_a_message_spells_the_inch_out(typed, message):
    with pytest.raises(BadReading) as refused:
        judge(step("Less than 0.03 inch", "Otherwise"), typed, units="metric")
    assert message in str(refused.value)
