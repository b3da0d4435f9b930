from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from procedures.core.measures.torques import read_pass


@pytest.mark.parametrize(
    ("printed", "newton_metres", "angle"),
    [
        ("30 N·m (22 lb-ft)", (30, 30), None),
        ("22 lb-ft (30 N·m)", (30, 30), None),
        ("100 lb-ft", (136, 136), None),
        ("35 ± 6 Nm", (29, 41), None),
        ("First pass: 20 Nm + 90°", (20, 20), 90),
        ("60°, total 180°", None, 60),
        ("Back off to zero", None, None),
    ],
)
def test_what_a_pass_asks_for(printed, newton_metres, angle):
    read = read_pass(printed)
    assert (read.newton_metres and tuple(map(round, read.newton_metres))) == newton_metres
    assert (read.angle and read.angle.low) == angle


def test_a_garbled_conversion_is_not_taken_for_the_torque():
    assert tuple(map(round, read_pass("25-37 lb-ft (3450 N·m)").newton_metres)) == (34, 50)


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(5, 900), st.sampled_from(["{nm} Nm ({ft} lb ft)", "{ft} ft-lb ({nm} N·m)"]))
def test_the_printed_newton_metres_are_used_whichever_comes_first(nm, form):
    assert read_pass(form.format(nm=nm, ft=round(nm / 1.3558))).newton_metres == (Decimal(nm), Decimal(nm))
