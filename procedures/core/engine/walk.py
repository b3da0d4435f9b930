"""The run engine: where a log of moves stands in a compiled procedure, and in those it has gone into."""

from dataclasses import dataclass, replace

from procedures.core.engine import moves
from procedures.core.engine.frames import Frame, Status, opening_frame, torque_passes
from procedures.core.engine.moves import FIXED, OUTCOMES, IllegalMove, Move, Undoable
from procedures.core.format.document import Branch, Document, PlacedStep, ToProcedure

DEEPEST_CALL = 12

Stack = tuple[Frame, ...]


@dataclass(frozen=True)
class Visit:
    """A move that still counts. `position` is its place in the log, from 1."""

    position: int
    move: Undoable
    before: Stack
    after: Stack

    @property
    def frame(self) -> Frame:
        return self.before[-1]

    @property
    def placed(self) -> PlacedStep:
        return self.frame.placed

    @property
    def branch(self) -> Branch | None:
        return self.placed.step.branches[self.move.branch] if isinstance(self.move, moves.Answer) else None


@dataclass(frozen=True)
class Walk:
    """`position` counts every move in the log; `path` leaves out those that were undone.

    `document` must have steps, and every exit spelled out, as a compiled one has.
    """

    document: Document
    path: tuple[Visit, ...] = ()
    position: int = 0

    @property
    def stack(self) -> Stack:
        return self.path[-1].after if self.path else (opening_frame(self.document),)

    @property
    def frame(self) -> Frame:
        return self.stack[-1]

    @property
    def status(self) -> Status:
        """A run's own procedure ends when it sends the technician elsewhere, though they may follow it there."""
        return "finished" if self.frame.status == "sent" and len(self.stack) == 1 else self.frame.status

    @property
    def placed(self) -> PlacedStep:
        """The step being asked; at a gap or the end, the last one visited."""
        return self.frame.placed

    @property
    def conclusion(self) -> moves.Conclude | None:
        last = self.path[-1].move if self.path else None
        return last if isinstance(last, moves.Conclude) else None

    @property
    def facts(self) -> dict[str, bool]:
        return {visit.move.fact: visit.move.holds for visit in self.path if isinstance(visit.move, moves.Tell)}

    def apply(self, move: Move) -> "Walk":
        position = self.position + 1
        if isinstance(move, moves.TakeOver):
            return replace(self, position=position)
        if isinstance(move, moves.Undo):
            _require(self.path, "There is nothing to undo.")
            return replace(self, path=self.path[:-1], position=position)
        _require(not self.conclusion, "This run has its outcome. Reopen it to go on.")
        visit = Visit(position, move, self.stack, _returned(self._moved(move, position)))
        return replace(self, path=(*self.path, visit), position=position)

    def _moved(self, move: Undoable, position: int) -> Stack:
        *callers, frame = self.stack
        if isinstance(move, moves.Conclude):
            self._check_conclusion(move)
            return (replace(self.stack[0], status="finished"),)
        if isinstance(move, moves.Enter) and frame.status == "sent":
            return (*callers, opening_frame(move.document, move.source, move.section, position))
        _require(self.status != "finished", "This run has ended. Undo its last answer to go on.")
        if isinstance(move, moves.Jump | moves.Skip | moves.Leave | moves.End):
            _require(move.reason.strip(), "Give a reason for leaving the manual's path.")
        match move:
            case moves.End():
                return (replace(self.stack[0], status="finished"),)
            case moves.Leave():
                _require(callers, "This run has not gone into another procedure.")
                return tuple(callers)
            case moves.Enter(document, source, section):
                _require(len(callers) < DEEPEST_CALL, f"A run goes at most {DEEPEST_CALL} procedures deep.")
                caller = replace(frame, entered=(*frame.entered, (source, section)))
                return (*callers, caller, opening_frame(document, source, section, position))
            case moves.Accept() | moves.Keep():
                return (*callers, _acknowledged(frame, move))
        return (*callers, _moved_within(frame, move, position))

    def _check_conclusion(self, move: moves.Conclude) -> None:
        _require(move.outcome in OUTCOMES, "Choose one of the outcomes.")
        _require(move.outcome not in FIXED or move.repaired.strip(), "Say what was repaired.")
        answers = {visit.position for visit in self.path if visit.branch}
        _require(move.found_at in {0, *answers}, "The fault must be found at a step that was answered.")


def _moved_within(
    frame: Frame, move: moves.Answer | moves.Jump | moves.Skip | moves.Tighten | moves.Tell, position: int
) -> Frame:
    branches = frame.placed.step.branches
    _require(isinstance(move, moves.Jump) or frame.status == "asking", "That is not one of this step's answers.")
    match move:
        case moves.Answer(branch):
            _require(0 <= branch < len(branches), "That is not one of this step's answers.")
            return frame.following(branches[branch], position)
        case moves.Tighten(index):
            _require(index == frame.passes_signed < len(torque_passes(frame.placed)), "Sign the passes off in order.")
            return replace(frame, passes_signed=index + 1)
        case moves.Tell():
            return frame
        case moves.Skip(step=""):
            has_one_way = len(branches) == 1 and not isinstance(branches[0].target, ToProcedure)
            _require(has_one_way, "This step decides where to go next, so choose the step to go on with.")
            return frame.following(branches[0], position)
    _require(move.step in frame.document.steps, "Choose one of this procedure's steps.")
    return frame.at(frame.document.steps[move.step], position)


def _acknowledged(frame: Frame, move: moves.Accept | moves.Keep) -> Frame:
    _require(frame.status == "asking", "This run is not at a step.")
    if isinstance(move, moves.Keep):
        _require(move.reason.strip(), "Give a reason for going on with the old values.")
        return frame
    if not move.step:
        return frame
    newer = move.document.steps.get(move.step)
    if newer is None or len(newer.step.branches) != len(frame.placed.step.branches):
        raise IllegalMove("That step cannot stand in for this one.")
    return frame.corrected(newer)


def _returned(stack: Stack) -> Stack:
    return stack[:-1] if len(stack) > 1 and stack[-1].status == "finished" else stack


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise IllegalMove(otherwise)
