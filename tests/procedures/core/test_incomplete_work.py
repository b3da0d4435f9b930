import pytest
from hypothesis import given
from hypothesis import strategies as st

from procedures.core.engine.frames import opening_frame
from procedures.core.engine.incomplete_work import left_undone
from procedures.core.engine.moves import Conclude, End, Jump, Leave, Skip, Tighten, Undo
from tests.procedures.core.jobs import COVER, DONE, NOISE, VALVE, YES, into, open_call, replay, titled

UNCOVER = [into(COVER, "Removal"), DONE, DONE, DONE]
SWAP = [Tighten(0), DONE]
FIT_COVER = [into(COVER, "Installation"), DONE, Tighten(0), Tighten(1), DONE]
WHOLE_JOB = [*UNCOVER, *SWAP, *FIT_COVER, DONE, DONE]
NUT = "Valve, step 2: Valve nut at 8 N·m not signed off"
BOLTS = [f"Cover, Installation Procedure, step 2: Cover bolt at {one} not signed off" for one in ("30 N·m", "90°")]


@pytest.mark.parametrize(
    ("moves", "undone"),
    [
        pytest.param(WHOLE_JOB, [], id="all done"),
        pytest.param([DONE, *SWAP, *FIT_COVER, DONE, DONE], [], id="a call without torques ticked off"),
        pytest.param([*UNCOVER, *SWAP, DONE, DONE], BOLTS, id="a call with torques ticked off"),
        pytest.param([*UNCOVER, *SWAP, Skip("Later"), DONE], ["Valve, step 3: skipped", *BOLTS], id="a skipped call"),
        pytest.param([*UNCOVER, *SWAP, Skip("No cover", "", True), DONE], [], id="a call that does not apply"),
        pytest.param([*UNCOVER, DONE, *FIT_COVER, DONE, DONE], [NUT], id="a torque passed over"),
        pytest.param(
            [*UNCOVER, Jump("4", "In a hurry"), DONE],
            ["Valve, step 2, and 1 more after it: not done", NUT, *BOLTS],
            id="a jump over steps",
        ),
        pytest.param(
            [*UNCOVER, Skip("No nut yet"), *FIT_COVER, DONE, Jump("2", "Nut came"), *SWAP, Jump("4", "On"), DONE],
            [],
            id="a skipped step done later",
        ),
        pytest.param([*UNCOVER, DONE, Jump("2", "Forgot"), *SWAP, *FIT_COVER, DONE, DONE], [], id="signed later"),
        pytest.param(
            [*UNCOVER, *SWAP, Jump("2", "Took it out again"), DONE, *FIT_COVER, DONE, DONE],
            [NUT],
            id="done again without its torque",
        ),
        pytest.param(
            [*UNCOVER, *SWAP, *FIT_COVER[:3], Leave("Wrench broke"), DONE, DONE],
            ["Cover, Installation Procedure, step 2: not done", BOLTS[1]],
            id="an unfinished called job",
        ),
        pytest.param([*WHOLE_JOB[:-1], End("Home time")], ["Valve, step 4: not done"], id="ended early"),
        pytest.param([*UNCOVER, Skip("Slip"), Undo(), *WHOLE_JOB[4:]], [], id="an undone skip"),
    ],
)
def test_a_job_lists_what_it_left_undone(moves, undone):
    assert left_undone(replay(VALVE, moves), open_call) == undone


def test_an_outcome_inside_a_called_removal_does_not_ask_for_that_jobs_installation_steps():
    undone = left_undone(replay(VALVE, [*UNCOVER[:2], Conclude("waiting-for-parts")]), open_call)
    assert undone == [
        "Cover, Removal Procedure, step 2: not done",
        "Valve, step 1, and 3 more after it: not done",
        NUT,
        *BOLTS,
    ]


@pytest.mark.parametrize("last", [DONE, Conclude("verified", "New valve")])
def test_a_trees_repair_step_owes_the_torques_of_every_job_under_it(last):
    assert left_undone(replay(NOISE, [YES, last]), open_call) == [NUT, *BOLTS]


def test_starting_a_tree_midway_leaves_nothing_undone():
    assert left_undone(replay(NOISE, [Jump("3", "Done last week"), YES]), open_call) == []


def test_a_job_that_is_called_twice_is_signed_off_twice():
    both = titled(
        "Both", "## Step 1. Left\nDo [[Cover > Installation]].\n## Step 2. Right\nDo [[Cover > Installation]]."
    )
    assert left_undone(replay(both, [*FIT_COVER, DONE, DONE]), open_call) == BOLTS


def test_a_later_run_of_the_called_job_answers_for_its_torques():
    cover = replay(COVER, [DONE, DONE, *FIT_COVER[1:]])
    assert left_undone(replay(VALVE, [*UNCOVER, *SWAP, DONE, DONE]), open_call, later=[cover]) == []


def test_a_job_that_calls_itself_is_counted_once():
    loop = titled("Loop", "## Step 1. Again\nDo [[Loop]].\nTorque: Nut, 5 N·m")
    undone = left_undone(replay(loop, [DONE]), lambda caller, link: opening_frame(loop))
    assert undone == ["Loop, step 1: Nut at 5 N·m not signed off"]


@given(st.data())
def test_however_a_job_is_got_through_a_torque_never_signed_is_listed(data):
    walk = replay(VALVE, [])
    for _ in range(15):
        if walk.status == "finished":
            break
        moves = [DONE, Skip("No time"), *(Jump(key, "A hunch") for key in walk.frame.document.steps), End("Enough")]
        moves += [Leave("Enough")] if len(walk.stack) > 1 else [into(COVER, "Removal"), into(COVER, "Installation")]
        walk = walk.apply(data.draw(st.sampled_from(moves)))
        assert {NUT, *BOLTS} <= set(left_undone(walk, open_call))
