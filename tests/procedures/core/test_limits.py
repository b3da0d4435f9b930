from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from procedures.core.measures.limits import INFINITY, read_limit

values = st.decimals(min_value=-50, max_value=50, places=1)
OPPOSITES = [
    ("less than {} V", "{} V or greater"),
    ("{} V or less", "greater than {} V"),
    ("at least {} V", "below {} V"),
    ("no more than {} V", "above {} V"),
    ("between {} and 60 V", "not between {} and 60 V"),
]


@pytest.mark.parametrize(
    ("label", "inside", "outside"),
    [
        ("If less than 2 Ω", ["0", "1.99"], ["2"]),
        ("2 Ω or less", ["2"], ["2.01"]),
        ("Greater than 1 kΩ", ["1001"], ["1000"]),
        ("If 3 - 4 V", ["3", "4"], ["2.9", "4.1"]),
        ("If colder than the 140°C (284°F)", ["139"], ["140"]),
        ("If 121° C (249° F) or greater", ["121"], ["120"]),
        ("Above 212 °F", ["101"], ["100"]),
        ("If it does not decrease by 18°F or more", ["9"], ["10"]),
        ("If the difference is lower than 18°F", ["9"], ["10"]),
        ("If it has dropped by at least 18°F", ["10"], ["9"]),
        ("More than 18°F (10°C) warmer than the outlet", ["11"], ["10"]),
        ("If it decreases to less than 50°F", ["9"], ["10"]),
        ("If infinite resistance", [INFINITY], ["1e9"]),
        ("If less than infinite resistance", ["1e9"], [INFINITY]),
        ("With no load, less than 2 V", ["1"], ["3"]),
        ("Pin No. 2 reads less than 2 V", ["1"], ["3"]),
    ],
)
def test_what_a_limit_covers(label, inside, outside):
    limit = read_limit(label)
    assert [Decimal(value) in limit for value in inside + outside] == [True] * len(inside) + [False] * len(outside)


@pytest.mark.parametrize(
    "label", ["Yes", "12 V", "above 2 V for 5 s", "below 1 V or above 4 V", "infinite or less than 2 Ω"]
)
def test_anything_but_one_clear_limit_is_left_to_a_person(label):
    assert read_limit(label) is None


@settings(derandomize=True, database=None, deadline=None)
@given(st.sampled_from(OPPOSITES), values, values)
def test_a_reading_fits_exactly_one_of_two_opposite_answers(wordings, edge, other):
    for reading in (edge, other):
        assert sum(reading in read_limit(wording.format(edge)) for wording in wordings) == 1
