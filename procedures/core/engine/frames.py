"""Where a run stands within one procedure. A run that has gone into others has a stack of these."""

import re
from dataclasses import replace
from itertools import takewhile
from typing import Literal, NamedTuple

from procedures.core.engine.moves import IllegalMove
from procedures.core.format.document import (
    Branch,
    Document,
    Finish,
    PlacedStep,
    Section,
    ToProcedure,
    Torque,
    ToStep,
    slug,
)

# "sent": the answer leads on to another procedure. "finished" is for this frame alone.
Status = Literal["asking", "gap", "sent", "finished"]

_PUTS_BACK = re.compile(r"\b(?:re)?(?:install|assembl|fit)", re.I)


class Frame(NamedTuple):
    """`arrived_at` is the log position that reached this step, which tells one visit to it from the next."""

    document: Document
    placed: PlacedStep
    source: int = 0
    # A call to one section comes back at that section's end.
    called_section: Section | None = None
    status: Status = "asking"
    arrived_at: int = 0
    passes_signed: int = 0
    # The source and section of each procedure that was gone into from this visit.
    entered: tuple[tuple[int, str], ...] = ()

    @property
    def step_id(self) -> tuple[int, str]:
        """Tells its step from every other in the run."""
        return self.source, self.placed.key

    @property
    def step_name(self) -> str:
        return f"{self.document.title}, {self.placed.name}" if self.source else self.placed.name

    def at(self, placed: PlacedStep, position: int) -> "Frame":
        return Frame(self.document, placed, self.source, self.called_section, "asking", position)

    def following(self, branch: Branch, position: int) -> "Frame":
        if not isinstance(branch.target, ToStep):
            ends: dict[type, Status] = {Finish: "finished", ToProcedure: "sent"}
            return self._replace(status=ends.get(type(branch.target), "gap"))
        following = self.document.resolve(self.placed, branch.target)
        if following is None:
            return self._replace(status="gap")
        return self._replace(status="finished") if self._ends_call(following.section) else self.at(following, position)

    def corrected(self, newer: PlacedStep) -> "Frame":
        """The newer step's words, with this one's number and exits. A pass that has changed must be signed again."""
        step = self.placed.step
        pairs = zip(step.branches, newer.step.branches, strict=True)
        branches = tuple(replace(old, label=new.label, action=new.action) for old, new in pairs)
        placed = replace(self.placed, step=replace(newer.step, number=step.number, branches=branches))
        signed = min(self.passes_signed, passes_in_common(self.placed, newer))
        return self._replace(placed=placed, passes_signed=signed)

    def _ends_call(self, onward: Section) -> bool:
        """A decision may lead out of the called section, but never from taking a part off to putting it back."""
        called, here = self.called_section, self.placed.section
        if called is None or onward is here or onward is called:
            return False
        only_carries_on = here is called and len(self.placed.step.branches) == 1
        return only_carries_on or bool(_PUTS_BACK.search(onward.title) and not _PUTS_BACK.search(called.title))


def torque_passes(placed: PlacedStep) -> list[tuple[Torque, str]]:
    return [(block, printed) for block in placed.step.blocks if isinstance(block, Torque) for printed in block.passes]


def passes_in_common(one: PlacedStep, other: PlacedStep) -> int:
    """How many passes, from the first, the two steps share."""
    passes = ([(torque.fastener, printed) for torque, printed in torque_passes(placed)] for placed in (one, other))
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(*passes, strict=False))))


def find_section(document: Document, title: str) -> Section | None:
    """ "Removal" also finds "Removal Procedure", as long as nothing else fits. Never "Removal and Installation"."""
    wanted = slug(title)
    exact = [section for section in document.sections if slug(section.title) == wanted]
    longer = (section for section in document.sections if slug(section.title).startswith(f"{wanted}-"))
    fitting = exact or [section for section in longer if not _PUTS_BACK.search(slug(section.title)[len(wanted) :])]
    return fitting[0] if len(fitting) == 1 else None


def opening_frame(document: Document, source: int = 0, section: str = "", position: int = 0) -> Frame:
    within = find_section(document, section) if section else None
    steps = (placed for placed in document.steps.values() if not section or placed.section is within)
    if first := next(steps, None):
        return Frame(document, first, source, within, arrived_at=position)
    raise IllegalMove(f'"{document.title}" has no steps' + (f' under "{section}".' if section else "."))
