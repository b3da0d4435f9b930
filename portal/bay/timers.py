"""The waits and repeats that a step orders, and how far the technician has got with them."""

import re
from dataclasses import dataclass

from django.utils import timezone
from django.utils.functional import cached_property

from portal.bay.models import Run, StepNote
from procedures.core.engine.frames import Frame
from procedures.core.format.document import PlacedStep, ToStep
from procedures.core.format.plain import step_text
from procedures.core.measures.timing import repeats, waits

_EARLIER_STEPS = re.compile(r"\b(?:repeat|do) steps? (\d+)\b", re.I)


@dataclass(frozen=True)
class Timer:
    seconds: int
    printed: str
    # None until it is started.
    seconds_left: int | None


def timers_at(frame: Frame, step_notes: list[StepNote]) -> list[Timer]:
    started = (note for note in step_notes if note.kind == StepNote.Kind.TIMER)
    left = {note.number: max(round((note.ends_at - timezone.now()).total_seconds()), 0) for note in started}
    return [Timer(wait.seconds, wait.printed, left.get(wait.seconds)) for wait in waits(frame.placed.step)]


@dataclass(frozen=True)
class Repetition:
    """`first` is the first of the earlier steps that are to be done again."""

    times: int | None
    first: PlacedStep | None
    run: Run
    # Every visit to the step, because repeating earlier steps means leaving this one and coming back.
    visits: list[int]

    @cached_property
    def count(self) -> int:
        latest = self.run.step_notes.filter(kind=StepNote.Kind.COUNT, visit__in=self.visits).last()
        return latest.number if latest else 0


def repetition_at(frame: Frame, run: Run, visits: list[int]) -> Repetition | None:
    times, named = repeats(frame.placed.step), _EARLIER_STEPS.search(step_text(frame.placed.step))
    first = frame.document.resolve(frame.placed, ToStep(named[1])) if named else None
    return Repetition(times, first, run, visits) if times or first else None
