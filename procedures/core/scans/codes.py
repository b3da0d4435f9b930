"""Trouble codes in a scan tool's report, and in a list that a technician types."""

import re
from collections.abc import Iterator

from procedures.core.scans import elm327
from procedures.core.scans.text import BadScan, lines_of

MOST_TYPED_CODES = 200

_CODE = r"[PBCU][0-3O][0-9A-FO]{3}"
_IN_A_REPORT = re.compile(rf"(?:(?<![^\W_])|(?<=DTC))(?P<code>{_CODE})(?P<failure_type>[0-9A-F]{{2}})?(?![^\W_])")
_NAMES_SOMETHING_ELSE = re.compile(
    r"\b(?:P/?N|S/N|PART|VIN|SERIAL|CAL(?:IBRATION)?|CVN|SOFTWARE|HARDWARE|FIRMWARE|[SH]W|VERSION|PLATE|LICEN[CS]E|RO"
    r"|ORDER|INVOICE|CONNECTOR|MODEL|CODING)(?:\W{0,3}(?:NO|NUMBER|NUM|ID|CODE|VERSION))?[\s.:#=,\"]*$"
)
_NAMES_A_CODE = re.compile(r"(?:\b(?:DTC|CODE|FAULT)S?|^)\W*$")
# The other halves of part numbers such as 25380-C1000 and B1010-4BA0A.
_PART_NUMBER_HEAD = re.compile(rf"(?<!\w)(?!{_CODE}-$)(?=[A-Z]*\d)[A-Z0-9]{{4,}}-$")
_PART_NUMBER_TAIL = re.compile(
    rf"-(?!{_CODE}(?:[0-9A-F]{{2}})?\b|[A-Z]{{3}}|\d(?:ST|ND|RD|TH))(?=[A-Z]*\d)[A-Z0-9]{{4,}}"
)

_TYPED = re.compile(rf"({_CODE})(?:[-:.]?[0-9A-F]{{2}}(?:-[0-9A-F]{{2}})?)?")
_MAKERS_OWN = re.compile(r"\d{1,6}(?:[-.:/]\d{1,3})?|(?![PBCU])[A-Z]{1,3}-?\d{1,5}|\d[0-9A-F]{3,5}")
_FILLER = {"AND", "&", "DTC", "DTCS", "CODE", "CODES"}


def read_codes(text: str) -> list[str]:
    """Each code once, in order of appearance. A range gives only its ends: a car does not set a range."""
    lines = lines_of(text)
    raw = elm327.codes_by_line(lines)
    found = (raw.get(number) or _spelled_out(line.upper()) for number, line in enumerate(lines))
    return list(dict.fromkeys(code for codes in found for code in codes))


def _spelled_out(line: str) -> Iterator[str]:
    for match in _IN_A_REPORT.finditer(line):
        before, after = line[max(match.start() - 60, 0) : match.start()], line[match.end() : match.end() + 20]
        if _NAMES_SOMETHING_ELSE.search(before) or _PART_NUMBER_HEAD.search(before) or _PART_NUMBER_TAIL.match(after):
            continue
        # Seven characters look like any serial number, unless they stand where a code would.
        if match["failure_type"] and match["code"][0] in "BC" and not _NAMES_A_CODE.search(before):
            continue
        if code := _mended(match["code"]):
            yield code


def _mended(printed: str) -> str | None:
    """PO598 is P0598, but COCOA is a word, and P0000 is what a tool prints for no code."""
    code = printed.replace("O", "0")
    return code if re.search(r"\d", printed) and code != "P0000" else None


def read_typed_codes(text: str) -> list[str]:
    """Also takes a maker's own codes, such as 03. Raises BadScan, naming an entry that is no code."""
    joined = re.sub(r"\b([PBCU]) (?=[0-3][0-9A-F]{3}\b)", r"\1", " ".join(lines_of(text)).upper())
    entries = [entry.strip(".:") for entry in re.split(r"[\s,;]+", joined)]
    codes = list(dict.fromkeys(_typed_code(entry) for entry in entries if entry and entry not in _FILLER))
    if len(codes) > MOST_TYPED_CODES:
        raise BadScan(f"A list holds at most {MOST_TYPED_CODES} codes.")
    return codes


def _typed_code(entry: str) -> str:
    standard = _TYPED.fullmatch(entry)
    if standard and (code := _mended(standard[1])):
        return code
    if _MAKERS_OWN.fullmatch(entry):
        return entry
    if re.fullmatch(rf"{_CODE}[-–~]{_CODE}", entry):
        raise BadScan(f'"{entry}" is a range. Type each code that the car has set.')
    raise BadScan(f'"{entry[:40]}" is not a trouble code. A code looks like P0480, or is the maker\'s own number.')
