"""An XLSX file's visible sheets."""

import io
import re
import zipfile
import zlib
from datetime import date, datetime, timedelta
from decimal import Decimal

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from portal.history.cells import MAX_COLUMNS, MAX_ROWS, NO_RESULT, Cell, Sheet, tidy, too_many_rows
from portal.history.columns import HEADER_WITHIN
from procedures.refusals import Refused

MAX_UNPACKED_BYTES = 150_000_000
MAX_CELLS = 5_000_000
MAX_PARTS = 2_000

_FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>/]*>""")
_FILLED_ROW = re.compile(rb"""row\s[^<>]*?\br=["'](\d{1,12})["'][^<>]*>\s*<(?:\w+:)?c(?:\s+[st]=[^<>/\s]+)*>""")
_FORMULA = re.compile(
    rb"<(?P<prefix>\w{1,20}:|)c(?P<attributes>\s[^<>]{0,200}|)>\s*"
    rb"<(?P=prefix)f\b[^<>]{0,200}?(?:/>|>[^<]*</(?P=prefix)f>)\s*"
    rb"(?P<value><(?P=prefix)v ?/>|<(?P=prefix)v>0?</(?P=prefix)v>)?\s*</(?P=prefix)c>"
)
_TO_BE_CALCULATED = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")


def read_workbook(data: bytes) -> list[Sheet]:
    try:
        with CalamineWorkbook.from_filelike(_checked(data)) as book:
            shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
            names = [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == shown]
            return [_sheet(book.get_sheet_by_name(name)) for name in names]
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise Refused("damaged", "The workbook is damaged. Open it in a spreadsheet and save it again.") from error


def _sheet(sheet: CalamineSheet) -> Sheet:
    rows = [[_cell(one) for one in row] for row in sheet.to_python(skip_empty_area=False)]
    merged = [(column, top, bottom) for (top, column), (bottom, _) in sheet.merged_cell_ranges or [] if bottom > top]
    return Sheet(sheet.name, rows, merged_down=merged)


def _checked(data: bytes) -> io.BytesIO:
    """A copy that is safe to hand to calamine, which unpacks without limit and fills a sheet's whole rectangle."""
    copy, cells = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        parts = {part.filename: part for part in source.infolist()}
        if "xl/workbook.xml" not in parts:
            raise Refused("not-a-sheet", "The file is a zip, but not an XLSX workbook. Save it as XLSX or CSV.")
        if len(parts) > MAX_PARTS or sum(part.file_size for part in parts.values()) > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES // 10**6} MB or {MAX_PARTS:,} parts"
            raise Refused("too-large", f"The workbook unpacks to more than {limit}, which is the limit. Split it.")
        is_uncalculated = bool(_TO_BE_CALCULATED.search(_unpacked(source, parts["xl/workbook.xml"])))
        for name, part in parts.items():
            content = _unpacked(source, part)
            if b"sheetData" in content:
                content = _with_faults_as_text(content, is_uncalculated=is_uncalculated)
                cells += _area(content)
            target.writestr(name, content)
    if cells > MAX_CELLS:
        raise Refused("too-large", f"The workbook spans more than {MAX_CELLS:,} cells, which is the limit. Split it.")
    copy.seek(0)
    return copy


def _unpacked(source: zipfile.ZipFile, part: zipfile.ZipInfo) -> bytes:
    with source.open(part) as file:
        return file.read(part.file_size)


def _with_faults_as_text(sheet: bytes, *, is_uncalculated: bool) -> bytes:
    """Calamine reads #REF! and a formula that was never worked out as empty, which would make a cost vanish."""

    def marked(cell: re.Match[bytes]) -> bytes:
        value, prefix = cell["value"] or b"", cell["prefix"]
        # Some programs write 0 for every result, and ask for the workbook to be calculated when it is opened.
        has_result = not is_uncalculated if b">0<" in value else value and b't="str"' in cell["attributes"]
        if has_result:
            return cell[0]
        attributes = re.sub(rb"""\st=["']\w*["']""", b"", cell["attributes"])
        return b'<%bc%b t="str"><%bv>%b</%bv></%bc>' % (prefix, attributes, prefix, NO_RESULT.encode(), prefix, prefix)

    sheet = sheet.replace(b' t="e"', b' t="str"')
    return _FORMULA.sub(marked, sheet) if b"<f" in sheet or b":f" in sheet else sheet


def _area(sheet: bytes) -> int:
    columns, rows = set(), set(_FILLED_ROW.findall(sheet))
    for cell in _FILLED_CELL.finditer(sheet):
        columns.add(cell[1])
        rows.add(cell[2])
    width, height = max(map(_column_number, columns), default=MAX_COLUMNS), max(map(int, rows), default=0)
    if height > MAX_ROWS + HEADER_WITHIN:
        raise too_many_rows()
    if width > MAX_COLUMNS:
        raise Refused("too-wide", f"A sheet has a cell past column {MAX_COLUMNS}, which is the limit.")
    return width * height


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _cell(value: object) -> Cell:
    match value:
        case str():
            return tidy(value)
        case bool():
            return "yes" if value else "no"
        case int() | float():
            # A spreadsheet keeps 15 digits; the rest of a float is noise.
            return Decimal(f"{value:.15g}")
        case datetime():
            return value.date()
        case date():
            return value
        case timedelta():
            return "{}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
    return str(value)
