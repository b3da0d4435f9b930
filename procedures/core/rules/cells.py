"""What one condition cell asks of a value: a limit, a number, some states or some trouble codes."""

import re
from dataclasses import dataclass
from decimal import Decimal

from procedures.core.codes import CODE, read_code_list
from procedures.core.format.document import slug
from procedures.core.measures.limits import HIGHER, LOWER
from procedures.core.measures.numbers import NUMBER
from procedures.core.measures.quantities import Quantity, agree, find_figures, find_quantities, unclear_figures
from procedures.core.measures.units import UNITS, Unit
from procedures.core.readings.stated import StatedLimit, stated_limit
from procedures.core.readings.typed import Reading

# Two limits, each with an "or" or an "and" of its own, and the word between them.
MOST_JOINTS = 5

_COMPARES = re.compile(
    rf"(?:[<>≤≥=]|\b(?:than|then|least|most|above|below|over|under|between|up to|about)) ?[-−]?{NUMBER}"
    r"|\d(?: ?\S+)? or (?:more|less|greater|higher|lower|above|below)\b"
    rf"|^[-−]?{NUMBER} ?(?:[-–~]|to) ?{NUMBER}(?: \S+)?$",
    re.I,
)
_JOINT = re.compile(r",? (and|but|or) (?![^()]*\))", re.I)
_LAST_FIGURE = re.compile(r"(?P<head>.*\d)(?: ?(?!or\b|and\b)(?P<unit>[^\W\d_][^\s()]*))?(?P<tail>(?: or [a-z]+)?)")
_CODES = re.compile(rf"(?:[^:]*: )?(?P<codes>{CODE}\b.*)")
_PLAIN_NUMBER = re.compile(r"-?\d{1,9}(?:\.\d{1,6})?")
_ALTERNATIVES = re.compile(r",? or |, ")
_WORDS_OF_A_LIMIT = re.compile(
    rf"not?|{LOWER}|{HIGHER}|than|or|and|equal|to|at|least|most|up|between|from|outside|exceeds|reaches|[<>=≤≥]+",
    re.I,
)

Value = Reading | str


class BadCell(ValueError):
    """The message says how to write the cell."""


@dataclass(frozen=True)
class Anything:
    """`is_other` is "Any other": whatever no other cell of the column names."""

    is_other: bool = False


@dataclass(frozen=True)
class States:
    """Any of these, or with `is_negated`, none of them."""

    names: tuple[str, ...]
    is_negated: bool = False

    def holds(self, value: Value) -> bool:
        return (state_key(str(value)) in map(state_key, self.names)) != self.is_negated


@dataclass(frozen=True)
class Codes:
    codes: frozenset[str]

    def holds(self, value: Value) -> bool:
        return value in self.codes


@dataclass(frozen=True)
class Exactly:
    """One value, and the conversions printed after it."""

    spellings: tuple[Quantity, ...]
    is_difference: bool

    def holds(self, reading: Reading) -> bool:
        printed = next((figure for figure in self.spellings if figure.unit == reading.unit), self.spellings[0])
        return reading.in_base(difference=self.is_difference) == printed.in_base(difference=self.is_difference)[0]


@dataclass(frozen=True)
class Figures:
    """`units` are those printed, the main one first. A unit that we cannot convert, such as g/s, is `own_unit`."""

    tests: tuple[StatedLimit | Exactly, ...]
    units: tuple[Unit, ...]
    needs_all: bool = True
    own_unit: str = ""

    def holds(self, value: Value) -> bool:
        assert isinstance(value, Reading)
        reading = value if self.units else Reading(value.value, _STAND_IN)
        return (all if self.needs_all else any)(test.holds(reading) for test in self.tests)


Cell = Anything | States | Codes | Figures

# Limits are read only beside a known unit, so a value without one borrows a unit that converts to nothing else.
_STAND_IN = UNITS["%"]


def state_key(name: str) -> str:
    """Case and spacing do not matter, but B+ is not B-."""
    return "".join(name.casefold().split())


def read_cell(text: str, *, difference: bool = False) -> Cell:
    if not text.strip("-–— "):
        raise BadCell('is empty. Write "Any" if it does not matter')
    if slug(text) in ("any", "any-other"):
        return Anything(is_other=slug(text) != "any")
    if quoted := re.fullmatch(r'["“]([^"“”]+)["”]', text):
        return States((quoted[1],))
    if listed := _CODES.fullmatch(text):
        try:
            return Codes(frozenset(read_code_list(re.sub(r",? (?:or|and) ", ", ", listed["codes"]))))
        except ValueError as entry:
            raise BadCell(f'lists "{entry}", which is not a trouble code') from entry
    if find_figures(text) or _COMPARES.search(text):
        return _figures(text, difference)
    negated = re.fullmatch(r"not (.+)", text, re.I)
    names = _ALTERNATIVES.split(negated[1] if negated else text)
    return States(tuple(name[0].upper() + name[1:] for name in names if name), is_negated=bool(negated))


def as_figures(cell: Cell) -> Cell:
    """A bare 3 is a state, until the cell below it says "More than 3"."""
    if not isinstance(cell, States) or cell.is_negated or not all(map(_PLAIN_NUMBER.fullmatch, cell.names)):
        return cell
    figures = (Quantity(Decimal(name), Decimal(name), _STAND_IN, name) for name in cell.names)
    return Figures(tuple(Exactly((figure,), is_difference=False) for figure in figures), (), needs_all=False)


def _figures(text: str, difference: bool) -> Figures:
    """One limit, or two joined by "and" or "or"."""
    if whole := _one_test(text, difference):
        return whole
    joints = list(_JOINT.finditer(text))
    for joint in joints if len(joints) <= MOST_JOINTS else ():
        first, second = _one_test(text[: joint.start()], difference), _one_test(text[joint.end() :], difference)
        if first and second and kind_of(first) == kind_of(second):
            return Figures(first.tests + second.tests, first.units, joint[1].casefold() != "or", first.own_unit)
    raise BadCell('is not a limit. Write it like "Less than 83°C", "93°C or more" or "3 - 4 V", or put it in quotes')


def _one_test(text: str, difference: bool) -> Figures | None:
    if unclear_figures(text):
        return None
    quantities, own_unit = find_quantities(text), ""
    units = tuple(dict.fromkeys(quantity.unit for quantity in quantities))
    if not quantities and (last := _LAST_FIGURE.fullmatch(text)):
        text, own_unit = f"{last['head']} {_STAND_IN.symbol}{last['tail']}", last["unit"] or ""
        quantities = find_quantities(text)
    if not quantities or any(unit.dimension != units[0].dimension for unit in units):
        return None
    main = quantities[0]
    words = text[: main.start] + re.sub(r"^ ?\([^()]*\)", "", text[main.end :])
    if not words.strip() and main.low == main.high:
        sound = tuple(quantity for quantity in quantities if agree(main, quantity, difference=difference))
        return Figures((Exactly(sound, difference),), units, own_unit=own_unit)
    # A word that the limit does not account for would be dropped in silence.
    stated = stated_limit(text, difference=difference) if _is_all_limit(words) else None
    return Figures((stated,), units, own_unit=own_unit) if stated else None


def _is_all_limit(words: str) -> bool:
    return all(_WORDS_OF_A_LIMIT.fullmatch(word) for word in words.split())


def kind_of(cell: Cell) -> str:
    """Cells of one column must all be of one kind, which an editor's message names."""
    match cell:
        case Figures(units=units, own_unit=own_unit):
            return units[0].dimension if units else f"a number in {own_unit}" if own_unit else "a number with no unit"
        case Codes():
            return "trouble codes"
    return "words"
