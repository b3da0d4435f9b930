"""Figures with units, as manuals print them: 25 N.m, 7.8 - 11.8 N·m, 35 ± 6 Nm, -39 to +120°C."""

import re
from dataclasses import dataclass
from decimal import Decimal

from procedures.core.units import UNIT_PATTERN, Unit, read_unit

# Makers round their conversions, and often round them again to a tidy number.
TOLERANCE = Decimal("0.04")

_DIGITS = (
    r"(?:\d{1,3}[- ]\d/\d{1,2}|\d/\d{1,2}|[1-9]\d{0,2}(?:,\d{3}){1,3}(?:\.\d{1,6})?|\d{1,9}(?:[.,]\d{1,6})?|\.\d{1,6})"
)
_SIGNED = rf"(?:[-−–]|\+ ?)?{_DIGITS}"
_JOINED = rf" ?(?P<joint>±|\+/?[-−]|[-–—−~]|to\b|and\b) ?(?P<second>{_SIGNED})"
_QUANTITY = re.compile(
    # A figure is never the tail of a word or of a longer number, and the dash in "bolt-25 Nm" is no minus.
    rf"(?=[-−–+.\d])(?:(?<![\w.,/])|(?<=[a-z)][.,])(?=\d))(?P<first>{_SIGNED})"
    rf"(?:{_JOINED})?? ?(?P<unit>{UNIT_PATTERN})"
)
_CONTINUATION = re.compile(rf"{_JOINED} ?(?P<unit>{UNIT_PATTERN})")
# "And" joins a range after "between", and in the bracketed conversion that follows one.
_BETWEEN = re.compile(r"(?:between |\()$", re.I)


@dataclass(frozen=True)
class Quantity:
    """One value (`low == high`) or a range, in the printed unit. `start` and `end` locate it in its text."""

    low: Decimal
    high: Decimal
    unit: Unit
    printed: str
    start: int = 0
    end: int = 0

    def in_base(self, *, difference: bool = False) -> tuple[Decimal, Decimal]:
        low, high = (self.unit.to_base(value, difference=difference) for value in (self.low, self.high))
        return low, high

    @property
    def resolution(self) -> Decimal:
        """One of the last printed digit, in the base unit."""
        exponent = min(int(value.as_tuple().exponent) for value in (self.low, self.high))
        return self.unit.to_base(Decimal(1).scaleb(exponent), difference=True)


def agree(one: Quantity, other: Quantity, *, difference: bool = False) -> bool:
    """Whether one is a fair conversion of the other."""
    rounding = one.resolution / 2 + other.resolution
    share = 0 if one.unit.dimension == "temperature" else TOLERANCE
    ends = zip(one.in_base(difference=difference), other.in_base(difference=difference), strict=True)
    return all(abs(first - second) <= max(rounding, share * abs(first)) for first, second in ends)


def read_number(printed: str) -> Decimal:
    digits = printed.lstrip("-−–+ ")
    if fraction := re.fullmatch(r"(?:(\d+)[- ])?(\d+)/(\d+)", digits):
        value = Decimal(fraction[1] or 0) + round(Decimal(fraction[2]) / max(Decimal(fraction[3]), Decimal(1)), 2)
    elif re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits):
        value = Decimal(digits.replace(",", ""))
    else:
        value = Decimal(digits.replace(",", "."))
    return -value if printed[0] in "-−–" else value


def find_quantities(text: str) -> list[Quantity]:
    found = []
    position = 0
    while match := _QUANTITY.search(text, position):
        quantity = _quantity(text, match)
        if quantity:
            found.append(quantity)
        # A tolerance is no figure by itself, as the second half of a misfit range may be.
        position = quantity.end if quantity else match.end(0 if _is_tolerance(match) else "first")
    return found


def _is_tolerance(match: re.Match[str]) -> bool:
    return (match["joint"] or "").startswith(("±", "+"))


def _quantity(text: str, match: re.Match[str]) -> Quantity | None:
    unit = read_unit(match["unit"])
    start = match.start()
    first = read_number(match["first"])
    if unit is None:
        return None
    if unit.dimension == "torque":
        first = abs(first)
    if match["second"]:
        # "Tighten bolts 1 and 2 to 25 Nm" holds no range, so a misfit here leaves the second figure to stand alone.
        span = _span(text, start, first, match, unit)
        return Quantity(*span, unit, match[0], start, match.end()) if span else None
    more = _CONTINUATION.match(text, match.end())
    if more and read_unit(more["unit"]) == unit and (span := _span(text, start, first, more, unit, both_named=True)):
        return Quantity(*span, unit, text[start : more.end()], start, more.end())
    return Quantity(first, first, unit, match[0], start, match.end())


def _span(
    text: str, start: int, first: Decimal, match: re.Match[str], unit: Unit, *, both_named: bool = False
) -> tuple[Decimal, Decimal] | None:
    joint, second = match["joint"], read_number(match["second"])
    if _is_tolerance(match):
        # "3 ± 6 Nm" has lost a digit.
        is_misprint = unit.dimension == "torque" and abs(second) > first
        return None if is_misprint else (first - abs(second), first + abs(second))
    if joint == "and" and not _BETWEEN.search(text[max(start - 10, 0) : start]):
        return None
    # "Bolts 20 - 25 Nm" is a range, but no fastener's torque varies threefold as in "Bolt 2 - 25 Nm".
    numbers_a_fastener = (joint == "to" or first * 3 < second) and not both_named and _names_an_item(text, start)
    if unit.dimension == "torque" and (first > second or numbers_a_fastener):
        return None
    return min(first, second), max(first, second)


def _names_an_item(text: str, start: int) -> bool:
    """In "tighten bolt 2 to 25 Nm" the 2 is the bolt's number, not the low end of a range."""
    before = text[max(start - 30, 0) : start]
    return bool(re.search(r"(?:\b(?:bolts?|nuts?|screws?|steps?|pass|stage|no\.|and|through)|#|\d,) ?$", before, re.I))
