import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from procedures.core.document import ToStep
from procedures.core.exits import with_all_exits
from procedures.core.moves import Answer, End, IllegalMove, Jump, Undo
from procedures.core.walk import replay
from tests.procedures.core.documents import document, documents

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


def legal_moves(walk):
    moves = [Undo()] if walk.path else []
    if walk.status == "asking":
        moves += map(Answer, range(len(walk.placed.step.branches)))
    if walk.status != "finished":
        moves += [Jump(key, "A hunch") for key in walk.document.steps]
    return moves


@settings(max_examples=60)
@given(documents.map(with_all_exits), st.data())
def test_in_any_run_undo_restores_replay_agrees_and_no_step_is_invented(tree, data):
    walk, log = replay(tree, []), []
    for _ in range(12):
        log.append(move := data.draw(st.sampled_from(legal_moves(walk))))
        before, walk = walk, walk.apply(move)
        assert replay(tree, log) == walk
        if move != Undo():
            undone = walk.apply(Undo())
            assert (undone.status, undone.placed, undone.path) == (before.status, before.placed, before.path)
        if isinstance(move, Answer) and walk.status == "asking":
            target = before.placed.step.branches[move.branch].target
            assert isinstance(target, ToStep)
            assert walk.placed.step.number == target.number
