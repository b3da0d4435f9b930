"""Faults among one step's answers: missing, repeated, contradictory, or with limits that do not meet."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations, pairwise

from procedures.core.format.document import Branch, Document, NotInManual, PlacedStep
from procedures.core.format.findings import Finding
from procedures.core.measures.limits import HIGHER, LOWER, Interval, Limit, read_limit
from procedures.core.wording import calls_faulty_car_fixed

MOST_LIMITS_COMPARED = 30

_ASKS_YES_OR_NO = re.compile(r"(?:is|are|was|were|does|do|did|has|have|can|will)\b", re.I)
# "Is it high or low?" offers a choice, and "Is it 5 V or more?" does not.
_OFFERS_A_CHOICE = re.compile(rf"\bor (?!(?:{LOWER}|{HIGHER}|equal)\b(?! (?:than )?\d))", re.I)
_SAYS_YES_OR_NO = re.compile(r"(?:yes|no|ok|ng)\b(?! \w+ than)", re.I)


def check(document: Document) -> Iterator[Finding]:
    for placed in document.steps.values():
        faults = (_missing, _repeated, _contradictory, _unfitting, _limits)
        for kind, message in (fault for find in faults for fault in find(placed)):
            yield Finding(kind, f"{placed.name}: {message}", placed.key, placed.step.line)


def _named(branch: Branch) -> str:
    return f'"{branch.label or "Next"}"' + (f" ({branch.when})" if branch.when else "")


def _missing(placed: PlacedStep) -> Iterator[tuple[str, str]]:
    if gaps := [branch for branch in placed.step.branches if isinstance(branch.target, NotInManual)]:
        yield "missing-answer", f"the manual gives no next step for {' or '.join(map(_named, gaps))}."


def _repeated(placed: PlacedStep) -> Iterator[tuple[str, str]]:
    seen: set[str] = set()
    for name in map(_named, placed.step.branches):
        if name.casefold() in seen:
            yield "duplicate-answer", f"the answer {name} is given twice."
        seen.add(name.casefold())


def _contradictory(placed: PlacedStep) -> Iterator[tuple[str, str]]:
    for branch in placed.step.branches:
        if calls_faulty_car_fixed(placed.step, branch):
            yield "contradiction", f"{_named(branch)} means that the fault is still there, yet it ends as fixed."


def _unfitting(placed: PlacedStep) -> Iterator[tuple[str, str]]:
    """As when a question is rewritten and its answers are not."""
    question = placed.step.question
    if not _ASKS_YES_OR_NO.match(question) or _OFFERS_A_CHOICE.search(question):
        return
    for branch in placed.step.branches:
        if not _SAYS_YES_OR_NO.match(branch.label) and read_limit(branch.label):
            yield "answer-mismatch", f"the question asks for Yes or No, but {_named(branch)} is a limit."
            return


def _limits(placed: PlacedStep) -> Iterator[tuple[str, str]]:
    branches = placed.step.branches
    if not 1 < len(branches) <= MOST_LIMITS_COMPARED:
        return
    limited = [(branch, limit) for branch in branches if (limit := read_limit(branch.label))]
    if len({(limit.unit.dimension, limit.is_difference) for _, limit in limited}) != 1:
        return
    for (first, first_limit), (second, second_limit) in combinations(limited, 2):
        shared = (_overlap(one, other) for one in first_limit.intervals for other in second_limit.intervals)
        # Equal limits belong to answers that differ in some other way, such as the car's variant.
        if first.when == second.when and first_limit.intervals != second_limit.intervals and any(shared):
            yield "range-overlap", f"some readings fit both {_named(first)} and {_named(second)}."
    if len(limited) == len(branches):
        yield from _gaps([limit for _, limit in limited])


def _overlap(one: Interval, other: Interval) -> bool:
    low, high = max(one.low, other.low), min(one.high, other.high)
    return low < high or (low == high and low in one and low in other)


def _gaps(limits: list[Limit]) -> Iterator[tuple[str, str]]:
    def shown(value: Decimal) -> str:
        return f"{limits[0].unit.from_base(value, difference=limits[0].is_difference).normalize():f}"

    symbol, resolution = limits[0].unit.symbol, min(limit.resolution for limit in limits)
    edges = sorted({end for limit in limits for part in limit.intervals for end in (part.low, part.high)})
    edges = [edge for edge in edges if edge.is_finite()]
    covered = {edge: any(edge in limit for limit in limits) for edge in edges}
    holes = [(low, high) for low, high in pairwise(edges) if not any((low + high) / 2 in limit for limit in limits)]
    for low, high in holes:
        # "Up to 120" and "121 or more" meet, at the precision that the manual prints.
        if high - low > resolution or not (covered[low] and covered[high]):
            yield "range-gap", f"no answer covers a reading between {shown(low)} and {shown(high)} {symbol}."
    for edge in edges:
        if not covered[edge] and not any(edge in hole for hole in holes):
            yield "limit-edge", f"no answer covers a reading of exactly {shown(edge)} {symbol}."
