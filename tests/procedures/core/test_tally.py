from dataclasses import replace

import pytest

from procedures.core.engine.moves import End, Jump, Skip, Undo
from procedures.core.engine.tally import fault_found_at, repairs, repairs_done, repairs_owed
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


FUSED = titled(
    "Fused",
    """
    ## Step 1. Look at the fuse
    Question: Is it blown?
    - Yes: repair "Replace the fuse", then go to step 2
    - No: go to step 2
    ## Step 2. Replace the relay
    Question: Did you complete the replacement?
    - Yes: finish
    - No: finish "Come back later"
    """,
)
FUSE, RELAY = "Replace the fuse", "Replace the relay"


@pytest.mark.parametrize(
    ("procedure", "moves", "offered", "done", "owed"),
    [
        pytest.param(FUSED, [YES], [FUSE], [], [FUSE], id="only shown"),
        pytest.param(FUSED, [YES, YES], [FUSE, RELAY], [FUSE, RELAY], [FUSE, RELAY], id="answered past"),
        pytest.param(FUSED, [YES, End("No time")], [], [], [FUSE], id="given up"),
        pytest.param(FUSED, [YES, Jump("1", "Look again"), NO], [], [], [FUSE], id="jumped away"),
        pytest.param(FUSED, [NO, NO], [], [], [RELAY], id="said not to be done"),
        pytest.param(
            HOT, [YES, YES], ["Replace the belt", "Replace the Pump"], ["Replace the belt"], ["Replace the Pump"]
        ),
        pytest.param(VALVE, [Skip("No time")] * 4, [], [], ["Valve"], id="a job skipped through"),
        pytest.param(VALVE, [Skip("None", "", True)] * 4, [], [], ["Valve"], id="a job that never applied"),
        pytest.param(VALVE, [Jump("4", "Only this"), DONE], [], [], ["Valve"], id="a job jumped over"),
    ],
)
def test_a_repair_is_done_only_if_the_technician_worked_through_it(procedure, moves, offered, done, owed):
    walk = replay(procedure, moves)
    assert (repairs(walk), repairs_done(walk), repairs_owed(walk)) == (offered, done, owed)
