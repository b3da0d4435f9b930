"""Angles that are printed as turns: 1/4 turn, 3/4 to 1 full turn, half a turn, or 2 flats of a hexagon."""

import re
from decimal import Decimal

from procedures.core.measures.numbers import NUMBER, PLAIN_SPACES, read_number
from procedures.core.measures.quantities import Quantity, UnclearFigure, find_figures
from procedures.core.measures.units import UNITS

FULL_TURN = 360
FLATS_IN_A_TURN = 6

MAY_HOLD_TURNS = re.compile(r"[ -](?:[Tt]urn|TURN)(?![Ss]? (?:the|on|off|ON|OFF|signal)\b)| flats?\b")

_PARTS = {"half": 2, "third": 3, "quarter": 4, "sixth": 6, "eighth": 8}
_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4}
_COUNT = "|".join(_COUNTS)
_IN_WORDS = rf"(?:(?:{_COUNT}) and )?(?:(?:{_COUNT})[- ])?(?:{'|'.join(_PARTS)})s?|{_COUNT}"
# "A flat washer" and "the two flats on the shaft" are no angles.
_FLATS = r"(?<!\ba )flats?(?=[.,;)]|$| (?:more|further|past|from|after|and|then)\b)"
_TURNS = re.compile(
    rf"(?<![\w.,/-])(?P<first>{NUMBER}|{_IN_WORDS})(?: ?(?:[-–—~]|to|or) ?(?P<second>{NUMBER}|{_IN_WORDS}))??"
    rf"(?: of)?(?: a)?(?: (?:full|complete|more|further|additional))?[- ](?:turns?\b|(?P<flats>{_FLATS}))"
    r"(?! (?:on|off|the|it|them|each|all|signals?|lamps?|of (?:about )?\d+)\b)",
    re.I,
)


def torques_and_angles(text: str) -> list[Quantity | UnclearFigure]:
    """In the order printed, with turns as degrees. An angle in "degrees per second" is none."""
    figures = [
        figure
        for figure in find_figures(text)
        if figure.unit.dimension in ("torque", "angle") and not text.startswith(("/s", " per sec"), figure.end)
    ]
    return sorted([*figures, *find_turns(text)], key=lambda figure: figure.start)


def find_turns(text: str) -> list[Quantity]:
    found = []
    for match in _TURNS.finditer(text.translate(PLAIN_SPACES)) if MAY_HOLD_TURNS.search(text) else ():
        low, high = _degrees(match["first"]), _degrees(match["second"] or match["first"])
        if low and high and low <= high:
            if match["flats"]:
                low, high = low / FLATS_IN_A_TURN, high / FLATS_IN_A_TURN
            found.append(Quantity(low, high, UNITS["°"], text[match.start() : match.end()], *match.span()))
    return found


def _degrees(turns: str) -> Decimal | None:
    if not turns[0].isalpha():
        number = read_number(turns)
        return number and round(number * FULL_TURN, 1)
    whole, _, rest = turns.casefold().rpartition(" and ")
    count, _, part = rest.replace("-", " ").removesuffix("s").rpartition(" ")
    share = Decimal(_COUNTS.get(count, 1)) / _PARTS[part] if part in _PARTS else Decimal(_COUNTS.get(part, 0))
    return round((_COUNTS.get(whole, 0) + share) * FULL_TURN, 1)
