"""Telling a table's undated totals, and the remarks below it, from its records."""

import re
from contextlib import suppress

from portal.history.amounts import spell_number
from portal.history.cells import Cell, Unreadable, as_text, says_nothing
from portal.history.columns import COUNTS, DATES, MONEY, READINGS, Field
from portal.history.dates import looks_like_a_date
from portal.history.tables import Layout, Table

_TOTAL = (
    r"(?:(?:grand|report|order|invoice|ro|job|net|gross) |(?:sub|sous)-? ?)?"
    r"(?:totals?|sum|(?:zwischen|end)?summe|gesamt(?:summe|betrag)?|totale|totaal|average|(?:amount|balance) due)"
)
_OF_WHAT = r"(?:for|of) .*|cost|spent|due|amount|price|charges|ttc|ht|\d+|\(.*\)"
_WITH_TAX = r"(?:before|after|with|(?:in|ex)(?:c|cl|kl|cluding)?\.?) (?:tax|vat|gst|mwst)\.?"
TOTAL_LABEL = re.compile(rf"[-*= ]{{0,9}}{_TOTAL}(?: (?:{_OF_WHAT}|{_WITH_TAX}))?[-*=:. ]{{0,9}}", re.IGNORECASE)
ENDS_IN_TOTAL = re.compile(rf".* {_TOTAL}:?|(?:sub)?total (?:parts|labou?r)\W?", re.IGNORECASE)


def set_summaries_aside(table: Table, warnings: list[str]) -> None:
    """Totals rows go to `table.totals`. What stands below the last dated row and cannot be a record is dropped."""
    dates, figures = table.places_of(*DATES), set(table.places_of(*MONEY, *COUNTS, *READINGS))
    if not dates or table.layout == Layout.NATIVE:
        return
    labels = table.places_of(*DATES, Field.VIN, Field.NUMBER, Field.PLATE, Field.CUSTOMER)
    of_work = set(table.places_of(Field.DESCRIPTION, Field.NUMBER, Field.PART, Field.LABOUR))
    is_below, remarks = True, []
    for number, row in reversed(list(table.rows.items())):
        if any(row[place] != "" and (looks_like_a_date(row[place]) or _is_number(row[place])) for place in dates):
            is_below = False
            continue
        filled = {place for place, cell in enumerate(row) if cell != ""}
        is_total = any(TOTAL_LABEL.fullmatch(as_text(cell)) for cell in row)
        if (
            is_total
            or any(ENDS_IN_TOTAL.fullmatch(as_text(row[place])) for place in labels)
            or (is_below and filled <= figures and any(_is_sum(table, number, place) for place in filled))
        ):
            table.totals[number] = table.rows.pop(number)
        elif is_below and filled == {0} and not filled & (of_work | figures):
            del table.rows[number]
            remarks.append(f"{table.where(number)} is left out, as a remark below the table.")
        else:
            is_below = False
    warnings += reversed(remarks)


def _is_number(cell: Cell) -> bool:
    return as_text(cell).replace(".", "", 1).isdigit()


def _is_sum(table: Table, number: int, place: int) -> bool:
    with suppress(Unreadable):
        written = {at: spell_number(row[place]) for at, row in table.rows.items() if not says_nothing(row[place])}
        if last := written.pop(number, None):
            return any(last.read(mark) == sum(one.read(mark) for one in written.values()) for mark in ".,")
    return False
