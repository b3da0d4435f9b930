"""The run engine: where a log of moves stands in a compiled procedure."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from procedures.core.document import Branch, Document, Finish, PlacedStep, ToProcedure, ToStep

Status = Literal["asking", "gap", "finished"]


@dataclass(frozen=True)
class Answer:
    """`branch` indexes the present step's branches."""

    branch: int


@dataclass(frozen=True)
class Jump:
    """The technician's own choice of next step."""

    step: str
    reason: str


@dataclass(frozen=True)
class End:
    reason: str


@dataclass(frozen=True)
class Undo:
    pass


Move = Answer | Jump | End | Undo


class IllegalMove(ValueError):
    """The message is for the technician."""


@dataclass(frozen=True)
class Visit:
    """A move that still counts. `position` is its place in the log, from 1."""

    position: int
    placed: PlacedStep
    move: Answer | Jump | End

    @property
    def branch(self) -> Branch | None:
        return self.placed.step.branches[self.move.branch] if isinstance(self.move, Answer) else None


@dataclass(frozen=True)
class Walk:
    """`position` counts every move in the log; `path` leaves out those that were undone."""

    document: Document
    path: tuple[Visit, ...] = ()
    position: int = 0

    @property
    def status(self) -> Status:
        return self._standing()[0]

    @property
    def placed(self) -> PlacedStep:
        """The step being asked; at a gap or the end, the last one visited."""
        return self._standing()[1]

    def apply(self, move: Move) -> "Walk":
        if isinstance(move, Undo):
            if not self.path:
                raise IllegalMove("There is nothing to undo.")
            return replace(self, path=self.path[:-1], position=self.position + 1)
        self._check(move)
        visit = Visit(self.position + 1, self.placed, move)
        return replace(self, path=(*self.path, visit), position=visit.position)

    def _check(self, move: Answer | Jump | End) -> None:
        if self.status == "finished":
            raise IllegalMove("This run has ended. Undo its last answer to go on.")
        if isinstance(move, Answer):
            if self.status == "gap" or not 0 <= move.branch < len(self.placed.step.branches):
                raise IllegalMove("That is not one of this step's answers.")
        elif not move.reason.strip():
            raise IllegalMove("Give a reason for leaving the manual's path.")
        elif isinstance(move, Jump) and move.step not in self.document.steps:
            raise IllegalMove("Choose one of this procedure's steps.")

    def _standing(self) -> tuple[Status, PlacedStep]:
        if not self.path:
            return "asking", next(iter(self.document.steps.values()))
        last = self.path[-1]
        if isinstance(last.move, Jump):
            return "asking", self.document.steps[last.move.step]
        if last.branch is None or isinstance(last.branch.target, Finish | ToProcedure):
            return "finished", last.placed
        target = last.branch.target
        following = self.document.resolve(last.placed, target) if isinstance(target, ToStep) else None
        return ("asking", following) if following else ("gap", last.placed)


def replay(document: Document, moves: Iterable[Move]) -> Walk:
    """`document` must have steps, and every exit spelled out, as a compiled one has."""
    walk = Walk(document)
    for move in moves:
        walk = walk.apply(move)
    return walk
