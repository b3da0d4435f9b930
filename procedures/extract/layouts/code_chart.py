"""Trouble codes with what each one means: a chart, or the descriptors that open a code's page."""

import re
from dataclasses import replace
from itertools import accumulate

from procedures.core.codes import CODE, find_codes
from procedures.core.format.document import Block, Descriptor
from procedures.extract.content.prose import blocks_of, merged
from procedures.extract.layouts.result import Reading
from procedures.extract.pages import BULLET, Item, Line, Part, Row, Table, text_of, texts_in

# Each code of a range repeats its meaning, so a chart that names more stays as text.
MOST_CODES = 10_000

_CODES = rf"{CODE}(?: ?(?:[-–,/]|or|and) ?{CODE}){{0,20}}"
_OBD_ENTRY = re.compile(rf"(?:DTC )?(?P<codes>{_CODES})(?P<symptom> [0-9A-F]{{2}}\b)?(?:$|:? (?:- )?(?=[A-Z0-9]))")
_SHORT_ENTRY = re.compile(r"(?P<codes>\d{2,3})(?P<symptom>) (?=[A-Z][A-Za-z/-])")
_CHART_HEAD = re.compile(r"(?:(?:diagnos\w+|trouble|fault) )*(?:DTCs?|codes?)(?: no\.?| number)?(?!\w)", re.I)
# Where a reference spans two rows of a chart, the second row's code is stored straight after it.
_RUN_IN_ENTRY = re.compile(r"(?<=[a-z][\"”]) ?(?=\d{2,3} [A-Z])")
_RUN_IN_PAGE = re.compile(r"(?<=[a-z)])(?=[A-Z]{2,4}-\d+, ?\")")
_PAGE_TAIL = re.compile(r"(?:^| )(?P<cue>(?i:refer to|go to|see) )?[A-Z]{2,4}-\d+(?:(?P<title>, ?[\"“].*)|\.?$)")


def score(part: Part) -> int:
    if re.fullmatch(r"DTC Descriptors?", part.title, re.I):
        return 50
    if any(isinstance(item, Table) and _is_chart(item) for item in part.items):
        return 30
    lines = part.lines()
    has_head = any(_CHART_HEAD.match(line.text) and len(line.text) < 60 and not _entry(line.text) for line in lines)
    entries = (item for item in _parted(part.items if has_head else []) if isinstance(item, Line) and _entry(item.text))
    return 30 if len(list(entries)) >= 3 else 0


def _entry(text: str) -> re.Match[str] | None:
    return _OBD_ENTRY.match(text) or _SHORT_ENTRY.match(text)


def _row_codes(row: Row) -> list[str]:
    first = text_of(row.cells[0]) if len(row.cells) > 1 else ""
    return find_codes(first) if re.fullmatch(_CODES, first) else [first] if re.fullmatch(r"\d{2,3}", first) else []


def _is_chart(table: Table) -> bool:
    head = table.rows[0].texts()
    return bool(head and _CHART_HEAD.fullmatch(head[0])) and any(map(_row_codes, table.rows))


def read(part: Part) -> Reading:
    counts = accumulate(len(find_codes(text)) for _, text in texts_in(part.items))
    if any(count > MOST_CODES for count in counts):
        return Reading(blocks_of(part.items))
    blocks: list[Block] = []
    for item in _parted(part.items):
        last = blocks[-1] if blocks else None
        if isinstance(item, Table) and _is_chart(item):
            blocks += _table_blocks(item)
        elif isinstance(item, Line) and (entry := _entry(item.text)):
            named = find_codes(entry["codes"]) or [entry["codes"]]
            meaning = " ".join(f"{entry['symptom'] or ''} {item.text[entry.end() :]}".split())
            blocks += [Descriptor(code, meaning, line=item.number) for code in named]
        elif isinstance(item, Line) and isinstance(last, Descriptor) and len(last.meaning) <= 2:
            meaning = f"{last.meaning} {item.text.removeprefix(BULLET)}".strip()
            start = next((i for i in range(len(blocks), 0, -1) if blocks[i - 1].line != last.line), 0)
            blocks[start:] = [
                Descriptor(one.code, meaning, line=one.line) if isinstance(one, Descriptor) else one
                for one in blocks[start:]
            ]
        else:
            blocks += blocks_of([item])
    codes = [block.code for block in blocks if isinstance(block, Descriptor)]
    has_page_column = any(_CHART_HEAD.match(line.text) and "page" in line.text.lower() for line in part.lines())
    return Reading(merged(_with_pages_apart(blocks, has_page_column)), codes=tuple(codes))


def _with_pages_apart(blocks: list[Block], has_page_column: bool) -> list[Block]:
    """A page reference is no part of a meaning, and follows it as text. "SOL-2" alone may be a part's name."""
    result: list[Block] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        tail = _PAGE_TAIL.search(block.meaning) if isinstance(block, Descriptor) else None
        if not isinstance(block, Descriptor) or not tail or not (tail["cue"] or tail["title"] or has_page_column):
            result.append(block)
            continue
        result.append(replace(block, meaning=block.meaning[: tail.start()].rstrip(" ,")))
        # Codes that share a line share its reference.
        if not isinstance(following, Descriptor) or (following.line, following.meaning) != (block.line, block.meaning):
            result += blocks_of([Line(block.meaning[tail.start() :].strip(), block.line)])
    return result


def _parted(items: list[Item]) -> list[Item]:
    parted: list[Item] = []
    for item in items:
        if isinstance(item, Line):
            parted += [Line(text, item.number) for text in _RUN_IN_ENTRY.split(_RUN_IN_PAGE.sub(" ", item.text))]
        else:
            parted.append(item)
    return parted


def _table_blocks(table: Table) -> list[Block]:
    """A narrow chart is only its codes. A wider one keeps its table too, since its columns need their heads."""
    rows = [(row, _row_codes(row)) for row in table.rows[1:]]
    is_narrow = all(codes and sum(map(bool, row.texts())) <= 2 for row, codes in rows)
    heads = Line(" / ".join(dict.fromkeys(filter(None, table.rows[0].texts()))), table.number)
    blocks = list(blocks_of([heads if is_narrow else table]))
    for row, codes in rows:
        meaning = next(filter(None, row.texts()[1:]), "")
        blocks += [Descriptor(code, meaning, line=row.number) for code in codes]
    return blocks
