"""The values that an answer such as "Less than 2 Ω" or "If not between 3 - 4 V" covers."""

import re
from dataclasses import dataclass
from decimal import Decimal

from procedures.core.measures.quantities import Quantity, find_quantities, unclear_figures
from procedures.core.measures.units import UNITS, Unit
from procedures.core.wording import is_difference

INFINITY = Decimal("Infinity")
LONGEST_LIMIT = 400

LOWER = r"less|lower|fewer|smaller|colder|cooler|shorter|below|under"
HIGHER = r"greater|more|higher|larger|warmer|hotter|longer|above|over"
_FILLER = r"(?: (?:the|about|approximately|approx\.?))? ?$"
_AT_MOST = re.compile(
    rf"(?:at most|up to|(?:{LOWER}) than or equal to|equal to or (?:{LOWER}) than|at or below|≤|<=){_FILLER}"
)
_AT_LEAST = re.compile(
    rf"(?:at least|(?:{HIGHER}) than or equal to|equal to or (?:{HIGHER}) than|at or above|reaches|≥|>=){_FILLER}"
)
_BELOW = re.compile(rf"(?:\b(?:{LOWER})(?: than)?|<){_FILLER}")
_ABOVE = re.compile(rf"(?:\b(?:{HIGHER})(?: than)?|exceeds?|>){_FILLER}")
_ASIDE = r"(?: ?\([^()]{0,60}\))?"
_OR_LESS = re.compile(rf"{_ASIDE} ?(?:(?:or|and) (?:{LOWER})\b|max\b|maximum)")
_OR_MORE = re.compile(rf"{_ASIDE} ?(?:(?:or|and) (?:{HIGHER})\b|min\b|minimum)")
_NEGATION = re.compile(r"(?:\b(?:not|outside)\b|n't\b)[^,]*$|\bno \w+ than $")
_INFINITE = re.compile(r"\binfinite\b|∞")


@dataclass(frozen=True)
class Interval:
    low: Decimal
    high: Decimal
    includes_low: bool = True
    includes_high: bool = True

    def __contains__(self, value: Decimal) -> bool:
        return (self.low < value or (self.includes_low and self.low == value)) and (
            value < self.high or (self.includes_high and value == self.high)
        )


@dataclass(frozen=True)
class Limit:
    """Intervals in the base unit of `unit`, which is the one the manual printed."""

    intervals: tuple[Interval, ...]
    unit: Unit
    resolution: Decimal
    is_difference: bool = False

    def __contains__(self, value: Decimal) -> bool:
        return any(value in interval for interval in self.intervals)


def read_limit(label: str, *, difference: bool = False) -> Limit | None:
    """None unless the words state exactly one limit: two values or a bare "12 V" are for a person to judge.

    `difference` says that a temperature is a change or a spread, even if these words do not.
    """
    label = " ".join(label.split())
    if len(label) > LONGEST_LIMIT or unclear_figures(label):
        return None
    quantities = find_quantities(label)
    if infinite := _INFINITE.search(label.lower()):
        quantity = Quantity(INFINITY, INFINITY, UNITS["Ω"], infinite[0], *infinite.span())
        return None if quantities else _limit(label, quantity, Decimal(0))
    stated = [q for q in quantities if q is quantities[0] or not _in_brackets(label, q)]
    return _limit(label, stated[0], stated[0].resolution, difference) if len(stated) == 1 else None


def _in_brackets(label: str, quantity: Quantity) -> bool:
    before = label[: quantity.start]
    return before.count("(") > before.count(")")


def _limit(label: str, quantity: Quantity, resolution: Decimal, difference: bool = False) -> Limit | None:
    before, after = label[: quantity.start].lower(), label[quantity.end :].lower()
    end = quantity.end + (len(aside[0]) if (aside := re.match(_ASIDE, after)) else 0)
    is_change = quantity.unit.dimension == "temperature" and (difference or is_difference(label, quantity, end))
    interval = _interval(before, after, *quantity.in_base(difference=is_change))
    if interval is None:
        return None
    intervals = _outside(interval) if _NEGATION.search(before) else (interval,)
    return Limit(intervals, quantity.unit, resolution, is_change)


def _interval(before: str, after: str, low: Decimal, high: Decimal) -> Interval | None:
    if _AT_MOST.search(before) or _OR_LESS.match(after):
        return Interval(-INFINITY, high)
    if _AT_LEAST.search(before) or _OR_MORE.match(after):
        return Interval(low, INFINITY)
    if _BELOW.search(before):
        return Interval(-INFINITY, low, includes_high=False)
    if _ABOVE.search(before):
        return Interval(high, INFINITY, includes_low=False)
    return Interval(low, high) if low < high or low == INFINITY else None


def _outside(interval: Interval) -> tuple[Interval, ...]:
    below = Interval(-INFINITY, interval.low, includes_high=not interval.includes_low)
    above = Interval(interval.high, INFINITY, includes_low=not interval.includes_high)
    return tuple(side for side in (below, above) if side.low < side.high)
