"""What a run adds up to: the repairs it called for, those that were done, and where it found the fault."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import Literal, NamedTuple

from procedures.core.engine import moves
from procedures.core.engine.incomplete_work import steps_not_done
from procedures.core.engine.walk import DEPARTURES, Visit, Walk
from procedures.core.format.document import Step
from procedures.core.format.plain import opening_sentence
from procedures.core.format.references import without_brackets
from procedures.core.memoize import memoize
from procedures.core.wording import only_confirms_work, orders_a_repair

_FOUND_AND_MENDED = re.compile(r"(?>.*?\b(?:find|found)\b).*\b(?:correct|fix|repair|mend)", re.I)


class Repair(NamedTuple):
    """One that the manual called for. It is "due" until the technician says, or goes on to the next answer."""

    text: str
    visit: Visit
    state: Literal["done", "due", "passed over"]


@memoize
def _opens_with_a_repair(step: Step) -> bool:
    return orders_a_repair(opening_sentence(step))


def repair_at(visit: Visit) -> str:
    """In the manual's words. A job's own steps are not repairs: the job is."""
    branch, step = visit.branch, visit.placed.step
    if branch is None:
        return ""
    if branch.is_repair:
        return without_brackets(branch.action)
    if visit.frame.document.kind == "job":
        return ""
    if branch.label.casefold() == "yes" and _FOUND_AND_MENDED.match(step.question):
        return opening_sentence(step) if _opens_with_a_repair(step) else f"Fault mended at: {opening_sentence(step)}"
    return opening_sentence(step) if _opens_with_a_repair(step) else ""


def _job_finished_at(visit: Visit) -> str:
    """The run's own job, or the one that its tree sent it on to. A called job is part of its caller."""
    is_last_step = visit.after[0].status == "finished" and isinstance(visit.move, moves.Answer | moves.Skip)
    return visit.frame.document.title if is_last_step and visit.frame.document.kind == "job" else ""


def _repair_that_did_not_cure(visit: Visit) -> str:
    """At "Replace the belt. Still hot?", an answer that orders a new pump leaves the belt replaced too."""
    step, is_job = visit.placed.step, visit.frame.document.kind == "job"
    is_second_repair = visit.branch and visit.branch.is_repair and len(step.branches) > 1
    return opening_sentence(step) if is_second_repair and not is_job and _opens_with_a_repair(step) else ""


def repairs_called_for(walk: Walk) -> list[Repair]:
    jobs = (_job(walk, visit, title) for visit in walk.path if (title := _job_finished_at(visit)))
    return [*jobs, *_at_steps(walk)]


def _job(walk: Walk, last: Visit, title: str) -> Repair:
    """Reaching a job's end by skipping or jumping is not doing it."""
    is_begun = any(visit.branch and visit.frame.document.title == title for visit in walk.path)
    is_whole = is_begun and all(frame.document.title != title for frame in steps_not_done(walk))
    return Repair(title, last, "done" if is_whole else "passed over")


def _at_steps(walk: Walk) -> Iterator[Repair]:
    # What an answer says of repairs is worked out once, however often a loop gives it.
    said: dict[tuple[int, int], tuple[str, str]] = {}
    for index, visit in enumerate(walk.path):
        if not (branch := visit.branch):
            continue
        answer = id(visit.placed), id(branch)
        if answer not in said:
            said[answer] = _repair_that_did_not_cure(visit), repair_at(visit)
        earlier, text = said[answer]
        if earlier:
            yield Repair(earlier, visit, "done")
        if text and branch.is_repair:
            yield Repair(text, visit, _what_became_of(walk.path, index))
        elif text:
            is_denied = branch.label.casefold() == "no" and only_confirms_work(visit.placed.step)
            yield Repair(text, visit, "passed over" if is_denied else "done")


def _what_became_of(path: tuple[Visit, ...], index: int) -> Literal["done", "due", "passed over"]:
    """An answer only shows its repair. The next move in the same procedure says whether the work went on."""
    ordering = path[index]
    for later in range(index + 1, len(path)):
        visit = path[later]
        if len(visit.before) > len(ordering.after):
            continue
        if visit.branch:
            return "done" if len(ordering.after) == len(ordering.before) else "due"
        if isinstance(visit.move, DEPARTURES):
            return "passed over"
    return "due"


def _texts(walk: Walk, *states: str) -> list[str]:
    return list(dict.fromkeys(repair.text for repair in repairs_called_for(walk) if repair.state in states))


def repairs(walk: Walk) -> list[str]:
    """What is offered at the outcome, for the technician to confirm."""
    return _texts(walk, "done", "due")


def repairs_done(walk: Walk) -> list[str]:
    return _texts(walk, "done")


def repairs_owed(walk: Walk) -> list[str]:
    """What a customer declines, or parts are awaited for. If none is still owed, it is all that were called for."""
    done = repairs_done(walk)
    return [text for text in _texts(walk, "due", "passed over") if text not in done] or done


def fault_found_at(walk: Walk) -> Visit | None:
    """The decision that led to the last repair: a suggestion for the technician to confirm."""
    up_to_it = dropwhile(lambda visit: not (repair_at(visit) or _job_finished_at(visit)), reversed(walk.path))
    return next(filter(_could_find_a_fault, up_to_it), None)


def _could_find_a_fault(visit: Visit) -> bool:
    step = visit.placed.step
    if visit.branch is None or len({branch.label for branch in step.branches}) < 2:
        return False
    # "Replace the belt. Does it still overheat?" checks its repair; the fault was found before it.
    is_repair_work = visit.frame.document.kind == "job" or _opens_with_a_repair(step)
    return visit.branch.is_repair or not is_repair_work
