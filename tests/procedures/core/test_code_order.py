import pytest
from hypothesis import given
from hypothesis import strategies as st

from procedures.core.code_order import fix_first, order_codes
from tests.procedures.core.documents import parsed


def first(body):
    return sorted(fix_first(parsed(body, "codes: P0128\n").document))


@pytest.mark.parametrize(
    ("prose", "codes"),
    [
        ("DTCs P0116, P0117 or\nP0128 are not set. See P0300.", "P0116 P0117"),
        ("| Condition | Must be |\n|---|---|\n| Codes P0116-P0118 | Not set |\n| P0300 | Set |", "P0116 P0117 P0118"),
        ("> NOTE: If P0128 is shown with U1000, first perform the diagnosis for U1000.", "U1000"),
        ("Repair P0117 before P0300.", "P0117"),
        ("Before this test, diagnose P0117.", "P0117"),
        ("If P0300 is also set, diagnose this code first.", ""),
        ("If P0300 is not set, the fault is intermittent.", ""),
        ("> DOUBT: Perhaps P0117 should be repaired first.", ""),
    ],
)
def test_codes_that_the_prose_puts_first(prose, codes):
    assert first(prose) == codes.split()


@pytest.mark.parametrize(
    ("answers", "codes"),
    [
        ("- If the DTC is set: go to [[DTC P0999]]\n- If the DTC is not set: finish", ["P0117"]),
        ("Question: Is it set?\n- Yes: go to [[Code list]]\n- No: finish", ["P0117"]),
        ("Question: Is it set?\n- Yes: finish\n- No: go to [[Code list]]", []),
    ],
)
def test_a_step_puts_a_code_first_by_leaving_when_it_is_set(answers, codes):
    assert first(f"## Step 1.\nVerify that P0117 is not set.\n\n{answers}") == codes


def test_codes_move_only_behind_those_they_wait_for():
    ordered = order_codes(["P3", "P9", "P2", "P1", "P9"], {"P3": {"P2", "P7"}, "P2": {"P1", "P2"}})
    assert ordered == [("P9", []), ("P1", []), ("P2", ["P1"]), ("P3", ["P2"])]


def test_codes_that_wait_for_each_other_keep_their_order():
    ordered = order_codes(["C", "A", "B"], {"A": {"B"}, "B": {"A"}, "C": {"B"}})
    assert ordered == [("A", ["B"]), ("B", ["A"]), ("C", ["B"])]


CODES = st.sampled_from("ABCDEF")


@given(st.lists(CODES), st.dictionaries(CODES, st.sets(CODES)))
def test_every_code_comes_out_once_whatever_waits_for_what(codes, waiting):
    assert sorted(code for code, _ in order_codes(codes, waiting)) == sorted(set(codes))
