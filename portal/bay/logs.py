"""A run's events joined to the steps that they answered."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.functional import cached_property

from portal.accounts.models import User
from portal.bay.calls import CalledJobs, revisions_by_id, unread_by_runs
from portal.bay.models import Run, RunEvent, Scan, StepNote
from procedures.core.engine import moves, tally
from procedures.core.engine.facts import facts_named
from procedures.core.engine.frames import Frame, torque_passes
from procedures.core.engine.incomplete_work import left_undone
from procedures.core.engine.walk import Visit, Walk
from procedures.core.format.document import Branch, PlacedStep
from procedures.core.format.plain import branch_text
from procedures.models import Revision
from procedures.queries.remarks import is_remarked


@dataclass(frozen=True)
class Entry:
    """One move, for showing. `undone_by` is the event that took it back."""

    event: RunEvent
    visit: Visit
    undone_by: RunEvent | None = None

    @property
    def placed(self) -> PlacedStep:
        return self.visit.placed

    @property
    def branch(self) -> Branch | None:
        return self.visit.branch

    @property
    def depth(self) -> int:
        return len(self.visit.before) - 1

    @property
    def heading(self) -> str:
        """Where its step stands, if the step's number alone does not say."""
        frame = self.visit.frame
        return frame.step_name if frame.source or frame.placed.section.title else ""

    @property
    def is_against_reading(self) -> bool:
        move, judgement = self.visit.move, self.event.judgement
        if not (judgement and isinstance(move, moves.Answer)):
            return False
        return judgement["verdict"] != "unjudged" and move.branch not in judgement["branches"]

    @property
    def said(self) -> str:
        move, branch = self.visit.move, self.branch
        if branch:
            return (branch.label or "Done") + (f" ({branch.when})" if branch.when else "")
        match move:
            case moves.Jump():
                return f"Chose to go to {self.visit.after[-1].placed.name}"
            case moves.Skip(is_not_applicable=is_not_applicable):
                return "Not applicable" if is_not_applicable else "Skipped"
            case moves.Tighten(index):
                torque, printed = torque_passes(self.placed)[index]
                return f"Signed off {torque.fastener or 'the torque'} at {printed}"
            case moves.Tell(fact, holds):
                return f"The car is {'with' if holds else 'without'} {facts_named(self.visit.frame.document)[fact]}"
            case moves.Enter(document, _, section):
                return f"Went into {document.title}{section and f', {section}'} ({self.event.entered})"
            case moves.Accept():
                return f"Took the corrected values of {self.event.entered}"
            case moves.Keep(is_withdrawn=True):
                return "Went on with a procedure that was taken out of use"
            case moves.Keep():
                return "Kept the old values after a correction"
            case moves.Conclude(outcome):
                return f"Outcome: {moves.OUTCOMES[outcome]}"
        return "Came back early" if isinstance(move, moves.Leave) else "Ended the run"


# The entries are by their position in the log.
_Replayed = tuple[Walk, dict[int, Entry]]


def _replay(walk: Walk, so_far: dict[int, Entry], events: list[RunEvent]) -> _Replayed:
    entries = dict(so_far)
    for event in events:
        move, earlier = event.move, walk.path
        walk = walk.apply(move)
        if isinstance(move, moves.Undo):
            entries[earlier[-1].position] = replace(entries[earlier[-1].position], undone_by=event)
        elif not isinstance(move, moves.TakeOver):
            entries[event.position] = Entry(event, walk.path[-1])
    return walk, entries


@dataclass(frozen=True)
class RunLog:
    run: Run
    events: list[RunEvent]

    @cached_property
    def _replayed(self) -> _Replayed:
        return _replay(Walk(self.run.revision.document), {}, self.events)

    def with_event(self, event: RunEvent) -> "RunLog":
        """The log one move on, without replaying it from the start."""
        longer, (walk, entries) = RunLog(self.run, [*self.events, event]), self._replayed
        vars(longer)["_replayed"] = _replay(walk, entries, [event])
        return longer

    @property
    def walk(self) -> Walk:
        return self._replayed[0]

    @property
    def entries(self) -> list[Entry]:
        return list(self._replayed[1].values())

    @cached_property
    def path(self) -> list[Entry]:
        return [entry for entry in self.entries if not entry.undone_by]

    @property
    def last(self) -> Entry | None:
        return self.path[-1] if self.path else None

    @property
    def holder(self) -> User:
        return self.events[-1].user if self.events else self.run.started_by

    @property
    def revisions(self) -> dict[int, Revision]:
        """Those on the path, by their frames' `source`."""
        entered = (entry.event.entered for entry in self.path if isinstance(entry.visit.move, moves.Enter))
        return {0: self.run.revision} | {revision.pk: revision for revision in entered if revision}

    def has_moved_since(self, position: int) -> bool:
        """Taking a run over moves nothing."""
        return position > len(self.events) or any(event.kind != "take-over" for event in self.events[position:])

    def frame_at(self, visit: int) -> Frame | None:
        visited = (frame for entry in self.entries for frame in (entry.visit.frame, entry.visit.after[-1]))
        return next((frame for frame in (self.walk.frame, *visited) if frame.arrived_at == visit), None)

    def revision_of(self, frame: Frame) -> Revision:
        entered = (event.entered for event in self.events if event.entered and event.entered_id == frame.source)
        return next(entered, self.run.revision)

    @property
    def facts(self) -> dict[str, bool]:
        """While there is a car to work on, its record alone counts: what the run was told may have been wrong."""
        if self.run.order is None:
            return self.walk.facts
        known = {key: fact["holds"] for key, fact in self.run.order.car.facts.items()}
        return known if self.run.is_open else known | self.walk.facts

    @property
    def ending(self) -> str:
        """How the steps ended, in the manual's words or the technician's."""
        last = next((entry for entry in reversed(self.path) if not isinstance(entry.visit.move, moves.Conclude)), None)
        if last is None or len(last.visit.after) > 1 or last.visit.after[0].status not in ("finished", "sent"):
            return ""
        if isinstance(last.visit.move, moves.End):
            return f"Ended by the technician: {last.visit.move.reason}"
        return (branch_text(last.branch) if last.branch else "") or "No steps remain"

    @property
    def outcome(self) -> str:
        return moves.OUTCOMES[self.walk.conclusion.outcome] if self.walk.conclusion else ""

    @property
    def found_at(self) -> Entry | None:
        return self._replayed[1].get(self.walk.conclusion.found_at) if self.walk.conclusion else None

    @property
    def repairs(self) -> list[str]:
        """What the technician says was repaired; until they say, what the path called for."""
        if conclusion := self.walk.conclusion:
            return conclusion.repaired.splitlines() if conclusion.outcome in moves.FIXED else []
        return tally.repairs(self.walk)

    @cached_property
    def left_undone(self) -> list[str]:
        return self.left_undone_after([])

    def left_undone_after(self, later: Iterable["RunLog"]) -> list[str]:
        return left_undone(self.walk, CalledJobs(self.run.vehicle, self.revisions).open, (log.walk for log in later))

    @property
    def notes(self) -> list[StepNote]:
        return [note for note in self.run.step_notes.all() if note.kind == StepNote.Kind.NOTE]


def load_run(run_id: int) -> Run:
    """With all that its screen shows of its order, car and procedure."""
    related = ["order__car", "order__shop", "vehicle", "started_by", "revision__sign_off"]
    runs = Run.objects.select_related(*related, "revision__procedure__manual")
    runs = runs.defer(*unread_by_runs("revision"))
    # Most runs have none of these, which spares their screens three queries.
    is_rescanned = Exists(Scan.objects.filter(order=OuterRef("order"), phase=Scan.Phase.AFTER))
    has_step_notes = Exists(StepNote.objects.filter(run=OuterRef("pk")))
    runs = runs.annotate(
        has_step_notes=has_step_notes, is_rescanned=is_rescanned, is_remarked=is_remarked("revision__procedure")
    )
    return get_object_or_404(runs, pk=run_id)


def read_log(run: Run) -> RunLog:
    own = [field.name for field in RunEvent._meta.fields]
    events = list(run.events.select_related("user").only(*own, "user__name", "user__username"))
    if entering := [event for event in events if event.entered_id]:
        entered = revisions_by_id(event.entered_id for event in entering)
        for event in entering:
            event.entered = entered[event.entered_id]
    return RunLog(run, events)


def read_logs(runs: QuerySet[Run]) -> list[RunLog]:
    runs = runs.select_related("revision__sign_off", "revision__procedure__manual", "started_by", "vehicle")
    runs = runs.defer(*unread_by_runs("revision"))
    step_notes = Prefetch("step_notes", StepNote.objects.select_related("user"))
    events = Prefetch(
        "events", RunEvent.objects.select_related("user", "entered__procedure").defer(*unread_by_runs("entered"))
    )
    return [RunLog(run, list(run.events.all())) for run in runs.prefetch_related(events, step_notes)]
