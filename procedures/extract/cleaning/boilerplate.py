"""Drop what a page carries that is not the manual: navigation, credits, page numbers, repeated titles."""

import re
from collections import Counter
from itertools import groupby

from procedures.extract.pages import Item, Line, Table
from procedures.extract.vocabulary import LABELLED_ANSWER, NOTICE, NUMBERED, is_section_name

_FURNITURE = re.compile(
    r"< ?[^\d<>|]{2,20}(?:\| ?[^\d<>|]{2,20}){1,3}>|< ?Previous(?: Next ?>)?|Next ?>|Back to [Tt]op|Page \d+ of \d+"
    r"|Revision: .{0,60}|(?:©|Copyright ©?) ?\d{4}.{0,100}|Courtesy of [^a-z]{3,60}|\[x\] Cancel search.*"
    r"|Page: \d+ \| Type: .{0,100}|Table \d+ (?:on|-) Page \d+|[A-Z]\d{11,13}[A-Z]{3}\d{0,10}|[-=_*]{3,}|\{[{%].*[%}]\}"
)
_CREDIT = re.compile(r" Courtesy of [^a-z]{3,60}$")
_PAGE_NUMBER = re.compile(r"(?:Change \d+ )?(?:[A-Z]|\d{1,2}[A-Z]?)-\d{1,4}(?:\.\d)?(?: Change \d+)?|(?:Page )?\d{1,4}")
_EDGE_LINES = 2


def drop_boilerplate(items: list[Item], dropped: set[int]) -> list[Item]:
    kept: list[Item] = []
    titles: list[str] = []
    for item in _with_whole_credits(items, dropped):
        if isinstance(item, Line):
            # A table's title is often printed again under it.
            is_caption = bool(kept) and isinstance(kept[-1], Table) and item.text in titles
            if is_caption:
                titles.clear()
            if is_caption or _FURNITURE.fullmatch(item.text):
                dropped.add(item.number)
                continue
            if "Courtesy" in item.text:
                item.text = _CREDIT.sub("", item.text)
        elif isinstance(item, Table) and kept and isinstance(kept[-1], Line):
            titles = [*titles[-2:], kept[-1].text]
        kept.append(item)
    return kept


def _with_whole_credits(items: list[Item], dropped: set[int]) -> list[Item]:
    """The tail of a credit that was wrapped would pass for a heading, being in capitals."""
    lines = (item.text for item in items if isinstance(item, Line) and "Courtesy" in item.text)
    credits = {credit[0] for text in lines if (credit := _CREDIT.search(f" {text}"))}
    whole: list[Item] = []
    for item in items:
        last = whole[-1] if whole else None
        if isinstance(last, Line) and isinstance(item, Line) and "Courtesy" in last.text[-60:]:
            credit = _CREDIT.search(f" {last.text} {item.text}")
            if credit and credit[0] in credits:
                last.text = f"{last.text} {item.text}"
                dropped.add(item.number)
                continue
        whole.append(item)
    return whole


def drop_page_edges(items: list[Item], dropped: set[int]) -> list[Item]:
    """Drop page numbers, and lines that stand at the top or bottom of a third of the pages."""
    lines = (item for item in items if isinstance(item, Line) and item.page)
    pages = [sorted(page, key=lambda line: line.top) for _, page in groupby(lines, key=lambda line: line.page)]
    edges = [{line.number: line for line in page[:_EDGE_LINES] + page[-_EDGE_LINES:]}.values() for page in pages]
    seen = Counter(shape for edge in edges for shape in {_shape(line.text) for line in edge})
    often = max(3, len(pages) // 3)
    # A bare number is a page's number, and not a step's or a value, only if it keeps pace with the pages.
    offsets = Counter(_offset(line) for edge in edges for line in edge)
    for page, edge in zip(pages, edges, strict=True):
        for line in edge:
            is_outermost = line.top in (page[0].top, page[-1].top)
            keeps_pace = _offset(line) is None or offsets[_offset(line)] >= 3
            is_folio = is_outermost and keeps_pace and _PAGE_NUMBER.fullmatch(line.text)
            if is_folio or (seen[_shape(line.text)] >= often and not _is_content(line.text)):
                dropped.add(line.number)
    return [item for item in items if not (isinstance(item, Line) and item.number in dropped)]


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text)


def _offset(line: Line) -> int | None:
    return int(line.text) - line.page if line.text.isdecimal() and len(line.text) < 6 else None


def _is_content(text: str) -> bool:
    is_structure = LABELLED_ANSWER.match(text) or NUMBERED.match(text) or NOTICE.match(text) or is_section_name(text)
    has_figures = re.search(r"[PBCU]\d[\dA-F]{3}|\d ?(?:N.?m|V|Ω|lb)\b|>>|^STEP", text)
    return bool(is_structure or has_figures) or text.isdigit() or text[-1] in ".?:"
