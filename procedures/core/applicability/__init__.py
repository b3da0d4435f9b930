"""Whether a manual applies to a car, by engine, gearbox and market. None always means that it cannot be told."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from procedures.core.applicability.drivetrain import same_engine, same_gearbox, splits_one_value
from procedures.core.applicability.markets import same_market
from procedures.core.format.document import slug

LONGEST_VALUE = 100
LONGEST_LIST = 200

# Each takes the manual's value, then the car's.
_COMPARISONS: dict[str, Callable[[str, str], bool | None]] = {
    "engine": same_engine,
    "gearbox": same_gearbox,
    "market": same_market,
}
FEATURES = tuple(_COMPARISONS)

_EXCEPT = re.compile(r"\b(?:all )?(?:except|excluding|not|but)\b(?: for\b)?", re.I)
# A comma between digits is a decimal mark, as in "3,6 L". A slash parts only sizes, since "A/T" is one word.
_SEPARATOR = re.compile(r";|(?<!\d),|,(?!\d)|(?<=\.\d),|(?:(?<=\.\d)|(?<=\.\dl)) ?/ ?(?=\d\.\d)|\b(?:or|and)\b|&", re.I)


@dataclass(frozen=True)
class Match:
    """`reasons` are whole sentences: why it does not apply, or what to fill in."""

    verdict: Literal["applies", "does-not-apply", "unknown"]
    reasons: tuple[str, ...] = ()

    @property
    def is_ruled_out(self) -> bool:
        return self.verdict == "does-not-apply"

    @property
    def explanation(self) -> str:
        return " ".join(self.reasons)


def match(manual: Mapping[str, str], car: Mapping[str, str], note: str = "") -> Match:
    """Both are by feature. The manual's are lists, such as "3.6L, 4.6L". Its `note` is shown, never interpreted."""
    if note and not any(manual.values()):
        return Match("unknown", (f"Check the car against the manual's note: “{note}”.",))
    fits = {feature: _fits(feature, listed, car[feature]) for feature, listed in manual.items() if listed}
    if against := [feature for feature, fit in fits.items() if fit is False]:
        return Match("does-not-apply", tuple(_reason(one, manual[one], car[one]) for one in against))
    if unsure := [feature for feature, fit in fits.items() if fit is None]:
        return Match("unknown", tuple(_question(one, manual[one], car[one]) for one in unsure))
    return Match("applies")


def read_list(listed: str) -> tuple[list[str], list[str]]:
    """The values that are wanted, and those after "except". Raises ValueError with what to type instead."""
    wanted, *excepted = (
        [value.strip() for value in _SEPARATOR.split(part) if slug(value)] for part in _EXCEPT.split(listed)
    )
    if len(excepted) > 1 or not all(excepted) or not (wanted or excepted):
        raise ValueError('List values with commas between them, and any to leave out after one "except".')
    if any(map(splits_one_value, (wanted, *excepted))):
        raise ValueError('Use commas only between different ones. Write "3.6L V6", not "3.6L, V6".')
    return wanted, excepted[0] if excepted else []


def _fits(feature: str, listed: str, value: str) -> bool | None:
    if not slug(value):
        return None
    wanted, excepted = ([_COMPARISONS[feature](one, value) for one in values] for values in read_list(listed))
    if True in excepted or (wanted and set(wanted) == {False}):
        return False
    return True if (True in wanted or not wanted) and None not in excepted else None


def _reason(feature: str, listed: str, value: str) -> str:
    return f"The manual's {feature} is “{listed}”, and this car's is “{value}”."


def _question(feature: str, listed: str, value: str) -> str:
    if not slug(value):
        return f"The manual's {feature} is “{listed}”. Fill in this car's {feature}."
    return f"{_reason(feature, listed, value)} Fill in the car's {feature} more fully, in the manual's terms."
