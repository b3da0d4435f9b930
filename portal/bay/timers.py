"""The waits and repeats that a step orders, and how far the technician has got with them."""

import re
from dataclasses import dataclass

from django.utils import timezone
from django.utils.functional import cached_property

from portal.bay.models import Jotting, Run
from procedures.core.document import PlacedStep, ToStep
from procedures.core.frames import Frame
from procedures.core.plain import step_text
from procedures.core.timing import repeats, waits

_EARLIER_STEPS = re.compile(r"\b(?:repeat|do) steps? (\d+)\b", re.I)


@dataclass(frozen=True)
class Timer:
    seconds: int
    printed: str
    # None until it is started.
    seconds_left: int | None


def timers_at(frame: Frame, jottings: list[Jotting]) -> list[Timer]:
    started = (jotting for jotting in jottings if jotting.kind == Jotting.Kind.TIMER)
    left = {jotting.number: max(round((jotting.ends_at - timezone.now()).total_seconds()), 0) for jotting in started}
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
        latest = self.run.jottings.filter(kind=Jotting.Kind.COUNT, visit__in=self.visits).last()
        return latest.number if latest else 0


def repetition_at(frame: Frame, run: Run, visits: list[int]) -> Repetition | None:
    times, named = repeats(frame.placed.step), _EARLIER_STEPS.search(step_text(frame.placed.step))
    first = frame.document.resolve(frame.placed, ToStep(named[1])) if named else None
    return Repetition(times, first, run, visits) if times or first else None
