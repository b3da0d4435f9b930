"""A printed figure in the reader's units. A conversion is only ever shown beside what was printed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from procedures.core.quantities import Quantity, agree, find_quantities
from procedures.core.units import UNITS, Unit
from procedures.core.wording import speaks_of_difference

METRIC, US = "metric", "us"
# Below this, a foot-pound wrench is at the bottom of its scale.
INCH_POUNDS_BELOW = Decimal(14)
SPELLED_OUT = {"lb-in": "inch-pounds", "lb-ft": "foot-pounds"}

# For each dimension, the units that a reader of the system is at home with. Conversions use the first.
_HOME_UNITS = {
    METRIC: {
        "torque": ["N·m"],
        "temperature": ["°C"],
        "pressure": ["kPa", "bar", "MPa", "mmHg"],
        "volume": ["L", "mL"],
        "speed": ["km/h"],
        "length": ["mm", "cm"],
    },
    US: {
        "torque": ["lb-ft", "lb-in"],
        "temperature": ["°F"],
        "pressure": ["psi", "inHg"],
        "volume": ["US qt", "US gal"],
        "speed": ["mph"],
        "length": ["in"],
    },
}
_BETWEEN_SPELLINGS = re.compile(r"\.? ?[({\[,;/] ?")
_SENTENCE_END = re.compile(r"[.?!] (?=[A-Z])|\n")


@dataclass(frozen=True)
class Shown:
    figure: str
    unit: Unit
    is_converted: bool


def _spellings(text: str) -> Iterator[list[Quantity]]:
    """Each figure together with the conversions printed after it."""
    group: list[Quantity] = []
    for quantity in find_quantities(text):
        same = group and quantity.unit.dimension == group[0].unit.dimension and quantity.unit != group[0].unit
        if group and not (same and _BETWEEN_SPELLINGS.fullmatch(text[group[-1].end : quantity.start])):
            yield group
            group = []
        group.append(quantity)
    if group:
        yield group


def _figure(low: Decimal, high: Decimal) -> str:
    return f"{low:f}" if low == high else f"{low:f} to {high:f}"


def _rounded(value: Decimal, unit: Unit) -> Decimal:
    places = 0 if unit.dimension in ("temperature", "speed") else min(max(2 - value.adjusted(), 0), 4)
    return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP).normalize() + 0


def _in_system(group: list[Quantity], system: str, *, difference: bool = False) -> Shown | None:
    home = _HOME_UNITS[system].get(group[0].unit.dimension)
    if not home:
        return None
    if printed := next((quantity for quantity in group if quantity.unit.symbol in home), None):
        return Shown(_figure(printed.low, printed.high), printed.unit, is_converted=False)
    ends = group[0].in_base(difference=difference)
    unit = UNITS["lb-in" if "lb-in" in home and ends[1] < INCH_POUNDS_BELOW else home[0]]
    low, high = (_rounded(unit.from_base(end, difference=difference), unit) for end in ends)
    return Shown(_figure(low, high), unit, is_converted=True)


def conversions_in(text: str, system: str) -> Iterator[tuple[int, Shown]]:
    """Where to add which conversion, for figures that the text does not already give in this system."""
    previous_end = 0
    for group in _spellings(text):
        first = group[0]
        words_before = _SENTENCE_END.split(text[previous_end : first.start])[-1]
        previous_end = group[-1].end
        previous_end += len(group) > 1 and text[previous_end : previous_end + 1] in (")", "]", "}")
        # A 10 mm socket is a size, and no inch socket fits it. Clearances have decimals.
        if first.unit.dimension == "length" and "." not in first.printed:
            continue
        is_difference = first.unit.dimension == "temperature" and speaks_of_difference(words_before)
        shown = _in_system(group, system, difference=is_difference)
        if shown and shown.is_converted:
            yield previous_end, shown


def torque_in(printed: str, system: str) -> Shown | None:
    """None unless the pass is one torque and nothing else, and its printed units agree with each other."""
    groups = list(_spellings(printed))
    if len(groups) != 1 or groups[0][0].unit.dimension != "torque":
        return None
    (group,) = groups
    if re.search(r"\w", printed[: group[0].start] + printed[group[-1].end :]):
        return None
    return _in_system(group, system) if all(agree(group[0], other) for other in group) else None
