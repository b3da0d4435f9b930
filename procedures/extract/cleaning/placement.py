"""A PDF often stores a page's tables, values and figures after its text. Put them back, or admit that we cannot."""

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import groupby

from procedures.extract.cleaning.running_heads import FIGURE_ID
from procedures.extract.pages import BULLET, Heading, Item, Line, Picture
from procedures.extract.vocabulary import NUMBERED

# Points. Two lines closer than this are side by side.
_SAME_ROW = 5
_BARE_VALUE = re.compile(r"(?:[\w -]{1,30} ?: )?Continuity should (?:not )?exist|[\w -]{1,30} : (?:Approx|Battery|\d)")
_TITLE_THEN_VALUE = re.compile(r"(\d{1,3}\. [^a-z]{6,200}) (Continuity should .*|[A-Z][a-z]+ : .*)")


def place_by_height(items: list[Item]) -> list[Item]:
    # Only pages with running heads are known to be one column with its tables stored last.
    has_floats = any(isinstance(item, Heading) for item in items)
    placed: list[Item] = []
    for _, group in groupby(items, key=lambda item: item.page if isinstance(item, Line | Picture) else 0):
        page = list(group)
        lines = [item for item in page if isinstance(item, Line)]
        placed += _placed(lines, [item for item in page if isinstance(item, Picture)], has_floats) if lines else page
    return placed


def _placed(lines: list[Line], pictures: list[Picture], has_floats: bool) -> list[Item]:
    end = next((i for i in range(1, len(lines)) if lines[i].top < lines[i - 1].top - 4 * _SAME_ROW), len(lines))
    flow, floats = lines[:end], lines[end:]
    tops = sorted(line.top for line in flow)
    within = [line for line in floats if tops[0] <= line.top <= tops[-1] + _SAME_ROW]
    beside = sum(bisect_right(tops, line.top + _SAME_ROW) > bisect_right(tops, line.top - _SAME_ROW) for line in within)
    if not has_floats or beside * 4 > len(within):
        # These are columns, which are read in the order they are stored.
        flow, floats = lines, []
    highest: list[float] = []
    for line in flow:
        highest.append(max(line.top, highest[-1]) if highest else line.top)
    slots: dict[int, list[Item]] = {}
    for line in floats:
        slots.setdefault(bisect_right(highest, line.top), []).append(line)
    for picture in pictures:
        slots.setdefault(_end_of_sentence(flow, bisect_right(highest, picture.top + 2 * _SAME_ROW)), []).append(picture)
    placed = list(slots.get(0, ()))
    for index, line in enumerate(flow, 1):
        placed += [line, *slots.get(index, ())]
    return placed


def _end_of_sentence(flow: list[Line], slot: int) -> int:
    while 0 < slot < len(flow) and flow[slot - 1].text[-1] not in ".?" and not NUMBERED.match(flow[slot].text):
        slot += 1
    return slot


def mark_strays(items: list[Item]) -> None:
    """In copied text, what follows a page's last step or answer may belong to any step of that page."""
    items[:] = [piece for item in items for piece in _title_and_value(item)]
    for page, group in groupby(items, key=lambda item: item.page if isinstance(item, Line | Picture) else 0):
        members = list(group)
        for item in members[_flow_end(members) :] if page else ():
            if isinstance(item, Line | Picture):
                item.is_stray = True


def _title_and_value(item: Item) -> list[Item]:
    """A step's title at the foot of a page runs straight into the first of the page's values."""
    if isinstance(item, Line) and (joined := _TITLE_THEN_VALUE.fullmatch(item.text)):
        return [replace(item, text=text) for text in joined.groups()]
    return [item]


def _flow_end(page: list[Item]) -> int:
    anchors = [i for i, item in enumerate(page) if _is_anchor(item)]
    start = anchors[-1] + 1 if anchors else 0
    last = page[start - 1] if anchors else None
    ends_in_answer = isinstance(last, Line) and ">>" in last.text
    has_answers = any(isinstance(item, Line) and ">>" in item.text for item in page)
    for index, item in enumerate(page[start:], start):
        # The page's last step may be only begun, and the values that follow it are then those of earlier steps.
        if has_answers and isinstance(item, Line) and _BARE_VALUE.match(item.text):
            return index
        if isinstance(item, Picture) and FIGURE_ID.fullmatch(item.caption):
            return index
        if ends_in_answer and isinstance(item, Line) and not item.text.startswith((BULLET, "If ", "(", "Refer ")):
            return len(page) if item.text.isupper() or item.text.endswith(":") else index
    return len(page)


def _is_anchor(item: Item) -> bool:
    if not isinstance(item, Line):
        return isinstance(item, Heading)
    is_step = NUMBERED.match(item.text) and (item.text.endswith(".") or item.text.isupper())
    return bool(item.level or is_step or ">>" in item.text)
