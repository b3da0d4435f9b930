"""The tables in a file: where each one's headings are, and what its columns mean."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from portal.history.amounts import unit_in
from portal.history.cells import MAX_ROWS, Cell, Sheet, as_text, quoted, says_nothing, too_many_rows
from portal.history.columns import (
    COUNTS,
    DATES,
    MONEY,
    OF_THE_ORDER,
    READINGS,
    Field,
    guess_fields,
    heading_key,
)
from portal.history.dates import looks_like_a_date
from portal.history.delimited import read_delimited
from portal.history.headers import check_is_one_table, find_header
from portal.history.workbooks import read_workbook
from procedures.refusals import Refused

MAX_BYTES = 30_000_000
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_VIN = re.compile(r"(?=.*\d)(?=.*[A-Z])[A-HJ-NPR-Z\d]{17}", re.IGNORECASE)

_TELLING_STATUS = re.compile(r"estimate|quote|void(?:ed)?|cancell?ed", re.IGNORECASE)


class Layout(StrEnum):
    NATIVE = "Baybook export"
    CARFAX = "CARFAX service file"
    TEKMETRIC = "Tekmetric export"
    LUBELOGGER = "LubeLogger export"
    PLAIN = "Plain sheet"


_MARKS_OF = {
    Layout.NATIVE: {"baybookkey"},
    Layout.CARFAX: {"roopendate", "roinvoicenumber"},
    Layout.TEKMETRIC: {"rocompleteddate", "repairordernumber"},
    Layout.LUBELOGGER: {"date", "description", "cost", "notes", "odometer", "tags"},
}


@dataclass
class Column:
    """`name` is the heading, made unique in its table."""

    name: str
    field: Field | None
    sample: str


@dataclass
class Table:
    """`sheet` is named only where a file has several tables. `rows` and undated `totals` are by their number."""

    sheet: str
    layout: Layout
    columns: list[Column]
    rows: dict[int, list[Cell]]
    separator: str = ""
    unit: str = ""
    totals: dict[int, list[Cell]] = field(default_factory=dict)
    places: dict[Field, list[int]] = field(default_factory=dict)

    def where(self, number: int) -> str:
        return f'Sheet "{self.sheet}", row {number}' if self.sheet else f"Row {number}"

    def places_of(self, *fields: Field) -> list[int]:
        return [place for one in fields for place in self.places.get(one, [])]


def too_large() -> Refused:
    return Refused("too-large", f"The file is over {MAX_BYTES // 10**6} MB, which is the limit. Split it.")


def find_tables(data: bytes, chosen: Mapping[str, Field | None], warnings: list[str]) -> list[Table]:
    """`chosen` overrules the guess for the columns that it names."""
    sheets = [sheet for sheet in _sheets(data) if any(cell != "" for row in sheet.rows for cell in row)]
    if not sheets:
        raise Refused("empty", "The file is empty.")
    found = [_table(sheet, chosen) for sheet in sheets]
    tables = [table for table in found if table.places_of(*DATES) and len(table.places) > 1]
    tables = tables or [max(found, key=lambda table: (len(table.places), len(table.rows)))]
    for table in found:
        if not any(table is one for one in tables):
            warnings.append(f"The sheet {quoted(table.sheet)} is left out: it has no table of dated work.")
    for sheet, table in zip(sheets, found, strict=True):
        if any(table is one for one in tables):
            check_is_one_table(sheet)
    if len(tables) == 1:
        tables[0].sheet = ""
    if sum(len(table.rows) for table in tables) > MAX_ROWS:
        raise too_many_rows()
    return tables


def _sheets(data: bytes) -> list[Sheet]:
    if len(data) > MAX_BYTES:
        raise too_large()
    if data.startswith(_OLD_OFFICE):
        raise Refused("not-a-sheet", "The file is an old XLS workbook, or has a password. Save it as XLSX or CSV.")
    return read_workbook(data) if data.startswith(b"PK\x03\x04") else [read_delimited(data)]


def _table(sheet: Sheet, chosen: Mapping[str, Field | None]) -> Table:
    at = find_header(sheet.rows)
    headings = [" ".join(as_text(cell).split()) for cell in sheet.rows[at]]
    keys = {heading_key(heading) for heading in headings}
    layout = next((layout for layout, marks in _MARKS_OF.items() if marks <= keys), Layout.PLAIN)
    rows = {
        number: row + [""] * (len(headings) - len(row))
        for number, row in enumerate(sheet.rows[at + 1 :], at + 2)
        if any(cell != "" for cell in row) and row != sheet.rows[at]
    }
    table, guesses = Table(sheet.name, layout, [], rows, sheet.separator), guess_fields(headings)
    first_rows = list(rows.values())[:20]
    for place, heading in enumerate(headings):
        cells = [row[place] for row in first_rows if row[place] != ""]
        name = heading if heading and heading not in headings[:place] else f"{heading} (column {place + 1})".lstrip()
        guesses[place] = guesses[place] or _guess_from(cells, guesses)
        if not guesses[place] and Field.STATUS not in guesses and _holds_statuses(row[place] for row in rows.values()):
            guesses[place] = Field.STATUS
        meaning = chosen.get(name, _checked(guesses[place], heading, cells))
        table.columns.append(Column(name, meaning, as_text(cells[0]) if cells else ""))
        if meaning:
            table.places.setdefault(meaning, []).append(place)
    _fill_merged(table, sheet)
    units = _take_units(table, at + 2) or [""] * len(headings)
    table.unit = unit_in(" ".join(f"{headings[place]} {units[place]}" for place in table.places_of(*READINGS)))
    return table


def _fill_merged(table: Table, sheet: Sheet) -> None:
    """A date or a car that is merged down holds for each row. An amount is charged only once."""
    done = dict.fromkeys(table.places_of(*OF_THE_ORDER), 0)
    for place, top, bottom in sorted(sheet.merged_down):
        # Only a damaged workbook has ranges that overlap.
        if place in done and top >= done[place] and (first := table.rows.get(top + 1)):
            done[place] = bottom + 1
            for number in range(top + 2, min(bottom + 1, len(sheet.rows)) + 1):
                if number in table.rows:
                    table.rows[number][place] = first[place]


def _take_units(table: Table, number: int) -> list[Cell] | None:
    """The row under the headings, if it holds only labels such as "km" and "$"."""
    filled = {place: as_text(cell) for place, cell in enumerate(table.rows.get(number, [])) if cell != ""}
    measured = table.places_of(*DATES, *MONEY, *COUNTS, *READINGS)
    is_units = all(place in measured and not re.search(r"\d", text) for place, text in filled.items())
    return table.rows.pop(number, None) if is_units else None


def _guess_from(cells: list[Cell], taken: list[Field | None]) -> Field | None:
    if cells and not any(one in taken for one in DATES) and sum(map(looks_like_a_date, cells)) * 2 > len(cells):
        return Field.DATE
    if cells and Field.VIN not in taken and all(_VIN.fullmatch(as_text(cell)) for cell in cells):
        return Field.VIN
    return None


def _holds_statuses(cells: Iterable[Cell]) -> bool:
    return any(_TELLING_STATUS.fullmatch(as_text(cell)) for cell in set(cells))


def _checked(guess: Field | None, heading: str, cells: list[Cell]) -> Field | None:
    """Some headings stand over different things in different sheets."""
    if guess == Field.VEHICLE and cells and all(_VIN.fullmatch(as_text(cell)) for cell in cells):
        return Field.VIN if heading_key(heading) in ("vehicle", "car") else guess
    named = {"parts": Field.PART, "labor": Field.LABOUR}.get(heading_key(heading))
    # One "about 50" among amounts must not turn them all into names.
    said = [as_text(cell) for cell in cells if not says_nothing(cell)]
    has_words = any(re.search(r"[^\W\d]{4}", text) for text in said)
    amounts = sum(not re.search(r"[^\W\d]{2}", text) for text in said)
    return named if named and has_words and amounts * 2 < len(said) else guess
