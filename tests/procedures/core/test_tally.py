from dataclasses import replace

import pytest

from procedures.core.moves import End, Skip, Undo
from procedures.core.tally import fault_found_at, repairs
from tests.procedures.core.jobs import COVER, DONE, NO, NOISE, VALVE, YES, into, replay, titled

HOT = titled(
    "Hot",
    """
    ## Step 1. Look at the belt
    Question: Is it cracked?
    - Yes: go to step 2
    - No: finish "Nothing found"
    ## Step 2. Replace the belt
    Question: Does it still run hot?
    - Yes: repair "Replace the [[Pump]]", then finish
    - No: finish "Fixed"
    """,
)
SIDED = replace(
    titled("Sided", "## Step 1. Pick\nQuestion: Left side?\n- Yes: finish\n- No: finish"), stated_kind="job"
)


@pytest.mark.parametrize(
    ("procedure", "moves", "repaired", "found_at"),
    [
        pytest.param(HOT, [NO], [], None, id="nothing found"),
        pytest.param(HOT, [YES, NO], ["Replace the belt"], 1, id="a repair that checks itself"),
        pytest.param(HOT, [YES, YES], ["Replace the belt", "Replace the Pump"], 2, id="a second fault"),
        pytest.param(HOT, [YES, YES, Undo(), Undo()], [], None, id="undone"),
        pytest.param(NOISE, [YES, DONE, NO, YES, DONE, YES], ["Replace the valve"], 4, id="a loop"),
        pytest.param(NOISE, [YES, into(SIDED), YES, DONE], ["Replace the valve"], 1, id="a choice in a called job"),
        pytest.param(NOISE, [NO, into(VALVE), *[DONE] * 4], ["Valve"], 1, id="sent on to a job"),
        pytest.param(VALVE, [*[DONE] * 3, Skip("Clean", "", True)], ["Valve"], None, id="a job's last step skipped"),
        pytest.param(VALVE, [into(COVER), *[DONE] * 4], [], None, id="only a called job finished"),
        pytest.param(VALVE, [DONE, End("Declined")], [], None, id="a job given up"),
    ],
)
def test_a_run_names_its_repairs_and_the_answer_that_found_the_fault(procedure, moves, repaired, found_at):
    walk = replay(procedure, moves)
    found = fault_found_at(walk)
    assert (repairs(walk), found and found.position) == (repaired, found_at)
