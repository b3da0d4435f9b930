"""Faults in how steps join: repeats, missing and unreachable steps, and loops with no way out."""

from collections.abc import Iterable, Iterator

from procedures.core.engine.facts import Facts, applies, variants
from procedures.core.format.document import Branch, Document, PlacedStep, ToStep, step_key
from procedures.core.format.findings import Finding

_END = ""


def check(document: Document) -> Iterator[Finding]:
    yield from _repeated_steps(document)
    yield from _missing_steps(document)
    # A section can be called on its own, so the first step of each is a way in.
    starts = [step_key(section.title, section.steps[0].number) for section in document.sections if section.steps]
    reached: set[str] = set()
    trapped: set[str] = set()
    ways = {key: _ways_on(document, placed) for key, placed in document.steps.items()}
    for facts in variants(document):
        edges = list(_edges(ways, facts))
        reached_here = _spread(starts, edges)
        reached |= reached_here
        trapped |= reached_here - _spread([_END], [(target, origin) for origin, target in edges])
    for key, placed in document.steps.items():
        if key not in reached:
            yield Finding("unreachable-step", f"{placed.name}: no answer leads here.", key, placed.step.line)
    if first := next((placed for key, placed in document.steps.items() if key in trapped), None):
        message = f"{first.name}: from here the steps go round in a loop, and no answer leads to an end."
        yield Finding("no-end", message, first.key, first.step.line)


def _repeated_steps(document: Document) -> Iterator[Finding]:
    seen: set[str] = set()
    for placed in document.placed_steps():
        if placed.key in seen:
            message = f"{placed.name} appears twice. Give one of them another number."
            yield Finding("duplicate-step", message, placed.key, placed.step.line)
        seen.add(placed.key)


def _missing_steps(document: Document) -> Iterator[Finding]:
    for placed in document.steps.values():
        for branch in placed.step.branches:
            if isinstance(branch.target, ToStep) and not document.resolve(placed, branch.target):
                answer = f'"{branch.label}"' if branch.label else "it"
                message = f"{placed.name}: {answer} leads to step {branch.target.number}, which is not here."
                yield Finding("missing-step", message, placed.key, branch.line or placed.step.line)


def _ways_on(document: Document, placed: PlacedStep) -> list[tuple[Branch, str]]:
    """A gap counts as an end: it has its own finding, and the technician can leave from there."""
    reached = ((branch, document.step_reached(placed, branch)) for branch in placed.step.branches)
    return [(branch, following.key if following else _END) for branch, following in reached]


def _edges(ways: dict[str, list[tuple[Branch, str]]], facts: Facts) -> Iterator[tuple[str, str]]:
    for key, onward in ways.items():
        for target in [target for branch, target in onward if applies(branch, facts)] or [_END]:
            yield key, target


def _spread(starts: Iterable[str], edges: Iterable[tuple[str, str]]) -> set[str]:
    onward: dict[str, list[str]] = {}
    for origin, target in edges:
        onward.setdefault(origin, []).append(target)
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        fresh = set(onward.get(waiting.pop(), ())) - reached
        reached |= fresh
        waiting += fresh
    return reached
