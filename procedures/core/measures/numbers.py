"""A number as manuals print it and as people type it: 1,600 or 1 600, 7,5 or 7.5, 1 1/2 or 1½."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

VULGAR_FRACTIONS = "¼½¾⅓⅔⅛⅜⅝⅞"
# One character for one, so that a place in the result is the same place in the text.
PLAIN_SPACES = dict.fromkeys([0xA0, *range(0x2002, 0x200B), 0x202F, 0x3000], " ")

_FRACTION = (
    rf"(?:(?P<whole>\d{{1,3}})(?:[- ]|(?=[{VULGAR_FRACTIONS}])))?(?P<part>\d{{1,2}}[/⁄]\d{{1,4}}|[{VULGAR_FRACTIONS}])"
)
_GROUPED = "|".join(
    rf"[1-9]\d{{0,2}}(?:{separator}\d{{3}}){{1,3}}(?:{mark}\d{{1,6}})?"
    for separator, mark in ((", ?", r"\."), ("[ '’]", "[.,]"), (r"\.", ","))
)
# Older British manuals raise the decimal point.
RAISED_POINTS = "·∙⋅"
_PLAIN = rf"\d{{1,9}}(?:[.,{RAISED_POINTS}]\d{{1,9}})?|\.\d{{1,9}}"
NUMBER = "(?:" + re.sub(r"\?P<\w+>", "?:", _FRACTION) + f"|{_GROUPED}|{_PLAIN})"
# Thousands in one country, and three decimals in another.
EITHER_MARK = re.compile(r"[1-9]\d{0,2}([.,]) ?\d{3}")
# "12/24" is a choice of two, and no rule or gauge is marked in twenty-fourths.
_DENOMINATORS = (2, 3, 4, 5, 6, 8, 10, 16, 32, 64, 100, 128, 1000)


@lru_cache(maxsize=1024)
def read_number(printed: str, decimal_mark: str = ".") -> Decimal | None:
    """None unless all of it is one number. `decimal_mark` settles only a value such as 1,800."""
    digits = printed.translate(PLAIN_SPACES).lstrip("-−–+ ")
    value = _unsigned(digits, decimal_mark)
    return -value if value is not None and printed[0] in "-−–" else value


def _unsigned(digits: str, decimal_mark: str) -> Decimal | None:
    if fraction := re.fullmatch(_FRACTION, digits):
        above, below = map(int, re.split("[/⁄]", unicodedata.normalize("NFKC", fraction["part"])))
        if not 0 < above < below or below not in _DENOMINATORS:
            return None
        return Decimal(fraction["whole"] or 0) + Decimal(above) / below
    if raised := re.fullmatch(rf"(\d+)[{RAISED_POINTS}](\d+)", digits):
        return Decimal(f"{raised[1]}.{raised[2]}")
    if (either := EITHER_MARK.fullmatch(digits)) and either[1] == decimal_mark:
        digits = digits.replace(" ", "")
    elif re.fullmatch(_GROUPED, digits):
        digits = re.sub("[ '’]", "", digits.replace(re.sub(r"\d", "", digits)[0], ""))
    elif not re.fullmatch(r"\d+[.,]?\d*|[.,]\d+", digits):
        return None
    return Decimal(digits.replace(",", "."))
