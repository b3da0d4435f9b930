"""Where a sheet's headings are."""

import re
from collections.abc import Iterator
from itertools import islice

from portal.history.cells import Cell, Sheet, as_text, quoted
from portal.history.columns import HEADER_WITHIN, Field, count_known, guess_fields
from procedures.refusals import Refused


def find_header(rows: list[list[Cell]]) -> int:
    """The row with most known headings, or where there are none to speak of, the first of the fullest."""

    def merit(at: int) -> tuple[int, int]:
        known = count_known(rows[at])
        return (known, 0) if known > 1 else (0, sum(cell != "" for cell in rows[at]))

    return max(range(min(len(rows), HEADER_WITHIN)), key=merit)


def check_is_one_table(sheet: Sheet) -> None:
    """Under headings that are not theirs, rows would be misread, or refused for a wrong cause."""
    header = sheet.rows[find_header(sheet.rows)]
    if count_known(header) < 2:
        for number, row in enumerate(sheet.rows[HEADER_WITHIN : HEADER_WITHIN * 20], HEADER_WITHIN + 1):
            if count_known(re.split(r"[,;\t|]", ",".join(map(as_text, row)))) > 1:
                limit = f"must be in the first {HEADER_WITHIN} rows. Remove what is above them"
                raise Refused("no-headings", f"The headings are in row {number}, and {limit}.")
    starts = dict(_table_starts(sheet.rows))
    if len({tuple(sheet.rows[at]) for at in starts}) > 1:
        listed = ", ".join(f"row {at + 1} {title and quoted(title)}".strip() for at, title in islice(starts.items(), 6))
        advice = "Keep only the one with the repairs, or put each on a sheet of its own"
        raise Refused("several-tables", f"The file holds several tables with different headings: {listed}. {advice}.")


def _table_starts(rows: list[list[Cell]]) -> Iterator[tuple[int, str]]:
    """Each row of headings that follows a gap or a title, with that title."""
    header_at, above = find_header(rows), list[str]()
    for at, row in enumerate(rows):
        filled = [as_text(cell) for cell in row if cell != ""]
        if at == header_at or (len(above) < 2 <= len(filled) and not any(cell[0].isdigit() for cell in filled)):
            title = "".join(above) if len(above) == 1 else ""
            # Above the headings, a letterhead may name a date too.
            may_head = (at > header_at or (title and len(filled) > 4)) and count_known(filled) > 1
            if at == header_at or title.startswith("##") or (may_head and Field.DATE in guess_fields(filled)):
                yield at, title
        above = filled
