"""Everything that the run screen shows of the present step."""

from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from portal.bay.judging import unknown_fact
from portal.bay.logs import Entry, RunLog
from portal.bay.models import Jotting
from procedures.core import moves, tally
from procedures.core.document import Block, Branch, Call, Figure, Link, Section, ToProcedure, Torque, slug
from procedures.core.facts import applies
from procedures.core.frames import Frame, find_section, torque_passes
from procedures.core.readings import takes_reading
from procedures.core.references import links_in, references
from procedures.core.timing import repeats, waits
from procedures.models import Procedure, Revision
from procedures.presenting import Presenter

_AID_WORDS = {"aid", "aids", "hint", "hints", "tips"}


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

    @property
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

    @cached_property
    def arrival(self) -> Entry | None:
        """The answer that led here, or that came back here from another procedure. Its action is still to do."""
        moving = (
            entry for entry in reversed(self.log.path) if not isinstance(entry.visit.move, moves.Tell | moves.Tighten)
        )
        return next(moving, None)

    @property
    def came_back_from(self) -> str:
        visit = self.arrival.visit if self.arrival else None
        return visit.frame.document.title if visit and len(visit.after) < len(visit.before) else ""

    @property
    def earlier_visits(self) -> int:
        here = (self.frame.source, self.frame.placed.key)
        return sum((visit.frame.source, visit.placed.key) == here for visit in self.log.walk.path if visit.branch)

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

    @property
    def fact_to_ask(self) -> tuple[str, str] | None:
        return unknown_fact(self.frame, self.log.facts)

    @property
    def answers(self) -> list[tuple[int, Branch]]:
        facts = self.log.facts
        return [
            (index, branch) for index, branch in enumerate(self.frame.placed.step.branches) if applies(branch, facts)
        ]

    @property
    def takes_reading(self) -> bool:
        return takes_reading(self.frame.placed.step)

    @property
    def reading_undone(self) -> str:
        """Undo brings the step back with its reading still in the box."""
        entries = (entry for entry in reversed(self.log.entries) if entry.undone_by and entry.visit.frame == self.frame)
        return next((entry.visit.move.reading for entry in entries if isinstance(entry.visit.move, moves.Answer)), "")

    @property
    def passes(self) -> list[tuple[Torque, str]]:
        return torque_passes(self.frame.placed)

    @property
    def has_unsigned_torque(self) -> bool:
        return self.frame.passes_signed < len(self.passes)

    @cached_property
    def doorways(self) -> list[Doorway]:
        branch = self.arrival.branch if self.arrival else None
        if self.frame.status == "sent":
            called = [branch.target.link] if branch and isinstance(branch.target, ToProcedure) else []
            return self._doorways(called, [])
        placed = self.frame.placed
        onward = {way.target.link for way in placed.step.branches if isinstance(way.target, ToProcedure)}
        named = [
            link
            for at, link, _ in references(self.frame.document)
            if at and at.key == placed.key and link not in onward
        ]
        from_action = links_in(branch.action) if branch and not self.came_back_from else []
        return self._doorways(
            [block.link for block in placed.step.blocks if isinstance(block, Call)], [*from_action, *named]
        )

    def _doorways(self, called: list[Link], named: list[Link]) -> list[Doorway]:
        found = []
        for link in dict.fromkeys([*called, *named]):
            for procedure in self.presenter.targets.get(slug(link.title), [])[:3]:
                if procedure.live and procedure.kind != Procedure.Kind.PAGE:
                    section = find_section(procedure.live.document, link.section) if link.section else None
                    if not link.section or (section and section.steps):
                        is_done = (procedure.live.pk, link.section) in self.frame.entered
                        found.append(Doorway(procedure, link.section, link in called, is_done))
        return found

    @property
    def has_call_waiting(self) -> bool:
        return any(doorway.is_called and not doorway.is_done for doorway in self.doorways)

    @cached_property
    def jottings(self) -> list[Jotting]:
        return list(self.log.run.jottings.filter(visit=self.frame.arrived_at).select_related("user"))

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

    @property
    def repeats(self) -> int | None:
        return repeats(self.frame.placed.step)

    @property
    def count(self) -> int:
        return next((jotting.number for jotting in reversed(self.jottings) if jotting.kind == Jotting.Kind.COUNT), 0)

    @property
    def likely_found_at(self) -> int:
        visit = tally.fault_found_at(self.log.walk)
        return visit.position if visit else 0
