"""What a run left undone: skipped steps, a job's steps that were never reached, and torques that nobody signed off."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from procedures.core.engine import moves
from procedures.core.engine.frames import Frame, torque_passes
from procedures.core.engine.walk import DEEPEST_CALL, Stack, Visit, Walk
from procedures.core.format.document import Call, Link

MOST_IMPLIED_STEPS = 5_000

# Where a call from this frame would begin, or None if the library cannot say.
OpenCall = Callable[[Frame, Link], Frame | None]
# A step after the steps that called it, since a job that is called twice must be done twice.
_Place = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class _Account:
    """What became of a step. Only its torques count if it is "implied": the run never had to answer it."""

    stack: Stack
    state: Literal["done", "not applicable", "skipped", "missed", "implied"]

    @property
    def frame(self) -> Frame:
        return self.stack[-1]

    @property
    def place(self) -> _Place:
        return _place(self.stack)


def _place(stack: Stack) -> _Place:
    here = ((stack[-1].document.title, stack[-1].placed.key),)
    return _place(stack[:-1]) + here if len(stack) > 1 else here


def left_undone(walk: Walk, open_call: OpenCall = lambda frame, link: None, later: Iterable[Walk] = ()) -> list[str]:
    """`later` are runs begun since on the same car, which answer for any step that they hold themselves."""
    accounts = _accounts(walk)
    _imply_calls(accounts, open_call)
    taken_up = {place[-1] for other in later for place, one in _accounts(other).items() if one.state != "implied"}
    owed = (one for place, one in accounts.items() if one.state != "not applicable" and place[-1] not in taken_up)
    lines = []
    for (state, *_), group in groupby(owed, lambda one: (one.state, one.place[:-1], one.frame.document.title)):
        frames = [one.frame for one in group]
        if state == "skipped":
            lines += [f"{_named(frame)}: skipped" for frame in frames]
        elif state == "missed":
            others = f", and {len(frames) - 1} more after it" if len(frames) > 1 else ""
            lines.append(f"{_named(frames[0])}{others}: not done")
        lines += [line for frame in frames for line in _unsigned(frame)]
    return list(dict.fromkeys(lines))


def steps_not_done(walk: Walk) -> list[Frame]:
    """Those that were skipped, left or are still to come, as far as the way is known."""
    return [one.frame for one in _accounts(walk).values() if one.state not in ("done", "not applicable")]


def _accounts(walk: Walk) -> dict[_Place, _Account]:
    """A step's last visit is the one that counts."""
    passed = {_place(visit.before): visit for visit in walk.path if visit.branch or isinstance(visit.move, moves.Skip)}
    accounts = {place: _account_of(visit) for place, visit in passed.items()}
    for *callers, left in _left_at(walk):
        is_job = left.document.kind == "job"
        for frame in _straight_on(left) if is_job else [left]:
            account = _Account((*callers, frame), "missed" if is_job else "implied")
            earlier = accounts.setdefault(account.place, account)
            if earlier.state == account.state and earlier.frame.passes_signed < frame.passes_signed:
                accounts[account.place] = account
    return accounts


def _account_of(visit: Visit) -> _Account:
    if isinstance(visit.move, moves.Skip):
        return _Account(visit.before, "not applicable" if visit.move.is_not_applicable else "skipped")
    return _Account(visit.before, "done")


def _left_at(walk: Walk) -> Iterator[Stack]:
    """Each place where the technician left the manual's order, or stands now."""
    stacks: list[Stack] = []
    for visit in (visit for visit in walk.path if not visit.branch):
        if isinstance(visit.move, moves.End | moves.Conclude):
            stacks += _innermost_first(visit.before)
        elif isinstance(visit.move, moves.Jump | moves.Leave | moves.Skip):
            stacks.append(visit.before)
    return (stack for stack in [*stacks, *_innermost_first(walk.stack)] if stack[-1].status == "asking")


def _innermost_first(stack: Stack) -> list[Stack]:
    return [stack[:depth] for depth in range(len(stack), 0, -1)]


def _imply_calls(accounts: dict[_Place, _Account], open_call: OpenCall) -> None:
    """Passing a step without going into the job that it calls does not sign off that job's torques."""
    waiting, most = list(accounts.values()), len(accounts) + MOST_IMPLIED_STEPS
    while waiting and len(accounts) < most:
        caller = waiting.pop(0)
        if caller.state == "not applicable" or len(caller.stack) > DEEPEST_CALL:
            continue
        calls = (block.link for block in caller.frame.placed.step.blocks if isinstance(block, Call))
        for opening in filter(None, (open_call(caller.frame, link) for link in calls)):
            for frame in _straight_on(opening):
                account = _Account((*caller.stack, frame), "implied")
                if account.place not in accounts and account.place[-1] not in caller.place:
                    accounts[account.place] = account
                    waiting.append(account)


def _straight_on(frame: Frame) -> Iterator[Frame]:
    """This step and those that must follow it. Past a choice, nobody can say what was needed."""
    seen: set[str] = set()
    while frame.status == "asking" and frame.placed.key not in seen:
        seen.add(frame.placed.key)
        yield frame
        if len(frame.placed.step.branches) != 1:
            return
        frame = frame.following(frame.placed.step.branches[0], 0)


def _named(frame: Frame) -> str:
    placed = frame.placed
    return f"{frame.document.title}, {placed.name if placed.section.title else f'step {placed.step.number}'}"


def _unsigned(frame: Frame) -> Iterator[str]:
    for torque, printed in torque_passes(frame.placed)[frame.passes_signed :]:
        yield f"{_named(frame)}: {torque.fastener or 'torque'} at {printed} not signed off"
