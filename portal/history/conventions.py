"""What a file as a whole shows of how it writes its dates and its numbers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from portal.history.amounts import spell_number
from portal.history.cells import Unreadable, quoted
from portal.history.columns import COUNTS, DATES, MONEY, READINGS, Field
from portal.history.dates import spell_date
from portal.history.records import History, Question
from portal.history.tables import Layout, Table


@dataclass(frozen=True)
class Conventions:
    """What is None or empty is not settled."""

    day_first: bool | None
    decimal_mark: str


def _written(tables: list[Table], fields: tuple[Field, ...]) -> Iterator[tuple[Table, int, str]]:
    for table in tables:
        for place in table.places_of(*fields):
            yield from ((table, at, cell) for at, row in table.rows.items() if isinstance(cell := row[place], str))


def shown_date_order(tables: list[Table], history: History) -> bool | None:
    """Whether the day comes first, if a day past the 12th or the layout shows it."""
    shown: dict[bool, str] = {}
    for table, number, cell in _written(tables, DATES):
        with suppress(Unreadable):
            if cell and (day_first := spell_date(cell).shows_day_first) is not None and day_first not in shown:
                shown[day_first] = f"{table.where(number)} has {quoted(cell)}"
    if len(shown) > 1:
        history.ask(Question.DATES, f"Some dates put the day first and some the month. {'. '.join(shown.values())}.")
        return None
    return next(iter(shown), False if all(table.layout == Layout.CARFAX for table in tables) else None)


def shown_decimal_mark(tables: list[Table]) -> str:
    """From numbers such as 12,50, or failing those, from ones that must be whole, such as an odometer's 84,120."""
    marks, implied = set(), set()
    for fields in (MONEY + COUNTS, READINGS):
        for cell in {cell for _, _, cell in _written(tables, fields) if "." in cell or "," in cell}:
            with suppress(Unreadable):
                number = spell_number(cell)
                marks.add(number.mark)
                is_usual = (number.label, number.mark_if_whole) in (("$", "."), ("£", "."), ("€", ","))
                if number.is_ambiguous and (fields is READINGS or is_usual):
                    implied.add(number.mark_if_whole)
    shown = marks - {""} or implied
    return shown.pop() if len(shown) == 1 else ""
