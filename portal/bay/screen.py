"""Everything that the run screen shows of the present step."""

import re
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.utils import timezone

from portal.bay.calls import revisions_by_id
from portal.bay.judging import unknown_fact
from portal.bay.logs import Entry, RunLog
from portal.bay.models import Jotting
from procedures.core import moves, tally
from procedures.core.conversions import home_unit
from procedures.core.document import (
    Block,
    Branch,
    Call,
    Figure,
    Link,
    PlacedStep,
    Section,
    Text,
    ToProcedure,
    Torque,
    ToStep,
    slug,
)
from procedures.core.facts import applies
from procedures.core.frames import Frame, find_section, torque_passes
from procedures.core.limits import read_limit
from procedures.core.plain import step_text
from procedures.core.readings import takes_reading
from procedures.core.references import links_in
from procedures.core.timing import repeats, waits
from procedures.core.walk import Visit
from procedures.diffs import DiffRow, compare
from procedures.models import Procedure, Revision
from procedures.prepared import Slot, prepared
from procedures.presenting import Presenter

MOST_NAMESAKES = 3
_EARLIER_STEPS = re.compile(r"\b(?:repeat|do) steps? (\d+)\b", re.I)
_AID_WORDS = {"aid", "aids", "hint", "hints", "tips"}


@prepared
def _jottings_at(run_id: Slot, visit: Slot) -> QuerySet[Jotting]:
    return Jotting.objects.filter(run=run_id, visit=visit).select_related("user")


@dataclass(frozen=True)
class Doorway:
    """Another procedure that can be gone into from here."""

    procedure: Procedure
    section: str
    is_called: bool
    is_done: bool


@dataclass(frozen=True)
class Timer:
    seconds: int
    printed: str
    # None until it is started.
    seconds_left: int | None


@dataclass(frozen=True)
class Screen:
    log: RunLog
    units: str

    @cached_property
    def frame(self) -> Frame:
        return self.log.walk.frame

    @cached_property
    def revision(self) -> Revision:
        return self.log.revision_of(self.frame)

    @cached_property
    def presenter(self) -> Presenter:
        return Presenter(self.frame.document, self.log.run.vehicle, self.revision.procedure.manual, self.units)

    @property
    def callers(self) -> tuple[Frame, ...]:
        return self.log.walk.stack[:-1]

    @property
    def is_outdated(self) -> bool:
        return self.revision.procedure.live_id != self.revision.pk

    @property
    def changes_since(self) -> list[list[DiffRow]]:
        live = self.revision.procedure.live
        return compare(self.revision.source, live.source) if live else []

    @cached_property
    def arrival(self) -> Entry | None:
        """The answer that led here, or that came back here from another procedure. Its action is still to do."""
        moving = (
            entry for entry in reversed(self.log.path) if not isinstance(entry.visit.move, moves.Tell | moves.Tighten)
        )
        return next(moving, None)

    @cached_property
    def came_back_from(self) -> str:
        visit = self.arrival.visit if self.arrival else None
        return visit.frame.document.title if visit and len(visit.after) < len(visit.before) else ""

    @cached_property
    def _visits_here(self) -> list[Visit]:
        here = (self.frame.source, self.frame.placed.key)
        return [visit for visit in self.log.walk.path if (visit.frame.source, visit.placed.key) == here]

    @cached_property
    def earlier_visits(self) -> int:
        return sum(visit.branch is not None for visit in self._visits_here)

    @cached_property
    def openings(self) -> list[Section]:
        """The sections whose opening words, warnings among them, the technician is passing at this step."""
        frame, here = self.frame, self.frame.placed.section
        before = [visit.frame for visit in self.log.walk.path if visit.position == frame.arrived_at and visit.branch]
        if before and before[0].placed.section is here:
            return []
        sections = frame.document.sections
        preamble = () if before else [one for one in sections[: sections.index(here)] if not one.steps]
        return [section for section in (*preamble, here) if section.blocks]

    @cached_property
    def aids(self) -> list[Block]:
        """Diagnostic aids, and the diagrams that belong to no one step."""
        sections = [section for section in self.frame.document.sections if section not in self.openings]
        return [
            block
            for section in sections
            for block in section.blocks
            if _AID_WORDS & set(slug(section.title).split("-")) or (isinstance(block, Figure) and block.picture)
        ]

    @cached_property
    def fact_to_ask(self) -> tuple[str, str] | None:
        return unknown_fact(self.frame, self.log.facts)

    @cached_property
    def answers(self) -> list[tuple[int, Branch]]:
        facts = self.log.facts
        return [
            (index, branch) for index, branch in enumerate(self.frame.placed.step.branches) if applies(branch, facts)
        ]

    @cached_property
    def takes_reading(self) -> bool:
        return takes_reading(self.frame.placed.step)

    @property
    def reading_hint(self) -> str:
        step = self.frame.placed.step
        limits = map(read_limit, (*(branch.label for branch in step.branches), step.expected))
        limit = next(filter(None, limits), None)
        if limit is None:
            return ""
        unit = f"in {limit.unit.symbol}" if home_unit(limit.unit, self.units) == limit.unit else "with its unit"
        return f": the change, {unit}" if limit.is_difference else f", {unit}"

    @property
    def reading_undone(self) -> str:
        """Undo brings the step back with its reading still in the box."""
        entries = (entry for entry in reversed(self.log.entries) if entry.undone_by and entry.visit.frame == self.frame)
        return next((entry.visit.move.reading for entry in entries if isinstance(entry.visit.move, moves.Answer)), "")

    @cached_property
    def passes(self) -> list[tuple[Torque, str]]:
        return torque_passes(self.frame.placed)

    @property
    def has_unsigned_torque(self) -> bool:
        return self.frame.passes_signed < len(self.passes)

    @cached_property
    def calls(self) -> list[Doorway]:
        """Where the manual sends the technician from here."""
        target = self.arrival.branch.target if self.arrival and self.arrival.branch else None
        if self.frame.status == "sent":
            return self._doorways([target.link] if isinstance(target, ToProcedure) else [], is_called=True)
        blocks = self.frame.placed.step.blocks
        return self._doorways([block.link for block in blocks if isinstance(block, Call)], is_called=True)

    @property
    def see_also(self) -> list[Doorway]:
        """What the step, or the repair that led to it, only mentions."""
        step, branch = self.frame.placed.step, self.arrival.branch if self.arrival else None
        texts = [branch.action if branch and not self.came_back_from else "", step.title]
        texts += [block.markdown for block in step.blocks if isinstance(block, Text)]
        return self._doorways([link for text in texts for link in links_in(text)], is_called=False)

    def _doorways(self, links: list[Link], *, is_called: bool) -> list[Doorway]:
        found = []
        entered = {(self.log.revisions[source].procedure_id, section) for source, section in self.frame.entered}
        named = [
            (link, procedure)
            for link in dict.fromkeys(links)
            for procedure in self.presenter.targets.get(slug(link.title), [])[:MOST_NAMESAKES]
            if procedure.kind != Procedure.Kind.PAGE
        ]
        live = revisions_by_id(procedure.live_id for link, procedure in named if link.section)
        for link, procedure in named:
            section = find_section(live[procedure.live_id].document, link.section) if link.section else None
            if not link.section or (section and section.steps):
                found.append(Doorway(procedure, link.section, is_called, (procedure.pk, link.section) in entered))
        return found

    @cached_property
    def has_call_waiting(self) -> bool:
        return any(not doorway.is_done for doorway in self.calls)

    @cached_property
    def jottings(self) -> list[Jotting]:
        return _jottings_at(self.log.run.pk, self.frame.arrived_at)

    @property
    def notes(self) -> list[Jotting]:
        return [jotting for jotting in self.jottings if jotting.kind == Jotting.Kind.NOTE]

    @property
    def timers(self) -> list[Timer]:
        started = (jotting for jotting in self.jottings if jotting.kind == Jotting.Kind.TIMER)
        left = {
            jotting.number: max(round((jotting.ends_at - timezone.now()).total_seconds()), 0) for jotting in started
        }
        return [Timer(wait.seconds, wait.printed, left.get(wait.seconds)) for wait in waits(self.frame.placed.step)]

    @cached_property
    def repeats(self) -> int | None:
        return repeats(self.frame.placed.step)

    @cached_property
    def repeats_from(self) -> PlacedStep | None:
        """The first of the earlier steps that this one says to do again."""
        named = _EARLIER_STEPS.search(step_text(self.frame.placed.step))
        return self.frame.document.resolve(self.frame.placed, ToStep(named[1])) if named else None

    @cached_property
    def count(self) -> int:
        """Across visits, because repeating earlier steps means leaving this one and coming back."""
        visits = [self.frame.arrived_at, *(visit.frame.arrived_at for visit in self._visits_here)]
        latest = self.log.run.jottings.filter(kind=Jotting.Kind.COUNT, visit__in=visits).last()
        return latest.number if latest else 0

    @property
    def fault_choices(self) -> list[tuple[Entry, bool]]:
        """The answers that may have found the fault, with the likely one marked. A loop's repeats are left out."""
        likely = tally.fault_found_at(self.log.walk)
        latest: dict[object, tuple[Entry, bool]] = {}
        for entry in reversed(self.log.path):
            if entry.branch and entry.branch.label:
                same = (entry.visit.frame.source, entry.placed.key, entry.branch.label, entry.visit is likely)
                latest.setdefault(same, (entry, entry.visit is likely))
        return list(reversed(latest.values()))
