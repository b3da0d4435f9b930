import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from procedures.core.engine.frames import torque_passes
from procedures.core.engine.incomplete_work import left_undone
from procedures.core.engine.moves import (
    OUTCOMES,
    Answer,
    Conclude,
    End,
    Enter,
    IllegalMove,
    Jump,
    Leave,
    Skip,
    TakeOver,
    Tell,
    Tighten,
    Undo,
)
from procedures.core.engine.tally import fault_found_at
from procedures.core.engine.walk import DEEPEST_CALL
from procedures.core.format.document import ToStep
from procedures.core.format.exits import with_all_exits
from tests.procedures.core.documents import document, documents
from tests.procedures.core.jobs import (
    COVER,
    DONE,
    LIBRARY,
    NO,
    NOISE,
    VALVE,
    YES,
    into,
    open_call,
    replay,
    titled,
    where,
)

TREE = with_all_exits(
    document("""
        ## Step 1.
        - Yes: go to step 2
        - No: go to step 9
        ## Step 2.
        - Good: finish "Fixed"
        - Bad: go to step 1
        - Odd: not in the manual
    """)
)
TO_THE_END = [Answer(0), Answer(0)]


@pytest.mark.parametrize(
    ("moves", "status", "step"),
    [
        ([], "asking", "1"),
        (TO_THE_END, "finished", "2"),
        ([Answer(0), Answer(1)], "asking", "1"),
        ([Answer(1)], "gap", "1"),
        ([Answer(0), Answer(2)], "gap", "2"),
        ([Answer(1), Jump("2", "Seems next")], "asking", "2"),
        ([Answer(1), End("Sent away")], "finished", "1"),
        ([*TO_THE_END, Undo()], "asking", "2"),
    ],
)
def test_a_log_of_moves_says_where_a_run_stands(moves, status, step):
    walk = replay(TREE, moves)
    assert (walk.status, walk.placed.key, walk.position) == (status, step, len(moves))


@pytest.mark.parametrize(
    ("moves", "illegal"),
    [
        ([], Undo()),
        ([], Answer(2)),
        ([], Answer(-1)),
        ([], Jump("9", "Not there")),
        ([], Jump("2", " ")),
        ([], End("")),
        ([Answer(1)], Answer(0)),
        (TO_THE_END, Answer(0)),
        (TO_THE_END, End("Again")),
    ],
)
def test_a_move_that_the_run_does_not_offer_is_refused(moves, illegal):
    walk = replay(TREE, moves)
    with pytest.raises(IllegalMove):
        walk.apply(illegal)


def test_a_whole_procedure_is_gone_into_and_comes_back_to_the_step_that_called_it():
    inside = replay(VALVE, [into(COVER), DONE, DONE])
    assert where(inside) == ["Valve 1", "Cover installation-procedure-1"]
    back = inside.apply(DONE).apply(DONE)
    assert (where(back), back.status, back.frame.entered) == (["Valve 1"], "asking", ((1, ""),))


def test_a_called_installation_starts_at_its_own_first_step():
    assert where(replay(VALVE, [into(COVER, "Installation")]))[-1] == "Cover installation-procedure-1"


FORKED = titled(
    "Forked",
    """
    # Removal
    ## Step 1. Pull it
    Question: Did it come off?
    - Yes: go to step 1 in Installation
    - No: go to step 1 in If seized
    # If seized
    ## Step 1. Heat it
    Question: Is it free?
    - Yes: go to step 2
    - No: go to step 1 in Removal
    ## Step 2. Let it cool
    # Installation
    ## Step 1. Push it on
    """,
)


@pytest.mark.parametrize(
    ("called", "moves"),
    [
        (COVER, [DONE, DONE]),
        (COVER, [DONE, Skip("Off already")]),
        (COVER, [Jump("removal-procedure-2", "Bolts are out"), DONE]),
        (FORKED, [YES]),
        (FORKED, [NO, YES, DONE]),
        (FORKED, [NO, NO, YES]),
    ],
)
def test_a_called_removal_never_runs_on_into_installation(called, moves):
    assert len(replay(VALVE, [into(called, "Removal"), *moves[:-1]]).stack) == 2
    assert where(replay(VALVE, [into(called, "Removal"), *moves])) == ["Valve 1"]


@pytest.mark.parametrize(
    "body",
    [
        "# Removal and Installation\n## Step 1. Swap it",
        "# Removal left\n## Step 1. Pull\n# Removal right\n## Step 1. Pull",
        "## Step 1. Swap it",
        "# Removal\nOnly words.",
    ],
)
def test_a_section_that_is_not_plainly_the_one_called_is_refused(body):
    with pytest.raises(IllegalMove, match='no steps under "Removal"'):
        replay(VALVE, [into(titled("Other", body), "Removal")])


def test_go_to_ends_the_run_and_following_it_does_not_come_back():
    sent = replay(NOISE, [NO])
    assert sent.status == "finished"
    followed = sent.apply(into(VALVE))
    assert (where(followed), followed.status) == (["Valve 1"], "asking")
    ended = replay(NOISE, [NO, into(VALVE), *[DONE] * 4])
    assert (where(ended), ended.status) == (["Valve 4"], "finished")


def test_go_to_inside_a_call_still_comes_back_to_the_caller():
    sent = replay(VALVE, [into(NOISE), NO])
    assert sent.status == "sent"
    assert where(sent.apply(into(COVER))) == ["Valve 1", "Cover removal-procedure-1"]
    assert where(replay(VALVE, [into(NOISE), NO, into(COVER), *[DONE] * 4])) == ["Valve 1"]
    assert where(sent.apply(Leave("Not in the library"))) == ["Valve 1"]


def test_calls_stop_at_a_depth_limit():
    deepest = replay(VALVE, [into(VALVE)] * DEEPEST_CALL)
    with pytest.raises(IllegalMove, match=f"at most {DEEPEST_CALL}"):
        deepest.apply(into(VALVE))


def test_a_loop_records_each_visit_and_starts_its_calls_afresh():
    walk = replay(NOISE, [YES, into(VALVE), Leave("Later"), DONE, NO, YES])
    assert [visit.placed.key for visit in walk.path if visit.branch] == ["1", "2", "3", "1"]
    assert (walk.placed.key, walk.frame.arrived_at, walk.frame.entered) == ("2", 6, ())


@pytest.mark.parametrize("is_not_applicable", [False, True])
def test_a_skip_carries_on_only_where_there_is_one_way(is_not_applicable):
    assert replay(VALVE, [Skip("Done before", "", is_not_applicable)]).placed.key == "2"
    assert replay(NOISE, [Skip("Heard it", "3", is_not_applicable)]).placed.key == "3"
    for deciding in (NOISE, titled("Onward", "## Step 1. Go on\n- Next: go to [[Valve]]")):
        with pytest.raises(IllegalMove, match="choose the step"):
            replay(deciding, [Skip("Heard it", "", is_not_applicable)])


AT_THE_BOLTS = [Jump("installation-procedure-2", "Starting midway")]


@pytest.mark.parametrize("indexes", [[1], [-1], [0, 0], [0, 1, 2]])
def test_torque_passes_are_signed_in_order_and_once(indexes):
    *allowed, refused = map(Tighten, indexes)
    walk = replay(COVER, [*AT_THE_BOLTS, *allowed])
    assert walk.frame.passes_signed == len(allowed)
    with pytest.raises(IllegalMove, match="in order"):
        walk.apply(refused)


def test_signed_passes_outlast_a_call_but_not_a_second_visit():
    walk = replay(COVER, [*AT_THE_BOLTS, Tighten(0), into(VALVE), Leave("Wrong job")])
    assert walk.frame.passes_signed == 1
    assert walk.apply(*AT_THE_BOLTS).frame.passes_signed == 0


@pytest.mark.parametrize("outcome", OUTCOMES)
def test_an_outcome_ends_the_run_from_inside_a_call_and_undo_reopens_it_there(outcome):
    inside = replay(NOISE, [YES, into(VALVE)])
    concluded = inside.apply(Conclude(outcome, "New valve", 1))
    assert (concluded.status, concluded.conclusion.outcome) == ("finished", outcome)
    with pytest.raises(IllegalMove, match="Reopen"):
        concluded.apply(Conclude("declined"))
    assert concluded.apply(Undo()).stack == inside.stack


@pytest.mark.parametrize(
    "illegal",
    [
        Conclude("mended"),
        Conclude("verified", " "),
        Conclude("unverified"),
        Conclude("declined", found_at=1),
        Conclude("declined", found_at=3),
        Leave("Nowhere to go back to"),
        Skip(" "),
        Tighten(0),
    ],
)
def test_a_move_that_lacks_what_it_needs_is_refused(illegal):
    walk = replay(VALVE, [DONE, Undo(), Tell("keyless", True)])
    with pytest.raises(IllegalMove):
        walk.apply(illegal)


def test_taking_over_moves_only_the_position_and_undo_passes_it_by():
    answered = replay(NOISE, [YES])
    taken = answered.apply(TakeOver())
    assert (taken.path, taken.position) == (answered.path, 2)
    assert taken.apply(Undo()).path == ()


def moves_to_try(walk, others):
    keys = [*walk.frame.document.steps, "absent"]
    calls = [Enter(one, 1, title) for one in others for title in ("", *(section.title for section in one.sections))]
    return st.one_of(
        st.builds(Answer, st.integers(0, 1)),
        st.builds(Answer, st.integers(-1, 4)),
        st.sampled_from(calls),
        st.builds(Jump, st.sampled_from(keys), st.just("A hunch")),
        st.builds(Skip, st.just("No need"), st.sampled_from(["", *keys]), st.booleans()),
        st.builds(Tighten, st.integers(0, 2)),
        st.sampled_from([Undo(), Leave("Enough"), TakeOver(), Tell("keyless", True)]),
        st.sampled_from([Undo(), End("Enough"), Conclude("declined"), Conclude("verified", "A part", 1)]),
    )


libraries = st.permutations(LIBRARY) | st.lists(documents.map(with_all_exits), min_size=1, max_size=2)


@settings(max_examples=80)
@given(libraries, st.data())
def test_in_any_run_undo_restores_replay_agrees_and_no_step_is_invented(library, data):
    walk, log = replay(library[0], []), []
    for _ in range(25):
        move = data.draw(moves_to_try(walk, library))
        try:
            before, walk = walk, walk.apply(move)
        except IllegalMove as refusal:
            assert str(refusal).endswith(".")
            continue
        log.append(move)
        assert walk.position == len(log)
        assert all(frame.status != "finished" for frame in walk.stack[1:])
        assert walk.frame.passes_signed <= len(torque_passes(walk.placed))
        assert fault_found_at(walk) in [None, *(visit for visit in walk.path if visit.branch)]
        if move not in (Undo(), TakeOver()):
            undone = walk.apply(Undo())
            assert (undone.stack, undone.path) == (before.stack, before.path)
            assert left_undone(undone, open_call) == left_undone(before, open_call)
        if isinstance(move, Answer) and walk.status == "asking" and len(walk.stack) == len(before.stack):
            target = before.placed.step.branches[move.branch].target
            assert isinstance(target, ToStep)
            assert walk.placed.step.number == target.number
    assert replay(library[0], log) == walk
    emptied = replay(library[0], log + [Undo()] * len(walk.path))
    assert (emptied.stack, emptied.facts) == (replay(library[0], []).stack, {})
