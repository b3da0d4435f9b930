"""A reading as a technician types it: 1,8 or 400 mΩ or OL."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from procedures.core.measures.limits import INFINITY
from procedures.core.measures.numbers import EITHER_MARK, VULGAR_FRACTIONS, read_number
from procedures.core.measures.units import UNITS, Unit, read_unit

LONGEST_READING = 60
ABSOLUTE_ZERO = Decimal("-273.15")

# Only with all three parts: 2:15 could be hours or minutes.
CLOCK = re.compile(r"([0-9]{1,3}):([0-5][0-9]):([0-5][0-9])")
_DIGIT = f"[0-9{VULGAR_FRACTIONS}]"
_FIGURE = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<digits>[.,]?{_DIGIT}(?:{_DIGIT}|[.,]|[ '’/⁄](?={_DIGIT})|-(?=[0-9]+/))*) ?(?P<unit>.*)"
)
_OPEN_CIRCUIT = re.compile(r"(?:[o0]\.?l\.?|open(?: circuit)?|inf(?:inite|inity)?|∞)(?: ?[km]?(?:Ω|ohms?))?", re.I)
_UNKNOWN_UNIT = re.compile(r"[^\W\d_][\w/·²³ ]{0,11}")
# What people type for short, once the kind of reading is known.
_SHORTHAND = {
    "resistance": {"k": "kΩ", "meg": "MΩ"},
    "temperature": {"c": "°C", "f": "°F"},
    "voltage": {"m": "mV", "vdc": "V", "v dc": "V"},
    "current": {"a": "A", "ma": "mA"},
    "volume": {"l": "L"},
    "length": {'"': "in"},
    "time": {"s": "s", "h": "h"},
}


class BadReading(ValueError):
    """The message names the cause, for the technician."""


@dataclass(frozen=True)
class Reading:
    """`unit` is None where neither the technician nor the manual names one that we know."""

    value: Decimal
    unit: Unit | None
    unit_as_typed: str = ""

    def in_base(self, *, difference: bool = False) -> Decimal:
        return self.unit.to_base(self.value, difference=difference) if self.unit else self.value

    def said(self, decimal_mark: str, beside: Unit | None = None, *, difference: bool = False) -> str:
        if self.value.is_infinite():
            return "OL (infinite resistance)"
        said = f"{_written(self.value, decimal_mark)} {self.unit.symbol if self.unit else self.unit_as_typed}".strip()
        if not (beside and self.unit) or beside == self.unit:
            return said
        converted = beside.from_base(self.in_base(difference=difference), difference=difference)
        rounded = Decimal(f"{converted:.{max(4, converted.adjusted() + 1)}g}").normalize()
        return f"{said} ({_written(rounded, decimal_mark)} {beside.symbol})"


def _written(value: Decimal, decimal_mark: str) -> str:
    # A third never ends.
    written = f"{value.copy_abs():f}" if len(value.as_tuple().digits) < 20 else f"{value.copy_abs():.4f}"
    # Said back as "1.800", a value would be as doubtful as it was when typed.
    if EITHER_MARK.fullmatch(written):
        written = written.rstrip("0").rstrip(".")
    return ("-" if value < 0 else "") + written.replace(".", decimal_mark)


def read_typed(typed: str, usual: Unit | None, decimal_mark: str = ".", *, difference: bool = False) -> Reading:
    """A bare number is in the `usual` unit, and any other unit must measure the same thing."""
    if len(typed) > LONGEST_READING:
        raise BadReading(f"A reading is at most {LONGEST_READING} characters.")
    text = _tidied(typed)
    if not text:
        raise BadReading("Nothing was typed. Type the reading.")
    if _OPEN_CIRCUIT.fullmatch(text) and not (usual and usual.dimension == "volume" and text[0] == "0"):
        if usual and usual.dimension != "resistance":
            raise BadReading(f'"{text}" is an open circuit or a meter out of range, but {_wanted(usual)}.')
        return Reading(INFINITY, UNITS["Ω"])
    if usual and usual.dimension == "time" and (clock := CLOCK.fullmatch(text)):
        hours, minutes, seconds = map(Decimal, clock.groups())
        return Reading(3600 * hours + 60 * minutes + seconds, UNITS["s"], "s")
    figure = _FIGURE.fullmatch(text)
    value = read_number(figure["digits"], decimal_mark) if figure else None
    if figure is None or value is None:
        raise BadReading(f'"{text}" is not a number.')
    reading = Reading(-value if figure["sign"] == "-" else value, _unit(figure["unit"], usual, text), figure["unit"])
    _refuse_the_impossible(reading, difference)
    return reading


def _tidied(typed: str) -> str:
    # Folding would turn the º that keyboards offer for degrees into an o, and 10² into 102.
    text = re.sub("[−–—‐‑]", "-", re.sub("[º˚]", "°", typed))
    folded = (c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in text)
    return " ".join("".join(c for c in "".join(folded) if c.isprintable() or c.isspace()).split())


def _unit(spelling: str, usual: Unit | None, text: str) -> Unit | None:
    if not spelling:
        return usual
    if usual and (short := _shorthand(spelling, usual)):
        return short
    unit = read_unit(spelling) or read_unit(spelling.rstrip("."))
    if unit is None and not _UNKNOWN_UNIT.fullmatch(spelling):
        raise BadReading(f'"{text}" is not one number. Type a single reading.')
    if unit is None and usual:
        raise BadReading(f'"{spelling}" is not a known unit, and {_wanted(usual)}.')
    if unit and usual and unit.dimension != usual.dimension:
        raise BadReading(f'"{text}" measures {unit.dimension}, but {_wanted(usual)}.')
    return unit


def _shorthand(spelling: str, usual: Unit) -> Unit | None:
    if usual.dimension == "temperature" and read_unit(spelling) == UNITS["°"]:
        return usual
    if usual.dimension == "resistance" and spelling == "M":
        return UNITS["MΩ"]
    if usual.dimension == "resistance" and spelling == "m":
        raise BadReading('"m" could be milliohms or megohms. Type mΩ, MΩ or the word.')
    symbol = _SHORTHAND.get(usual.dimension, {}).get(spelling.casefold())
    return UNITS[symbol] if symbol else None


def _wanted(unit: Unit) -> str:
    return f"this needs {unit.dimension}, in {unit.in_a_sentence}"


def _refuse_the_impossible(reading: Reading, difference: bool) -> None:
    dimension = reading.unit.dimension if reading.unit else ""
    if dimension == "resistance" and reading.value < 0:
        raise BadReading("A resistance cannot be negative. Check that the circuit has no power, and measure again.")
    if dimension in ("time", "torque") and reading.value < 0:
        raise BadReading(f"A {dimension} cannot be negative.")
    if dimension == "temperature" and not difference and reading.in_base() < ABSOLUTE_ZERO:
        raise BadReading("That is colder than absolute zero.")
