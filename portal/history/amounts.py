"""Money, quantities and odometer readings in any usual spelling."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from babel.numbers import list_currencies

from portal.history.cells import Cell, Unreadable, as_text, folded, words_of

_NUMBER = re.compile(r"(\D*?)([.,]?\d(?:[\d.,' ]*\d)?)(?:[eE]([+-]?\d{1,2}))?(?:[.,]-{1,2}|[.,](?!\S))?(\D*)")
_GROUPED = re.compile(r"\d*|[1-9]\d{0,2}([.,' ])(?:\d{3}\1)*\d{3}|[1-9]\d?,(?:\d\d,)+\d{3}")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_PLAIN = str.maketrans("−–—’", "---'")
_OTHER_MARK = {".": ",", ",": "."}
# A sign that many currencies share stands for the shop's own.
_SIGNS = dict.fromkeys(["", "$", "¥", "kr", "fr", "r", "rs", "dollars"], "") | {
    "€": "EUR",
    "euro": "EUR",
    "euros": "EUR",
    "£": "GBP",
    "us$": "USD",
    "c$": "CAD",
    "ca$": "CAD",
    "a$": "AUD",
    "au$": "AUD",
    "nz$": "NZD",
    "mx$": "MXN",
    "r$": "BRL",
    "₹": "INR",
    "zł": "PLN",
    "kč": "CZK",
    "₩": "KRW",
}
_UNITS = {
    **dict.fromkeys(["mi", "m", "mile", "miles", "mls", "meilen"], "mi"),
    **dict.fromkeys(["km", "k", "kms", "kilometer", "kilometers", "kilometre", "kilometres", "kilometerstand"], "km"),
}


@dataclass(frozen=True)
class WrittenNumber:
    """`mark` is the decimal mark that the digits show, if they do. `label` is a currency or a unit."""

    digits: str
    mark: str = ""
    label: str = ""
    is_negative: bool = False
    exponent: int = 0
    is_ambiguous: bool = False

    @property
    def mark_if_whole(self) -> str:
        """The decimal mark of someone who writes a thousand and more like this."""
        return "." if "," in self.digits else ","

    def read(self, decimal_mark: str) -> Decimal:
        whole, _, fraction = self.digits.partition(self.mark or decimal_mark or ".")
        number = Decimal(f"{re.sub(r'[^0-9]', '', whole) or 0}.{fraction}").scaleb(self.exponent)
        return -number if self.is_negative else number


@lru_cache(maxsize=20_000)
def spell_number(cell: Cell) -> WrittenNumber:
    text = unicodedata.normalize("NFKC", as_text(cell)).translate(_PLAIN)
    # An accountant's zero is a dash beside the currency's sign.
    text = re.sub(r"^([$€£]) *-$|^- *([$€£])$", r"\1\2 0", text)
    found = _NUMBER.fullmatch(re.sub(r"(?<=[^\W\d])\.", " ", text)) if len(text) <= 60 else None
    if not found or not found[2].isascii():
        raise Unreadable("is not a number")
    before, digits, exponent, after = found.groups("")
    is_negative = "-" in before + after or (before.count("("), after.count(")")) == (1, 1)
    label = re.sub(r"[-+()\s]", "", before + after).lower()
    if _EITHER_WAY.fullmatch(digits) and not exponent and isinstance(cell, str):
        return WrittenNumber(digits, "", label, is_negative, is_ambiguous=True)
    marks = re.findall("[.,]", digits)
    mark = "" if not marks else marks[-1] if marks.count(marks[-1]) == 1 else _OTHER_MARK[marks[-1]]
    whole, _, fraction = digits.partition(mark or ".")
    if not _GROUPED.fullmatch(whole) or not re.fullmatch(r"\d*", fraction):
        raise Unreadable("is not a number")
    return WrittenNumber(digits, mark, label, is_negative, int(exponent or 0))


def read_currency(label: str) -> str:
    """An ISO code, or nothing for the shop's own."""
    label = label.lower()
    if label in _SIGNS:
        return _SIGNS[label]
    if (code := label.strip("$€£").upper()) in _currencies():
        return code
    raise Unreadable("is not an amount of money")


@cache
def _currencies() -> set[str]:
    return list_currencies()


def read_unit(text: str) -> str:
    if text and folded(text) not in _UNITS:
        raise Unreadable("is neither miles nor km")
    return _UNITS.get(folded(text), "")


def unit_in(text: str) -> str:
    """The one unit that a heading or a reading's label names. A lone "k" may mean thousands."""
    named = {_UNITS[word] for word in words_of(text) if word in _UNITS and len(word) > 1}
    return named.pop() if len(named) == 1 else ""
