"""A sheet's cells, and the text in them."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import lru_cache

from procedures.refusals import Refused

# Only a workbook has cells that are not text.
Cell = str | Decimal | date

MAX_ROWS = 100_000
MAX_COLUMNS = 200
# Stands in a workbook's cell for a formula that was saved without its result.
NO_RESULT = "#FORMULA"

_UNSEEN = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\u200b\ufeff]")
_NOTHING = {"", "-", "--", "–", "—", "?", "n/a", "n.a.", "na", "none", "null", "unknown", "tbd", "tbc", "k.a."}


class Unreadable(ValueError):
    """The message ends a sentence that starts with the cell's text."""


@dataclass(frozen=True)
class Sheet:
    """`merged_down` holds the column, first row and last row of each merged cell, counted from 0."""

    name: str
    rows: list[list[Cell]]
    separator: str = ""
    merged_down: list[tuple[int, int, int]] = field(default_factory=list)


def too_many_rows() -> Refused:
    return Refused("too-long", f"The file has more than {MAX_ROWS:,} rows, which is the limit. Split it.")


def tidy(text: str) -> str:
    text = text.strip()
    return text if text.isascii() and text.isprintable() else _UNSEEN.sub("", text).strip()


def as_text(cell: Cell) -> str:
    return f"{cell:f}" if isinstance(cell, Decimal) else str(cell)


def says_nothing(cell: Cell) -> bool:
    return isinstance(cell, str) and cell.lower() in _NOTHING


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation, which saving a file again may change."""
    if not text.isascii():
        text = "".join(one for one in unicodedata.normalize("NFKD", text) if not unicodedata.combining(one))
    return re.findall(r"[^\W_]+", text.casefold())


@lru_cache(maxsize=1024)
def folded(text: str) -> str:
    """Its words run together. Stored keys are made from it, so it must never change."""
    return "".join(words_of(text))


def quoted(cell: Cell) -> str:
    text = " ".join(as_text(cell).split())
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'
