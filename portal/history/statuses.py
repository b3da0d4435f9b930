"""Rows whose status says that the work was never done."""

import re
from collections import Counter, defaultdict

from portal.history.cells import Cell, as_text, quoted, says_nothing, words_of
from portal.history.columns import NOT_DONE, Field
from portal.history.grouping import number_key
from portal.history.tables import Table

_DONE = re.compile(
    r"\b(?:closed?|completed?|done|finished|(?:un)?paid|payment|posted|invoiced?|billed|due|overdue|picked up"
    r"|collected|delivered|erledigt|abgeschlossen|bezahlt|rechnung)\b"
)


def _is_not_done(status: Cell) -> bool:
    return bool(NOT_DONE.search(" ".join(words_of(as_text(status)))))


def leave_out_work_not_done(table: Table, continued: set[int], warnings: list[str]) -> None:
    """A row with no status has that of the row it continues, or of its order's other rows."""
    if Field.STATUS not in table.places:
        return
    (place,), numbers = table.places[Field.STATUS], table.places_of(Field.NUMBER)
    orders = {at: number_key(as_text(row[numbers[0]])) if numbers else "" for at, row in table.rows.items()}
    stated = {at: as_text(row[place]) for at, row in table.rows.items() if not says_nothing(row[place])}
    of_order = defaultdict(set)
    for at, status in stated.items():
        of_order[orders[at]].add(status)
    left_out, status = Counter[str](), ""
    for at in sorted([*table.rows, *table.totals]):
        if at in stated:
            status = stated[at]
        elif at in table.rows and at not in continued:
            status = min(of_order[orders[at]], key=_is_not_done, default="") if orders[at] else ""
        if _is_not_done(status):
            left_out[status] += table.rows.pop(at, None) is not None
            table.totals.pop(at, None)
    if left_out:
        counts = ", ".join(f"{count:,} {quoted(status)}" for status, count in left_out.most_common(10))
        warnings.append(f"Rows of work that was not done are left out: {left_out.total():,} ({counts}).")
    others = sorted(set(stated.values()) - left_out.keys())
    if unknown := [quoted(one) for one in others if not _DONE.search(" ".join(words_of(one)))]:
        warnings.append(f"Rows with these statuses are taken as finished work: {', '.join(unknown[:10])}.")
