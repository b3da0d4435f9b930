"""CSV rows that a stray quotation mark or comma has put out of line, though they still parse."""

import re
from collections.abc import Collection, Iterator

from portal.history.cells import Cell, as_text, quoted
from portal.history.columns import DATES, MONEY, READINGS, WORDS, Field
from portal.history.dates import looks_like_a_date
from portal.history.tables import Table

_BEFORE_A_COMMA = re.compile(r"[^\d.,]{0,4}\d{1,3}")
_AFTER_THOUSANDS = re.compile(r"\d{3}(?:\.\d\d?)?(?:\)| ?[$€£]| ?(?:km|mi|miles|[A-Z]{3}))?")
_CENTS, _SIGN = re.compile(r"\.\d\d"), re.compile(r"[(-]?[$€£]")
_FEW_THOUSANDS = re.compile(r"[1-9],\d{3}(?:\.\d\d?)?")
_AFTER_UNITS = re.compile(r"\d\d(?: ?[$€£])?")


def misaligned_rows(table: Table) -> dict[int, str]:
    """The cause, by the row's number."""
    return dict(_split_numbers(table)) | dict(_swallowed_rows(table)) if table.separator else {}


def _swallowed_rows(table: Table) -> Iterator[tuple[int, str]]:
    dates = table.places_of(*DATES)
    for number, row in table.rows.items():
        for place, cell in enumerate(row):
            if isinstance(cell, str) and ("\n" in cell or "\r" in cell) and _holds_rows(row, place, dates, table):
                cause = f"the quotation mark before {quoted(cell.splitlines()[0])} is not closed on its line"
                yield number, f"{cause}, so the rows below became part of that cell. Close it or remove it"


def _holds_rows(row: list[Cell], place: int, dates: list[int], table: Table) -> bool:
    """Whether, without its quotation marks, the cell's first line would end a row and a later one be a row too."""
    first, *later = (line.split(table.separator) for line in as_text(row[place]).splitlines())
    if not later or (len(first) == 1 and any(row[at] for at in table.places_of(*MONEY, *DATES) if at > place)):
        return False
    ending: list[Cell] = [*later[-1], *row[place + 1 :]] if len(later[-1]) > 1 or not place else []

    def is_a_row(cells: list[Cell]) -> bool:
        days = [as_text(cells[at]).strip() for at in dates if at < len(cells)]
        is_dated = any(map(looks_like_a_date, days))
        return len(cells) > max(place, 1) and (is_dated or (len(cells) == len(row) and not any(days)))

    lines: list[list[Cell]] = [[*line] for line in later[:-1]]
    return is_a_row([*row[:place], *first]) and any(map(is_a_row, [*lines, ending]))


def _split_numbers(table: Table) -> Iterator[tuple[int, str]]:
    if table.separator != ",":
        return
    width, rows = len(table.columns), table.rows
    is_width_kept = 2 * sum(len(row) == width for row in rows.values()) >= len(rows)
    for place in (place for place in table.places_of(*MONEY, *READINGS) if place + 1 < width):
        column, neighbour = table.columns[place : place + 2]
        holds_words = _holds_words(table, place + 1)
        out_of_style = _out_of_style(table, place) if column.field in MONEY else set()
        for number, row in rows.items():
            head, tail = as_text(row[place]), as_text(row[place + 1])
            if not _BEFORE_A_COMMA.fullmatch(head) or any(row[width:]):
                continue
            is_thousands = bool(_AFTER_THOUSANDS.fullmatch(tail))
            if not is_thousands and not (column.field in MONEY and _AFTER_UNITS.fullmatch(tail)):
                continue
            # No amount starts with a zero, and no tax is hundreds on a few units.
            is_no_amount = tail.startswith("0") or (neighbour.field == Field.TAX and is_thousands and len(head) < 3)
            is_one_amount = (neighbour.field in MONEY and is_no_amount) or number in out_of_style
            if holds_words or (is_width_kept and len(row) > width) or is_one_amount:
                cause = f'"{head},{tail}" looks like one number, split between {column.name} and {neighbour.name}'
                yield number, f"{cause}. Put quotes round it or, if they are two, write the first as {head}.00"


def _out_of_style(table: Table, place: int) -> set[int]:
    """Rows whose two amounts are written unlike any other in their columns, but like them if they are one."""
    pairs = {number: (as_text(row[place]), as_text(row[place + 1])) for number, row in table.rows.items()}
    suspects = {
        number: (head, tail)
        for number, (head, tail) in pairs.items()
        if _BEFORE_A_COMMA.fullmatch(head) and _AFTER_THOUSANDS.fullmatch(tail)
    }
    others = [pair for number, pair in pairs.items() if number not in suspects]
    heads, tails = ([pair[side] for pair in others if re.search("[1-9]", pair[side])] for side in (0, 1))
    # A spreadsheet that writes 45 for 45.00 may write 12.34 in every other row, but it never writes 12.30.
    always_has_cents = all(map(_CENTS.search, heads)) and any(re.search(r"\.\d0", head) for head in heads)
    always_has_sign = bool(tails) and all(map(_SIGN.match, tails))
    # Whoever writes 245.00 writes 1.00, and whoever writes $1 writes $245, unless the other rows show otherwise.
    habits = {_unlikeness(head, tail) for head, tail in others if head and tail and not _CENTS.search(head)}
    return {
        number
        for number, (head, tail) in suspects.items()
        if (always_has_cents and _CENTS.search(tail))
        or (always_has_sign and _SIGN.match(head))
        or _unlikeness(head, tail) not in {"", *habits}
    }


def _unlikeness(head: str, tail: str) -> str:
    """How a whole amount and the one after it are written unlike each other, if they are."""
    return "sign" if _SIGN.match(head) and not _SIGN.match(tail) else "cents" if re.search(r"\.\d0", tail) else ""


def doubtful_pairs(table: Table, refused: Collection[int]) -> Iterator[str]:
    """A warning for amounts that nothing shows to be one number, but that are likelier as one than as two."""
    money = table.places_of(*MONEY) if table.separator == "," else []
    for place in (place for place in money if place + 1 in money):
        pairs = ((number, f"{row[place]},{row[place + 1]}") for number, row in table.rows.items())
        pairs = ((number, pair) for number, pair in pairs if number not in refused)
        if found := [(number, pair) for number, pair in pairs if _FEW_THOUSANDS.fullmatch(pair)]:
            (number, pair), names = found[0], " and ".join(column.name for column in table.columns[place : place + 2])
            others = f", as in {len(found) - 1:,} more rows" if len(found) > 1 else ""
            yield f'{table.where(number)}: "{pair}" is read as two amounts, {names}{others}. If it is one, quote it.'


def _holds_words(table: Table, place: int) -> bool:
    column = table.columns[place]
    if column.field or column.name.startswith("(column "):
        return column.field in (*WORDS, None)
    return 2 * sum(as_text(row[place])[:1].isdigit() for row in table.rows.values()) <= len(table.rows)
