"""What a run adds up to: the repairs it called for, and what it left undone."""

import re
from collections.abc import Iterator

from procedures.core import moves
from procedures.core.frames import Frame, torque_passes
from procedures.core.plain import opening_sentence
from procedures.core.references import without_brackets
from procedures.core.walk import Visit, Walk
from procedures.core.wording import orders_a_repair

_FOUND_AND_MENDED = re.compile(r"\b(?:find|found)\b.*\b(?:correct|fix|repair|mend)", re.I)


def repair_at(visit: Visit) -> str:
    """In the manual's words. A job's own steps are not repairs: the job is."""
    branch, step = visit.branch, visit.placed.step
    if branch is None:
        return ""
    if branch.is_repair:
        return without_brackets(branch.action)
    if visit.frame.document.kind == "job":
        return ""
    if branch.label.casefold() == "yes" and _FOUND_AND_MENDED.search(step.question):
        return (
            opening_sentence(step)
            if orders_a_repair(opening_sentence(step))
            else f"Fault mended at: {opening_sentence(step)}"
        )
    return opening_sentence(step) if orders_a_repair(opening_sentence(step)) else ""


def repairs(walk: Walk) -> list[str]:
    is_finished_job = walk.document.kind == "job" and any(
        v.branch and v.after[0].status == "finished" for v in walk.path
    )
    called_for = [walk.document.title if is_finished_job else "", *map(repair_at, walk.path)]
    return list(dict.fromkeys(filter(None, called_for)))


def fault_found_at(walk: Walk) -> Visit | None:
    """The decision that led to the last repair: a suggestion for the technician to confirm."""
    decision = found = None
    for visit in walk.path:
        decides = visit.branch is not None and len(visit.placed.step.branches) > 1
        # "Replace the belt. Does it still overheat?" checks its repair; the fault was found before it.
        if decides and not orders_a_repair(opening_sentence(visit.placed.step)):
            decision = visit
        if repair_at(visit):
            found = decision
    return found


def left_undone(walk: Walk) -> list[str]:
    """Skipped steps, a job's steps that were never reached, and torques that nobody signed off."""
    done = {_place(visit.frame) for visit in walk.path if visit.branch or _is_not_applicable(visit.move)}
    undone: dict[str, None] = {}
    for visit in walk.path:
        if visit.branch:
            undone |= dict.fromkeys(_unsigned(visit.frame))
        elif isinstance(visit.move, moves.Skip) and _place(visit.frame) not in done:
            undone |= dict.fromkeys([f"{_named(visit.frame)}: skipped", *_unsigned(visit.frame)])
    for frame in _abandoned(walk):
        missed = [ahead for ahead in _straight_on(frame) if _place(ahead) not in done]
        if missed:
            others = f", and {len(missed) - 1} more after it" if len(missed) > 1 else ""
            undone[f"{_named(missed[0])}{others}: not done"] = None
        undone |= dict.fromkeys(line for ahead in missed for line in _unsigned(ahead))
    return list(undone)


def _is_not_applicable(move: moves.Move) -> bool:
    return isinstance(move, moves.Skip) and move.is_not_applicable


def _place(frame: Frame) -> tuple[str, str]:
    return frame.document.title, frame.placed.key


def _named(frame: Frame) -> str:
    return f"{frame.document.title}, {frame.placed.name[0].lower()}{frame.placed.name[1:]}"


def _unsigned(frame: Frame) -> Iterator[str]:
    for torque, printed in torque_passes(frame.placed)[frame.passes_signed :]:
        yield f"{_named(frame)}: {torque.fastener or 'torque'} at {printed} not signed off"


def _abandoned(walk: Walk) -> Iterator[Frame]:
    """Each place where the technician left a job's own order, or stands now."""
    frames = list(walk.stack)
    for visit in walk.path:
        if isinstance(visit.move, moves.End | moves.Conclude):
            frames += visit.before
        elif isinstance(visit.move, moves.Jump | moves.Leave) or (
            isinstance(visit.move, moves.Skip) and visit.move.step
        ):
            frames.append(visit.frame)
    return (frame for frame in frames if frame.status == "asking" and frame.document.kind == "job")


def _straight_on(frame: Frame) -> Iterator[Frame]:
    """This step and those that must follow it. Past a choice, nobody can say what was needed."""
    seen: set[str] = set()
    while frame.status == "asking" and frame.placed.key not in seen:
        seen.add(frame.placed.key)
        yield frame
        if len(frame.placed.step.branches) > 1:
            return
        frame = frame.following(frame.placed.step.branches[0], 0)
