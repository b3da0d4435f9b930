"""Numbered steps whose answers are lines of their own: "YES >> GO TO 4", "NO - Go to step 11", "NG >> Repair".

Either each step has a title in capitals, over sub-steps that count from 1, or all are one running sequence in which
only some steps ask.
"""

import re
from dataclasses import dataclass, field, replace

from procedures.core.format.document import Branch, Finish, NotInManual, Step
from procedures.extract.content.prose import blocks_of
from procedures.extract.layouts.outcomes import (
    Answer,
    ends_in_jump,
    read_condition,
    with_answers,
    with_conditional_jumps,
    with_own_jump,
)
from procedures.extract.layouts.result import Reading
from procedures.extract.layouts.steps import build_step, following_number, take_leading, with_doubt
from procedures.extract.pages import BULLET, Item, Line, Part
from procedures.extract.vocabulary import LABELLED_ANSWER, NUMBERED, readable

_TITLED = re.compile(
    r"(?P<number>\d{1,3}(?=\.)|[A-Z]{1,2}\d{1,2}(?= ))\.? "
    r"(?P<title>[A-Z][^a-z]{3,}$|[A-Z]{3,} [^a-z]{3,}(?= [A-Z][a-z]))"
    r"|(?P<mixed>\d{1,3})\. (?=(?:CHECK|INSPECT|VERIFY|DETECT|PERFORM|REPLACE|CONFIRM) [A-Z\d])"
)
_ARROW = re.compile(r"(?P<label>[^<>]{0,60}?) ?>> ?(?!.*(?:<<|>>))")
_ARROW_TREE = re.compile(r"(?:YES|NO|OK|NG|Yes|No)\b.{0,60}>>|>> ?[A-Z][A-Za-z]+ ")
_CHOICE = re.compile(r"(?:OK or NG|Yes or No)\??", re.I)
_LABELS = {"YES": "Yes", "NO": "No"}


@dataclass
class _Draft:
    number: str
    line: int
    items: list[Item]
    answers: list[Answer] = field(default_factory=list)
    # The page that the last answer is on, while more lines may still belong to it.
    open_page: int | None = None

    def has_question(self) -> bool:
        return any(isinstance(item, Line) and "?" in item.text for item in self.items)


def score(part: Part) -> int:
    lines = part.lines()
    style = _style(lines) if len(lines) > 1 else ""
    if not style:
        return 0
    has_titles = any(_TITLED.match(line.text) for line in lines)
    return 80 if has_titles or (style != "bare" and any(NUMBERED.match(line.text) for line in lines)) else 0


def _style(lines: list[Line]) -> str:
    """How answers are marked. The plainer ways are trusted only when no clearer one is used."""
    if any(_ARROW_TREE.match(line.text) for line in lines):
        return "arrow"
    found = [match for line in lines if (match := LABELLED_ANSWER.match(line.text))]
    for style, matches in (("marked", [match for match in found if match["mark"]]), ("bare", found)):
        if {"yes", "no"} <= {match["label"].lower() for match in matches}:
            return style
    return ""


def read(part: Part) -> Reading:
    lines = part.lines()
    style, is_titled = _style(lines), any(_TITLED.match(line.text) for line in lines)
    before: list[Item] = []
    drafts: list[_Draft] = []
    for item in part.items:
        if isinstance(item, Line) and (draft := _new_step(item, is_titled, drafts)):
            if drafts and not is_titled:
                # In a running sequence, a figure stands over the step that needs it.
                draft.items[:0] = take_leading(drafts[-1].items, figures_lead=True)
            drafts.append(draft)
        elif not drafts:
            before.append(item)
        elif isinstance(item, Line):
            _add_line(drafts[-1], item, style)
        else:
            drafts[-1].items.append(item)
    steps: list[Step] = []
    for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
        steps += _steps(draft, following.number if following else "", is_titled)
    return Reading(blocks_of(before), tuple(steps))


def _new_step(line: Line, is_titled: bool, drafts: list[_Draft]) -> _Draft | None:
    if is_titled and (titled := _TITLED.match(line.text)) and ">>" not in line.text and "GO TO" not in line.text:
        texts = [readable((titled["title"] or "").strip()), line.text[titled.end() :].strip()]
        return _Draft(titled["number"] or titled["mixed"], line.number, [replace(line, text=t) for t in texts if t])
    numbered = None if is_titled else NUMBERED.match(line.text)
    if not numbered or not numbered["number"].isdigit():
        return None
    if drafts and int(numbered["number"]) <= int(drafts[-1].number) and not drafts[-1].answers:
        return None
    return _Draft(numbered["number"], line.number, [replace(line, text=line.text[numbered.end() :])])


def _add_line(draft: _Draft, line: Line, style: str) -> None:
    if answer := _answer(line, style, draft):
        same = [i for i, one in enumerate(draft.answers) if (one.label, one.when) == (answer.label, answer.when)]
        if same:
            answer = replace(answer, text=f"{draft.answers.pop(same[0]).text} {answer.text}")
        draft.answers.append(answer)
        draft.open_page = line.page
    elif draft.open_page is not None and _continues_answer(draft, line, style):
        last = draft.answers[-1]
        draft.answers[-1] = replace(last, text=f"{last.text} {line.text}".strip())
    else:
        draft.open_page = None
        is_choice = _CHOICE.fullmatch(line.text) and not draft.has_question()
        draft.items.append(replace(line, text=line.text.rstrip("?") + "?") if is_choice else line)


def _answer(line: Line, style: str, draft: _Draft) -> Answer | None:
    match = LABELLED_ANSWER.match(line.text)
    if style == "arrow" and not (match and match["mark"] == ">>"):
        arrow = _ARROW.match(line.text)
        return Answer(arrow["label"], line.text[arrow.end() :], line.number) if arrow else None
    if not match or (style == "marked" and not match["mark"]) or (style != "arrow" and match["label"] in ("OK", "NG")):
        return None
    label = _LABELS.get(match["label"], match["label"])
    # "No DTC is stored" is a sentence, unless a Yes is waiting for its No.
    if style == "bare" and [answer.label for answer in draft.answers] != (["Yes"] if label == "No" else []):
        return None
    when = read_condition(match["variant"]) if match["variant"] and match["variant"].strip("<>() ") else None
    return Answer(label, line.text[match.end() :], line.number, when)


def _continues_answer(draft: _Draft, line: Line, style: str) -> bool:
    """Where a page cuts through a table's row, the rest of the step is stored after its answer."""
    text = draft.answers[-1].text
    if line.text.endswith("?") and not draft.has_question():
        return False
    if line.text.startswith((BULLET, "(", "If ")) or not text.endswith((".", ")")):
        return True
    return not ends_in_jump(text) and (line.page == draft.open_page or (style == "bare" and draft.has_question()))


def _steps(draft: _Draft, following: str, is_titled: bool) -> list[Step]:
    step = build_step(
        draft.number, draft.items, draft.line, asks=is_titled or bool(draft.answers) or draft.has_question()
    )
    if draft.answers or step.question:
        return with_answers(step, draft.answers, following_number(draft.number))
    lines = [item.text.removeprefix(BULLET) for item in draft.items if isinstance(item, Line)]
    if is_titled or not following:
        step = with_own_jump(step, " ".join(lines), following_number(draft.number))
    else:
        step = with_conditional_jumps(step, lines, following, Finish())
    if step.branches or (following and not is_titled):
        return [step]
    if is_titled:
        step = with_doubt(step, "This step is cut off before its answers. Any value shown may belong to another step.")
    return [replace(step, branches=(Branch("", NotInManual() if is_titled else Finish(), line=draft.line),))]
