from decimal import Decimal
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from procedures.core.measures.quantities import find_quantities
from procedures.core.measures.units import UNITS

seeded = settings(derandomize=True, database=None, deadline=None)
values = st.decimals(min_value=0, max_value=999, places=2)
units = st.sampled_from(list(UNITS.values()))


def read(text):
    return [(float(found.low), float(found.high), found.unit.symbol) for found in find_quantities(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7.8 - 11.8 N·m", [(7.8, 11.8, "N·m")]),
        ("35 ± 6 Nm", [(29, 41, "N·m")]),
        ("7,5 Nm", [(7.5, 7.5, "N·m")]),
        ("1,600 rpm", [(1600, 1600, "rpm")]),
        ("-39 to + 120°C", [(-39, 120, "°C")]),
        ("1V - 4.5V", [(1, 4.5, "V")]),
        ("between 3 and 4 volts", [(3, 4, "V")]),
        ("6-1/4 Imp qt", [(6.25, 6.25, "Imp qt")]),
        ("2 mΩ or 2 MΩ", [(2, 2, "mΩ"), (2, 2, "MΩ")]),
        ("the bolts.25 N.m", [(25, 25, "N·m")]),
        ("bolt-25 Nm", [(25, 25, "N·m")]),
        ("tighten bolt 2 to 25 Nm", [(25, 25, "N·m")]),
        ("bolts 1 and 2 to 25 Nm", [(25, 25, "N·m")]),
        ("Bolt M8 - 25 Nm", [(25, 25, "N·m")]),
        ("Bolt 2 - 25 Nm", [(25, 25, "N·m")]),
        ("bolts 20 - 25 Nm", [(20, 25, "N·m")]),
        ("K20 module, 2 A/C relays", []),
    ],
)
def test_figures_as_manuals_print_them(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("symbol", "spellings"),
    [
        ("N·m", ["Nm", "N.m", "N-m", "N m", "N•m", "Nžm", "newton metres"]),
        ("lb-ft", ["lb ft", "ft-lb", "ft. lbs.", "lbf·ft", "foot pounds"]),
        ("lb-in", ["lb in.", "in-lb", "in·lbf", "inch pounds"]),
        ("kgf·m", ["kg-m", "kgf-m"]),
        ("kgf·cm", ["kgf·cm", "kg-cm"]),
    ],
)
def test_every_usual_spelling_of_a_torque(symbol, spellings):
    assert [read(f"12 {spelling}") for spelling in spellings] == [[(12, 12, symbol)]] * len(spellings)


def test_a_difference_in_temperature_has_no_offset():
    fahrenheit = UNITS["°F"]
    assert (fahrenheit.to_base(Decimal(50)), fahrenheit.to_base(Decimal(18), difference=True)) == (10, 10)


@seeded
@given(values, values, units)
def test_a_printed_range_reads_back(one, other, unit):
    low, high = sorted((one, other))
    (found,) = find_quantities(f"({low} - {high} {unit.symbol})")
    assert (found.low, found.high, found.unit) == (low, high, unit)


@seeded
@given(values, units, st.booleans())
def test_converting_there_and_back_loses_nothing(value, unit, difference):
    there = unit.to_base(value, difference=difference)
    assert abs(unit.from_base(there, difference=difference) - value) < Decimal("1e-9")


@seeded
@given(st.text("0123456789.,/ -+±°CVNmto()", max_size=40))
def test_any_text_gives_ordered_figures_that_point_at_their_words(text):
    found = find_quantities(text)
    assert all(one.low <= one.high and text[one.start : one.end] == one.printed for one in found)
    assert all(one.end <= other.start for one, other in pairwise(found))
