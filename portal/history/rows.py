"""One row's cells as values, by the conventions that the whole file shows."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from typing import TypeVar

from portal.history.amounts import WrittenNumber, read_currency, spell_number, unit_in
from portal.history.cells import NO_RESULT, Cell, Unreadable, as_text, quoted, says_nothing
from portal.history.conventions import Conventions
from portal.history.dates import spell_date
from portal.history.records import History, Question
from portal.history.tables import Layout, Table
from portal.shop.numbers import EARLIEST_YEAR, HIGHEST_ODOMETER
from procedures.views.spreadsheets import unescape_formula

Value = TypeVar("Value")

HIGHEST_AMOUNT = 999_999_999
HIGHEST_QUANTITY = 999_999
_COUNTED_IN = {"", "x", "h", "hr", "hrs", "hour", "hours", "std", "ea", "each", "pc", "pcs", "stk", "qt", "l"}
_NO_CHARGE = re.compile(
    r"n[/.]?c\.?|no (?:charge|cost)|free(?: of charge)?|f\.?o\.?c\.?|gratis|kostenlos", re.IGNORECASE
)
_HOURS_AND_MINUTES = re.compile(r"(\d{1,4})(?::| ?h ?)([0-5]\d)(?::00| ?(?:h|hrs?|m|min))?", re.IGNORECASE)
_FORCED_TEXT = re.compile(r'="([^"]*)"')


class BadRow(Exception):
    """With no message, the row only waits for the answer to a question that has been put."""


class Row:
    """Each method takes a column's place, or None for a column that the table lacks, and may raise `BadRow`."""

    def __init__(self, table: Table, number: int, conventions: Conventions, history: History) -> None:
        self.table, self.conventions, self.history = table, conventions, history
        self.number, self.cells, self.where = number, table.rows[number], table.where(number)
        self.currencies: set[str] = set()
        if any(cell != "" for cell in self.cells[len(table.columns) :]):
            raise self.fault("there are more cells than headings. Put quotes round any cell that holds the separator")
        if NO_RESULT in self.cells:
            for column, cell in zip(table.columns, self.cells, strict=False):
                if column.field and cell == NO_RESULT:
                    cause = "the formula was saved without its result. Open the workbook and save it again"
                    raise BadRow(f"{self.where}, {column.name}: {cause}.")

    def fault(self, cause: str) -> BadRow:
        return BadRow(f"{self.where}: {cause}.")

    def read(self, place: int | None, reader: Callable[[Cell], Value]) -> Value | None:
        if place is None or says_nothing(cell := self.cells[place]):
            return None
        try:
            return reader(cell)
        except Unreadable as error:
            raise BadRow(f"{self.where}, {self.table.columns[place].name}: {quoted(cell)} {error}.") from None

    def text(self, place: int | None, longest: int | None = None) -> str:
        if place is None:
            return ""
        text = unescape_formula(as_text(self.cells[place]))
        if self.table.layout != Layout.NATIVE:
            text = forced[1] if (forced := _FORCED_TEXT.fullmatch(text)) else text
            text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\N{NO-BREAK SPACE}", " ")
        if longest and len(text) > longest:
            name = self.table.columns[place].name
            raise BadRow(f"{self.where}, {name}: {quoted(text)} is longer than {longest} characters.")
        return text

    def day(self, place: int | None) -> date | None:
        return self.read(place, self._day)

    def money(self, place: int | None) -> Decimal | None:
        return self.read(place, self._money)

    def count(self, place: int | None) -> Decimal | None:
        return self.read(place, self._count)

    def hours(self, place: int | None) -> Decimal | None:
        return self.read(place, self._hours)

    def reading(self, place: int | None) -> tuple[int | None, str]:
        """With the unit that the cell names."""
        return self.read(place, _reading) or (None, "")

    def _day(self, cell: Cell) -> date:
        written, day_first = spell_date(cell), self.conventions.day_first
        if day_first is None and written.is_ambiguous:
            one, other = (f"{day.day} {day:%B %Y}" for day in (written.read(True), written.read(False)))
            doubt = f"{self.where}: {quoted(cell)} may be {one} or {other}. Does the day or the month come first?"
            self.history.ask(Question.DATES, doubt)
            raise BadRow
        day = written.read(bool(written.shows_day_first) if day_first is None else day_first)
        # It is tomorrow already somewhere.
        if day > date.today() + timedelta(1):
            raise Unreadable("is still to come")
        if day.year < EARLIEST_YEAR:
            raise Unreadable(f"is before {EARLIEST_YEAR}")
        return day

    def _money(self, cell: Cell) -> Decimal:
        if _NO_CHARGE.fullmatch(as_text(cell)):
            return Decimal(0)
        written = spell_number(cell)
        if currency := read_currency(written.label):
            self.currencies.add(currency)
        return self._number(cell, written, HIGHEST_AMOUNT)

    def _hours(self, cell: Cell) -> Decimal:
        if clocked := _HOURS_AND_MINUTES.fullmatch(as_text(cell)):
            return int(clocked[1]) + Decimal(clocked[2]) / 60
        return self._count(cell)

    def _count(self, cell: Cell) -> Decimal:
        written = spell_number(cell)
        if written.label not in _COUNTED_IN:
            raise Unreadable("is not a number")
        return self._number(cell, written, HIGHEST_QUANTITY)

    def _number(self, cell: Cell, written: WrittenNumber, highest: int) -> Decimal:
        mark = self.conventions.decimal_mark
        if written.is_ambiguous and not mark:
            if self.table.layout == Layout.NATIVE:
                # We group no thousands, and the order's sums will show it if a spreadsheet did.
                return written.read("," if "," in written.digits else ".")
            low, high = sorted(map(written.read, ".,"), key=abs)
            doubt = f"{self.where}: {quoted(cell)} may be {high:f} or {low:f}. Is the decimal mark a point or a comma?"
            self.history.ask(Question.DECIMAL_MARK, doubt)
            raise BadRow
        number = written.read(mark)
        if abs(number) > highest:
            raise Unreadable(f"is more than {highest:,}")
        return number


def _reading(cell: Cell) -> tuple[int, str]:
    written = spell_number(cell)
    unit = unit_in(written.label)
    # No odometer shows thousandths.
    number = written.read(written.mark_if_whole if written.is_ambiguous else "")
    if (written.label and not unit) or not 0 <= number <= HIGHEST_ODOMETER:
        raise Unreadable(f"is not an odometer reading from 0 to {HIGHEST_ODOMETER:,}")
    return int(number), unit
