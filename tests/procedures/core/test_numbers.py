"""One grammar for a manual's figures, its limits, its rules and a technician's readings."""

from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from procedures.core.format.document import Step
from procedures.core.measures.limits import read_limit
from procedures.core.measures.quantities import find_quantities, unclear_figures
from procedures.core.measures.tightening import tightening_figures
from procedures.core.measures.torques import read_pass
from procedures.core.measures.units import UNITS
from procedures.core.readings import BadReading, judge, judge_torque
from procedures.core.readings.typed import read_typed
from procedures.core.rules.cells import BadCell, read_cell
from procedures.rendering.units import torque_pass

seeded = settings(derandomize=True, database=None, deadline=None)
SPACES = [" ", "\u00a0", "\u2009", "\u202f"]
separators = st.sampled_from([*SPACES, ",", ", ", "'", "’", ""])
DOTS = ["", " ", ".", "-", "·", "•", "*", "⋅", " · "]
HALVES = {
    "N·m": [("N", "m")],
    "daN·m": [("daN", "m"), ("m", "daN")],
    "kgf·m": [("kgf", "m"), ("kg", "m"), ("m", "kg"), ("m", "kgf"), ("kp", "m")],
    "kgf·cm": [("kgf", "cm"), ("kg", "cm"), ("cm", "kg")],
    "lb-ft": [("lb", "ft"), ("ft", "lbs"), ("ft.", "lbf"), ("lbf", "ft"), ("foot", "pounds")],
    "lb-in": [("lb", "in"), ("in", "lbs"), ("in.", "lbf"), ("inch", "pounds")],
}


def read(text):
    return [(float(found.low), float(found.high), found.unit.symbol) for found in find_quantities(text)]


@pytest.mark.parametrize(
    ("printed", "newton_metres"),
    [*((f"1{space}020 kgf·cm", 100) for space in SPACES), ("1 250 N.m", 1250), ("8.5 m-kg", 83), ("7 1/2 ft-lbs", 10)],
)
def test_a_torque_is_read_whole(printed, newton_metres):
    assert round(read_pass(printed).newton_metres[0]) == newton_metres


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1, 600 RPM", (1600, 1600, "rpm")),
        ("1.500 rpm", (1500, 1500, "rpm")),
        ("between 1 000 and 1 500 rpm", (1000, 1500, "rpm")),
        ("1.250,5 Nm", (1250.5, 1250.5, "N·m")),
        ("step 2 250 N·m", (250, 250, "N·m")),
        ("M8 120 N·m", (120, 120, "N·m")),
        ("M12 x 1 120 N·m", (120, 120, "N·m")),
        ("M10 x 1.5 - 25 Nm", (25, 25, "N·m")),
        ("Bolts 1-4 120 N·m", (120, 120, "N·m")),
        ("bolts 1 to 10 to 25 Nm", (25, 25, "N·m")),
        ("Terminals 1 - 2 100 Ω", (100, 100, "Ω")),
        ("Pass 2 - 60°", (60, 60, "°")),
        ("25 N·m ± 10%", (22.5, 27.5, "N·m")),
        ("25 +5/-0 Nm", (25, 30, "N·m")),
        ("90° ± 5", (85, 95, "°")),
        ("70°-90°C", (70, 90, "°C")),
        ("1½ qt", (1.5, 1.5, "US qt")),
        ("1/4-1/2 inch", (0.25, 0.5, "in")),
    ],
)
def test_a_neighbouring_number_is_told_from_part_of_the_figure(text, expected):
    assert read(text) == [expected]


@pytest.mark.parametrize(
    ("text", "low"),
    [
        ("Hub nut 2 250 N·m (184 lb-ft)", 250),
        ("Hub nut 1 250 N·m (922 lb-ft)", 1250),
        ("1 250 N·m (184 lb-ft)", 250),
        ("1.020 kgf·cm (100 N·m)", 1020),
        ("1,250 mm (0.049 in)", 1.25),
        ("bolts 20 to 25 Nm (15 to 18 lb-ft)", 20),
    ],
)
def test_a_conversion_settles_how_to_read_a_figure(text, low):
    assert read(text)[0][0] == low


@pytest.mark.parametrize(
    "figure",
    [
        *("2 250 N·m", "25 - 20 N·m", "25 N·m - 20 N·m", "1.020 kgf·cm", "12,500 Nm", "020 kgf·cm", "8/10 Nm"),
        *("3 ± 6 Nm", "25 +5 Nm", "7 .5 Nm", "1―340—54 N·m", "30-60-90 Nm", "20 to 25 Nm", "12/24 V"),
    ],
)
def test_no_part_of_an_unclear_figure_is_read(figure):
    text = f"Hub nut {figure}"
    assert (read(text), [unclear.printed for unclear in unclear_figures(text)]) == ([], [figure])


def test_an_unclear_torque_is_marked_and_signs_nothing_off():
    printed = "25 - 20 N·m (15 lb-ft)"
    assert read_pass(printed).torque is None
    assert judge_torque(printed, "20").within is None
    assert "This value is unclear" in torque_pass(printed, "metric")


def test_an_unclear_figure_is_no_limit_and_no_rule():
    assert read_limit("Rail 1 500 kPa or more") is None
    with pytest.raises(BadCell):
        read_cell("12/24 V")


@pytest.mark.parametrize("words", ["5 quarts Imperial", "5 Imperial quarts", "5 qt (Imp)", "5 Imp. qts", "5 UK quarts"])
def test_imperial_quarts_are_not_american(words):
    assert round(find_quantities(words)[0].in_base()[0], 2) == Decimal("5.68")


@pytest.mark.parametrize(
    ("limit", "typed", "is_within"),
    [
        ("1 500 kPa or more", "600", False),
        ("1 500 kPa or more", "1 600", True),
        ("Less than 1, 600 RPM", "900", True),
        ("Less than 1/64 inch", "0.018 in", False),
        ("Less than 1/64 inch", "0.015 in", True),
        ("1 1/2 in or less", "1¼ in", True),
    ],
)
def test_a_reading_is_judged_against_the_whole_limit(limit, typed, is_within):
    assert judge(Step("1", measure="The reading", expected=limit), typed).within is is_within


@pytest.mark.parametrize(
    ("printed", "typed", "is_within"),
    [
        ("1 250 N.m", "250", False),
        ("1 250 N.m", "1250", True),
        ("1/4 turn", "90", True),
        ("90°", "1/2 turn", False),
        ("a final 60°, total 180°", "60", True),
        ("a final 60°, total 180°", "180", False),
    ],
)
def test_an_applied_torque_is_judged_against_the_whole_pass(printed, typed, is_within):
    assert judge_torque(printed, typed).within is is_within


@pytest.mark.parametrize("typed", ["120/80", "1/0", "1 2", "1/2/3", "1.5 1/2"])
def test_a_typed_reading_that_is_no_one_number_is_refused(typed):
    with pytest.raises(BadReading):
        read_typed(typed, UNITS["in"])


@seeded
@given(st.integers(1000, 99_999), separators, st.sampled_from(SPACES), st.sampled_from(["kPa", "rpm", "Ω", "kgf·cm"]))
def test_thousands_read_the_same_everywhere(value, separator, space, symbol):
    value = value % 40_000 + 1000
    printed, unit = f"{value:,}".replace(",", separator) + space + symbol, UNITS[symbol]
    reading = read_typed(printed, unit)
    assert read(f"Set it to {printed}.") == [(value, value, symbol)]
    assert reading.value == value
    assert read_limit(f"{printed} or more").intervals[0].low == unit.to_base(Decimal(value))
    assert read_cell(f"At least {printed}").holds(reading)
    assert not read_cell(f"More than {printed}").holds(reading)


@seeded
@given(st.integers(0, 20), st.sampled_from([2, 4, 8, 16, 32, 64]), st.integers(1, 63), st.sampled_from(" -\u00a0"))
def test_fractions_are_exact_everywhere(whole, below, above, joint):
    above = above % below or 1
    printed = (f"{whole}{joint}" if whole else "") + f"{above}/{below} inch"
    exact = whole + Fraction(above, below)
    assert [Fraction(found.low) for found in find_quantities(f"a gap of {printed}")] == [exact]
    assert Fraction(read_typed(printed, UNITS["in"]).value) == exact
    assert Fraction(read_limit(f"Less than {printed}").intervals[0].high) == exact * Fraction(254, 10)


@seeded
@given(st.sampled_from(sorted(HALVES)), st.sampled_from(DOTS), st.sampled_from(["", *SPACES]), st.sampled_from(".,"))
def test_every_spelling_of_a_torque_is_the_same_torque(symbol, dot, space, mark):
    for first, second in HALVES[symbol]:
        sentence = f"Tighten the nut to 8{mark}5{space}{first}{dot}{second}."
        found = [(figure.quantity.low, figure.quantity.unit.symbol) for figure in tightening_figures(sentence)]
        assert found == [(Decimal("8.5"), symbol)], sentence


@seeded
@given(st.integers(1, 4), st.integers(0, 999), st.sampled_from(SPACES), st.text("abcdefg ", max_size=12))
def test_after_any_word_a_spaced_figure_is_read_whole_or_not_at_all(thousands, rest, space, words):
    value = thousands * 1000 + rest
    assert read(f"{words} {thousands}{space}{rest:03} N·m") in ([], [(value, value, "N·m")])
