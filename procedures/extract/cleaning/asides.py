"""Gather warnings, cautions, notes and figure captions, so that layouts never take their lines for steps."""

import re

from procedures.core.format.document import NoticeLevel
from procedures.core.format.syntax import keyword
from procedures.extract.pages import BULLET, Aside, Item, Line, Picture
from procedures.extract.vocabulary import LABELLED_ANSWER, NOTICE, NUMBERED, STEP_TITLE

_LEVELS: dict[str, NoticeLevel] = {"warning": "warning", "danger": "warning", "caution": "caution", "notice": "caution"}
CAPTION = re.compile(r"Fig(?:\.|ure) ?\d[\d-]*(?:[:.] |$)|Scheme \d+$")


def gather_asides(items: list[Item]) -> list[Item]:
    gathered: list[Item] = []
    for item in items:
        last = gathered[-1] if gathered else None
        if not isinstance(item, Line):
            gathered.append(item)
        elif notice := NOTICE.match(item.text.removeprefix(BULLET)):
            gathered.append(_aside(item, notice))
        elif CAPTION.match(item.text):
            if isinstance(last, Picture) and last.name and not CAPTION.match(last.caption):
                last.caption = item.text
            else:
                gathered.append(Picture(item.text, item.number))
        elif isinstance(last, Aside) and _continues(last, item):
            last.lines.append(item)
        else:
            gathered.append(item)
    return gathered


def _aside(line: Line, notice: re.Match[str]) -> Aside:
    text = notice.string[notice.end() :]
    # A label in capitals that is indented, or stands alone with its colon, hangs from the step above it.
    hangs = notice["word"].isupper() and bool(notice["colon"]) and (not text or line.indent > 0)
    lines = [Line(text, line.number, line.page, line.indent)] if text else []
    return Aside(_LEVELS.get(keyword(notice["word"]), "note"), lines, line.number, leads=not hangs)


def _continues(aside: Aside, line: Line) -> bool:
    if NUMBERED.match(line.text) or STEP_TITLE.match(line.text) or LABELLED_ANSWER.match(line.text):
        return False
    if not aside.lines:
        return True
    previous = aside.lines[-1].text
    if line.text.startswith(BULLET):
        return not line.text.endswith("?") and (
            previous.startswith(BULLET) or previous.endswith(":") or not aside.leads
        )
    return previous.endswith(":") and not line.text.endswith("?")
