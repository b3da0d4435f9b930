"""Find the headings of text that has no markup, and rank those that markup gives."""

import re
from dataclasses import replace

from procedures.importers.cleaning.paragraphs import starts_afresh
from procedures.importers.pages import BULLET, Aside, Heading, Item, Line, Picture, Table
from procedures.importers.vocabulary import (
    NUMBERED,
    STEP_TITLE,
    is_capitals,
    is_code_title,
    is_section_name,
    is_title_case,
    is_tree_title,
    without_outline_number,
)

LONGEST_HEADING = 160
_PARAGRAPH = 60
_LOOK_AHEAD = 8

_CHAPTERS = (
    r"SPECIFICATIONS|SCHEMATIC (?:WIRING|AND ROUTING) DIAGRAMS|DIAGNOSTIC INFORMATION AND PROCEDURES"
    r"|REPAIR INSTRUCTIONS|DESCRIPTION AND OPERATION|SPECIAL TOOLS AND EQUIPMENT|COMPONENT LOCATOR"
)
_CHAPTER = re.compile(_CHAPTERS)
_RUN_IN_CHAPTER = re.compile(rf"(?:^|(?<=[a-z.)])(?<!\bto) )({_CHAPTERS}) (?=[A-Z][^a-z]{{8,}}$)")
_ONLY_CODES = re.compile(r"(?:DTCs?|[PBCU][0-9A-F]{4,5}|OR|AND|or|and|[\s,/-])+")
_TABLE_CAPTION = re.compile(r"(?:Reference )?Table(?: \d+)?(?: (?:on|-) Page \d+)?")


def could_be_heading(text: str) -> bool:
    return (
        len(text) <= LONGEST_HEADING
        and text[-1] not in ".,;:?"
        and not text.startswith(("If ", "Q. ", ">>"))
        and not starts_afresh(text)
    )


def starts_steps(items: list[Item], index: int) -> bool:
    """Whether step 1 comes next, apart from any notices and figures."""
    body = (item for item in items[index + 1 : index + _LOOK_AHEAD] if not isinstance(item, Aside | Picture))
    first = next(body, None)
    return isinstance(first, Line) and bool(re.match(r"1[.)] |STEP 1\b", first.text))


def interrupts_steps(items: list[Item], index: int) -> bool:
    """Whether the numbers carry on past this line, which then belongs to a step."""
    for item in items[index + 1 : index + _LOOK_AHEAD]:
        if not isinstance(item, Line):
            continue
        if step := NUMBERED.match(item.text) or STEP_TITLE.match(item.text):
            return step["number"] != "1"
        if is_section_name(item.text):
            break
    return False


def find_headings(items: list[Item]) -> list[Item]:
    """Articles are headed in capitals if the file has such headings, and otherwise in title case."""
    items = [piece for item in items for piece in _part_chapter(item)]
    has_capitals = any(_is_capital_title(items, index) for index in range(1, len(items)))
    found: list[Item] = []
    article = ""
    for index, item in enumerate(items):
        heading = _heading(items, index, has_capitals, article) if isinstance(item, Line) else None
        if heading and heading.rank == "article":
            article = heading.text
        found.append(heading or item)
    return found


def _part_chapter(item: Item) -> list[Item]:
    if not isinstance(item, Line) or not item.text[-1].isupper():
        return [item]
    return [replace(item, text=piece) for piece in _RUN_IN_CHAPTER.split(item.text) if piece]


def _is_capital_title(items: list[Item], index: int) -> bool:
    line, before = items[index], items[index - 1] if index else None
    return (
        isinstance(line, Line)
        and is_capitals(line.text)
        and line.text[0].isalpha()
        and could_be_heading(line.text)
        and not is_section_name(line.text)
        and not _ONLY_CODES.fullmatch(line.text)
        and not re.match(r"[A-Z]{1,2}\d{1,2} ", line.text)
        and not (isinstance(before, Line) and before.text.endswith((" Reference", ":")))
        and not interrupts_steps(items, index)
    )


def _heading(items: list[Item], index: int, has_capitals: bool, article: str) -> Heading | None:
    line = items[index]
    if not isinstance(line, Line) or not could_be_heading(line.text.rstrip(":") or ":"):
        return None
    text, following = line.text, items[index + 1] if index + 1 < len(items) else None
    if _CHAPTER.fullmatch(text) and index + 1 < len(items) and _is_capital_title(items, index + 1):
        return Heading(text, line.number, "chapter")
    if is_section_name(text):
        is_label = index and isinstance(before := items[index - 1], Line) and before.text.endswith(":")
        return None if is_label or interrupts_steps(items, index) else Heading(text.rstrip(":"), line.number, "section")
    if text.endswith(":") or (_TABLE_CAPTION.fullmatch(text) and article):
        return None
    if _is_capital_title(items, index) or _opens_tree(text, article, has_capitals) or (index == 0 and following):
        return Heading(text, line.number, "article")
    if not _heads_a_body(items, index) or interrupts_steps(items, index):
        return None
    is_within = has_capitals or is_tree_title(article) and not isinstance(following, Table)
    return Heading(text, line.number, "section" if is_within else "article")


def _opens_tree(text: str, article: str, has_capitals: bool) -> bool:
    """A code that the article's own title names is a label inside it."""
    if not is_tree_title(text) or re.search(r" (?:is|are|sets?|runs?) ", text):
        return False
    if _ONLY_CODES.fullmatch(text):
        return not has_capitals and not is_code_title(article) and text.startswith("DTC")
    return text.startswith(("DTC", "Code", "Insp", "Pinp")) and text.partition(":")[0] not in article


def _heads_a_body(items: list[Item], index: int) -> bool:
    line, following = items[index], items[index + 1] if index + 1 < len(items) else None
    if not isinstance(line, Line) or line.indent or len(line.text) > 90 or _ONLY_CODES.fullmatch(line.text):
        return False
    if isinstance(following, Table):
        return line.text[0].isupper()
    before = items[index - 1]
    if not is_title_case(line.text):
        is_set_off = not isinstance(before, Line) or before.text.endswith(".")
        return line.text[0].isupper() and is_set_off and len(line.text) < 50 and starts_steps(items, index)
    if isinstance(following, Line) and not following.text.startswith("If "):
        is_prose = len(following.text) > _PARAGRAPH or following.text.endswith(".")
        opens_sections = is_section_name(following.text) and not (isinstance(before, Line) and before.text[-1] != ".")
        if opens_sections or (is_prose and not is_title_case(following.text)) or following.text.startswith(BULLET):
            return True
    return starts_steps(items, index) or isinstance(following, Aside | Picture)


def rank_markup_headings(items: list[Item], *, one_article: bool) -> list[Item]:
    """With `one_article`, only another top heading or a trouble code's title starts a second."""
    ranked: list[Item] = []
    article_level, article_title, has_body = 0, "", False
    for index, item in enumerate(items):
        if not isinstance(item, Line) or not item.level or STEP_TITLE.match(item.text) or item.text.startswith("Q. "):
            has_body = has_body or not (ranked and isinstance(ranked[-1], Heading) and ranked[-1].rank == "section")
            ranked.append(item)
            continue
        title = without_outline_number(item.text)
        is_deeper = 0 < article_level < item.level
        holds_it = one_article or is_code_title(article_title) or (has_body and article_level > 1)
        is_new_tree = is_tree_title(title) and not _ONLY_CODES.fullmatch(title) and not is_code_title(article_title)
        if is_deeper and (is_section_name(title) or (holds_it and not is_new_tree)):
            ranked.append(Heading(title, item.number, "section"))
            continue
        following = items[index + 1] if index + 1 < len(items) else None
        has_child = isinstance(following, Line) and following.level > item.level and not one_article
        is_chapter = has_child and isinstance(following, Line) and not is_section_name(following.text)
        ranked.append(Heading(title, item.number, "chapter" if is_chapter else "article"))
        article_level, article_title, has_body = item.level, title, False
    return ranked
