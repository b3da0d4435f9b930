"""Dates in any usual spelling."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, lru_cache

from babel.dates import get_day_names, get_month_names

from portal.history.cells import Cell, Unreadable, as_text, folded, words_of

_LANGUAGES = ("en", "en_GB", "de", "de_AT", "fr", "es", "pt", "it", "nl")
_TIME = re.compile(r"(?:[\sT,]+|\sat\s)\d{1,2}:\d\d.*$", re.IGNORECASE)
_FILLERS = {"st", "nd", "rd", "th", "er", "of", "the", "de", "г", "r", "年", "月", "日", "년", "월", "일"}
_SERIAL = re.compile(r"[2-7]\d{4}(?:[.,]\d+)?")
_SERIAL_ZERO = date(1899, 12, 30)
_NOT_A_DATE = "is not a date. Write it as year-month-day, such as 2025-03-31"


@dataclass(frozen=True)
class WrittenDate:
    """Month then day, unless `may_swap` and the file puts the day first."""

    year: int
    first: int
    second: int
    may_swap: bool = False

    @property
    def shows_day_first(self) -> bool | None:
        return None if not self.may_swap or (self.first > 12) == (self.second > 12) else self.first > 12

    @property
    def is_ambiguous(self) -> bool:
        return self.may_swap and self.first != self.second and all(0 < one <= 12 for one in (self.first, self.second))

    def read(self, day_first: bool) -> date:
        month, day = (self.second, self.first) if self.may_swap and day_first else (self.first, self.second)
        try:
            return date(self.year, month, day)
        except ValueError:
            if self.shows_day_first not in (None, day_first):
                raise Unreadable(f"is not a date with the {'day' if day_first else 'month'} first") from None
            raise Unreadable("is not a date: there is no such day") from None


@lru_cache(maxsize=20_000)
def spell_date(cell: Cell) -> WrittenDate:
    text = unicodedata.normalize("NFKC", as_text(cell)[:100])
    if _SERIAL.fullmatch(text):
        cell = _SERIAL_ZERO + timedelta(int(Decimal(text.replace(",", "."))))
    if isinstance(cell, date):
        return WrittenDate(cell.year, cell.month, cell.day)
    text = re.sub(r"^((?:19|20)\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", _TIME.sub("", text))
    numbers = re.findall(r"\d+", text)
    words = [folded(word) for word in re.findall(r"[^\W\d_]+", text) if word.lower() not in _FILLERS]
    months = [_months()[word] for word in words if word in _months()]
    if any(word not in _months() and word not in _weekdays() for word in words):
        raise Unreadable(_NOT_A_DATE)
    # "Mar" is a Tuesday too, but a weekday comes before the month.
    match [len(number) for number in numbers], months:
        case [4, 1 | 2, 1 | 2], []:
            return WrittenDate(int(numbers[0]), int(numbers[1]), int(numbers[2]))
        case [1 | 2, 1 | 2, 2 | 4], []:
            return WrittenDate(_year(numbers[2]), int(numbers[0]), int(numbers[1]), may_swap=True)
        case [4, 1 | 2], [*_, month]:
            return WrittenDate(int(numbers[0]), month, int(numbers[1]))
        case [1 | 2, 2 | 4], [*_, month]:
            return WrittenDate(_year(numbers[1]), month, int(numbers[0]))
    raise Unreadable(_NOT_A_DATE)


def looks_like_a_date(cell: Cell) -> bool:
    """A bare number may be a date in a date's column, but says nothing about another."""
    try:
        return not as_text(cell).replace(".", "", 1).replace(",", "", 1).isdigit() and bool(spell_date(cell))
    except Unreadable:
        return False


def _year(digits: str) -> int:
    if len(digits) == 4:
        return int(digits)
    year = 2000 + int(digits)
    # A slip a few years ahead is to be refused as a date to come, not taken for the last century.
    return year if year <= date.today().year + 20 else year - 100


@cache
def _months() -> dict[str, int]:
    names = (get_month_names(width, locale=one) for one in _LANGUAGES for width in ("wide", "abbreviated"))
    return {"mrz": 3, "maerz": 3} | {folded(name): number for each in names for number, name in each.items()}


@cache
def _weekdays() -> set[str]:
    names = (get_day_names(width, locale=one) for one in _LANGUAGES for width in ("wide", "abbreviated"))
    return {word for each in names for name in each.values() for word in words_of(name)}
