"""What a run adds up to: the repairs it called for, and where it found the fault."""

import re

from procedures.core import moves
from procedures.core.document import Step
from procedures.core.once import once_each
from procedures.core.plain import opening_sentence
from procedures.core.references import without_brackets
from procedures.core.walk import Visit, Walk
from procedures.core.wording import orders_a_repair

_FOUND_AND_MENDED = re.compile(r"(?>.*?\b(?:find|found)\b).*\b(?:correct|fix|repair|mend)", re.I)


@once_each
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
    is_last_step = isinstance(visit.move, moves.Answer | moves.Skip) and visit.after[0].status == "finished"
    return visit.frame.document.title if is_last_step and visit.frame.document.kind == "job" else ""


def _repair_that_did_not_cure(visit: Visit) -> str:
    """At "Replace the belt. Still hot?", an answer that orders a new pump leaves the belt replaced too."""
    step, is_job = visit.placed.step, visit.frame.document.kind == "job"
    is_second_repair = visit.branch and visit.branch.is_repair and len(step.branches) > 1
    return opening_sentence(step) if is_second_repair and not is_job and _opens_with_a_repair(step) else ""


def repairs(walk: Walk) -> list[str]:
    at_steps = (repair for visit in walk.path for repair in (_repair_that_did_not_cure(visit), repair_at(visit)))
    return list(dict.fromkeys(filter(None, [*map(_job_finished_at, walk.path), *at_steps])))


def fault_found_at(walk: Walk) -> Visit | None:
    """The decision that led to the last repair: a suggestion for the technician to confirm."""
    decision = found = None
    for visit in walk.path:
        if _could_find_a_fault(visit):
            decision = visit
        if repair_at(visit) or _job_finished_at(visit):
            found = decision
    return found


def _could_find_a_fault(visit: Visit) -> bool:
    step = visit.placed.step
    if visit.branch is None or len({branch.label for branch in step.branches}) < 2:
        return False
    # "Replace the belt. Does it still overheat?" checks its repair; the fault was found before it.
    is_repair_work = visit.frame.document.kind == "job" or _opens_with_a_repair(step)
    return visit.branch.is_repair or not is_repair_work
