"""CSV and its kin, as a sheet."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from portal.history.cells import MAX_COLUMNS, MAX_ROWS, Sheet, tidy, too_many_rows
from portal.history.columns import HEADER_WITHIN, count_known
from procedures.extract.readers.files import as_text
from procedures.refusals import Refused

_SEPARATORS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a]")
_ESCAPED = re.compile(r'\\(["\\])')
_SAMPLE = 100_000


def read_delimited(data: bytes) -> Sheet:
    text = as_text(data)
    if text is None or text.startswith("%PDF-") or len(_CONTROL.findall(text[:_SAMPLE])) > 20:
        raise Refused("not-a-sheet", "The file is not CSV or XLSX. Save it as XLSX, or as CSV in UTF-8.")
    if named := _SEPARATOR_LINE.match(text):
        text, separator = text[named.end() :], named[1]
    else:
        separator = max(_SEPARATORS, key=partial(_fit, text[:_SAMPLE]))
    if separator not in _SEPARATORS:
        raise Refused("not-a-sheet", "The first line names a separator that is not a comma, semicolon, tab or bar.")
    if _is_in_one_column(text[:_SAMPLE]):
        text, separator = "\n".join(";".join(row).rstrip(";") for row in _rows(text, ";")), ","
    return Sheet("", [[tidy(cell) for cell in row] for row in _rows(text, separator)], separator)


def _split(text: str, separator: str, *, strict: bool = False, quoted: bool = True) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    quote = '"' if quoted else None
    return csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=strict)


def _fit(sample: str, separator: str) -> tuple[int, int]:
    """The separator that yields most known headings is the right one, or failing that, most cells in every row."""
    rows = [row for row in islice(_split(sample, separator), HEADER_WITHIN) if row] or [[]]
    return max(map(count_known, rows)), sorted(map(len, rows))[(len(rows) - 1) // 2]


def _is_in_one_column(sample: str) -> bool:
    """A spreadsheet that splits at semicolons puts each line of a comma file in one cell, and saves it so."""
    first = next(_split(sample, ";"), [])
    is_wrapped = sample.startswith('"') and '""' in sample.partition("\n")[0] and not any(first[1:])
    return is_wrapped and count_known(next(_split(sample, ","))) < 2 <= count_known(next(_split(first[0], ","), []))


def _rows(text: str, separator: str) -> list[list[str]]:
    if separator in "|\t":
        with suppress(csv.Error):
            return _bounded(_split(text, separator, strict=True), [])
        # Programs that write bars or tabs often quote nothing, so a quotation mark is only itself.
        if not re.match(r'\s*"', text):
            with suppress(csv.Error):
                return _bounded(_split(text, separator, quoted=False), [])
    rows: list[list[str]] = []
    try:
        return _bounded(_split(text, separator, strict=True), rows)
    except csv.Error as error:
        # Some programs write a quotation mark in a cell as \", where CSV has "".
        with suppress(csv.Error):
            doubled = _ESCAPED.sub(lambda found: '""' if found[1] == '"' else found[1], text)
            return _bounded(_split(doubled, separator, strict=True), [])
        cause = "a quotation mark is not closed, or text follows the closing one, or a cell is over 130,000 characters"
        raise Refused("bad-quotes", f"Row {len(rows) + 1}: {cause}.") from error


def _bounded(reader: Iterator[list[str]], rows: list[list[str]]) -> list[list[str]]:
    for number, row in enumerate(reader, 1):
        if number > MAX_ROWS + HEADER_WITHIN:
            if any(row):
                raise too_many_rows()
            continue
        if any(row[MAX_COLUMNS:]):
            raise Refused("too-wide", f"Row {number} has more than {MAX_COLUMNS} columns, which is the limit.")
        rows.append(row[:MAX_COLUMNS])
    return rows
