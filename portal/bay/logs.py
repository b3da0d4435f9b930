"""A run's events joined to the steps that they answered."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Prefetch, QuerySet

from portal.bay.models import Run, RunEvent
from procedures.core.document import Branch, PlacedStep
from procedures.core.plain import branch_text, opening_sentence
from procedures.core.references import without_brackets
from procedures.core.walk import Walk, replay
from procedures.core.wording import orders_a_repair


@dataclass(frozen=True)
class Entry:
    """An answer, jump or ending. `undone_by` is the event that took it back."""

    event: RunEvent
    placed: PlacedStep
    branch: Branch | None
    chosen: PlacedStep | None
    undone_by: RunEvent | None


@dataclass(frozen=True)
class RunLog:
    run: Run
    events: list[RunEvent]

    @cached_property
    def walk(self) -> Walk:
        return replay(self.run.revision.document, (event.move for event in self.events))

    @cached_property
    def entries(self) -> list[Entry]:
        standing: list[RunEvent] = []
        undone_by: dict[int, RunEvent] = {}
        for event in self.events:
            if event.kind == RunEvent.Kind.UNDO:
                undone_by[standing.pop().position] = event
            else:
                standing.append(event)
        moves = (event for event in self.events if event.kind != RunEvent.Kind.UNDO)
        return [self._entry(event, undone_by.get(event.position)) for event in moves]

    def _entry(self, event: RunEvent, undone_by: RunEvent | None) -> Entry:
        steps = self.run.revision.document.steps
        placed = steps[event.step]
        branch = None if event.branch is None else placed.step.branches[event.branch]
        return Entry(event, placed, branch, steps.get(event.chosen_step), undone_by)

    @property
    def path(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.undone_by]

    @property
    def last(self) -> Entry | None:
        return self.path[-1] if self.path else None

    @property
    def outcome(self) -> str:
        if self.walk.status != "finished" or self.last is None:
            return ""
        if self.last.branch is None:
            return f"Ended by the technician: {self.last.event.reason}"
        return branch_text(self.last.branch) or "Finished"

    @property
    def repairs(self) -> list[str]:
        """What the path called for, in the manual's words."""
        called_for = (_repair(entry.placed, entry.branch) for entry in self.path if entry.branch)
        return list(dict.fromkeys(filter(None, called_for)))


def _repair(placed: PlacedStep, branch: Branch) -> str:
    if branch.is_repair:
        return without_brackets(branch.action)
    return opening_sentence(placed.step) if orders_a_repair(opening_sentence(placed.step)) else ""


def read_logs(runs: QuerySet[Run]) -> list[RunLog]:
    events = Prefetch("events", RunEvent.objects.select_related("user"))
    runs = runs.select_related("revision__sign_off", "started_by").defer("revision__source").prefetch_related(events)
    return [RunLog(run, list(run.events.all())) for run in runs]
