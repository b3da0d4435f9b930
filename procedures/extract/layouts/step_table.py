"""A table with a row, or a few, for each step: Step / Action / Value / Yes / No and its relatives."""

import re
from dataclasses import dataclass, field, replace

from procedures.core.format.document import Branch, NotInManual, Step
from procedures.core.format.findings import Finding
from procedures.core.wording import only_confirms_work
from procedures.extract.content.prose import blocks_of, inline
from procedures.extract.layouts.outcomes import Answer, with_answers
from procedures.extract.layouts.result import Reading
from procedures.extract.layouts.steps import build_step, following_number, with_doubt
from procedures.extract.pages import Item, Line, Part, Row, Table, text_of
from procedures.extract.vocabulary import readable

_STEP_HEAD = re.compile(r"(?:test )?steps?(?: no\.?)?|no\.|#", re.I)
_VALUE_HEAD = re.compile(r"values?(?: ?\(s\))?|specifications?|normal results?", re.I)
_RESULT_HEAD = re.compile(r"results?(?: ?/ ?action(?: to take)?)?|action to take|action", re.I)
_LABELS = {"yes": "Yes", "no": "No", "ok": "OK", "ng": "NG"}
_NUMBER = re.compile(r"(?:step ?)?(?P<number>[A-Z]{0,2}\d{1,3}[a-z]?)(?:[.:)]|(?= )|$) ?", re.I)
_BOTH_ANSWERS = re.compile(r"(?:^|(?<=[.)\w] ))(Yes|No)\b:? (?=[A-Z])")
_PLACEHOLDER = re.compile(r"\W*|n/?a", re.I)
_HEAD_ROWS = 3


@dataclass(frozen=True)
class _Columns:
    width: int
    # Answers have a column each, or share the last ones.
    answers: dict[int, str]
    value: int | None


@dataclass
class _Draft:
    number: str
    line: int
    items: list[Item] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)


def score(part: Part) -> int:
    return 100 if any(isinstance(item, Table) and _head(item) for item in part.items) else 0


def read(part: Part) -> Reading:
    """A table that is cut by a page or a figure carries on in the next one."""
    before: list[Item] = []
    drafts: list[_Draft] = []
    between: list[Item] = []
    columns = None
    for item in part.items:
        head = _head(item) if isinstance(item, Table) else None
        if isinstance(item, Table) and (head or (columns and _carries_on(item, drafts))):
            start, columns = head or (-1, columns)
            assert columns
            (drafts[-1].items if drafts else before).extend(between)
            between = []
            _read_rows(item.rows, start, columns, before, drafts)
        else:
            between.append(item)
    numbers = [draft.number for draft in drafts]
    steps: list[Step] = []
    findings: list[Finding] = []
    for index, draft in enumerate(drafts):
        following = numbers[index + 1] if index + 1 < len(numbers) else following_number(draft.number)
        steps += _steps(draft, following, findings)
    return Reading(blocks_of(before + between), tuple(steps), findings)


def _head(table: Table) -> tuple[int, _Columns] | None:
    for index, row in enumerate(table.rows[:_HEAD_ROWS]):
        if columns := _columns(row.texts()):
            return index, columns
    return None


def _columns(heads: list[str]) -> _Columns | None:
    if len(heads) < 2 or not (_STEP_HEAD.fullmatch(heads[0]) or heads[0].lower() in ("", "action", "inspection")):
        return None
    answers = {column: _LABELS[head.lower()] for column, head in enumerate(heads) if head.lower() in _LABELS}
    value = next((column for column, head in enumerate(heads) if _VALUE_HEAD.fullmatch(head)), None)
    named = [head.lower() for head in heads if head]
    shares = len(named) > 1 and _RESULT_HEAD.fullmatch(named[-1]) and ("inspection" in named or "test step" in named)
    return _Columns(len(heads), answers, value) if len(answers) == 2 or shares else None


def _carries_on(table: Table, drafts: list[_Draft]) -> bool:
    first = _NUMBER.match(text_of(table.rows[0].cells[0])) if table.rows[0].cells else None
    return bool(drafts and first and first["number"] == following_number(drafts[-1].number))


def _read_rows(rows: list[Row], head: int, columns: _Columns, before: list[Item], drafts: list[_Draft]) -> None:
    seen: set[int] = set()
    for index, row in enumerate(rows):
        if index == head or _columns(row.texts()):
            continue
        # A cell that spans rows is read once.
        cells = [[] if id(cell) in seen else list(cell) for cell in row.cells]
        seen.update(map(id, row.cells))
        number = _take_number(cells[0]) if cells else ""
        if number and not (drafts and drafts[-1].number == number and not _has_both(drafts[-1])):
            drafts.append(_Draft(number, row.number))
        if drafts:
            _read_cells(cells, row.number, columns, drafts[-1])
        else:
            before += [item for cell in cells for item in cell]


def _has_both(draft: _Draft) -> bool:
    return len({answer.label for answer in draft.answers}) > 1


def _take_number(cell: list[Item]) -> str:
    first = cell[0] if cell else None
    match = _NUMBER.match(first.text) if isinstance(first, Line) else None
    if not match or not isinstance(first, Line):
        return ""
    rest = first.text[match.end() :]
    is_sub_step = rest and match[0][0].isdigit() and match[0].rstrip()[-1] in ".)" and len(cell) > 1
    if is_sub_step and isinstance(cell[1], Line) and _NUMBER.match(cell[1].text) and not cell[1].text.startswith("1"):
        return ""
    cell[:1] = [replace(first, text=rest)] if rest else []
    return match["number"]


def _read_cells(cells: list[list[Item]], line: int, columns: _Columns, draft: _Draft) -> None:
    if not columns.answers:
        _read_shared_answers(cells, line, draft)
        return
    while len(cells) > columns.width and not cells[-1]:
        cells.pop()
    if len(cells) > columns.width:
        # With a cell too many, nothing says which column is which.
        draft.items += [item for cell in cells[:2] for item in cell]
        draft.unplaced += filter(None, map(text_of, cells[2:]))
        return
    if (
        columns.value is not None
        and len(cells) == columns.width - 1
        and _leads_on(text_of(cells[columns.value - 1 :][:2][-1]))
    ):
        cells.insert(columns.value, [])
    for column, cell in enumerate(cells):
        text = text_of(cell)
        if column in columns.answers:
            _add_answer(draft, columns.answers[column], text, line)
        elif column == columns.value:
            draft.values += [] if _PLACEHOLDER.fullmatch(text) else [text]
        else:
            draft.items += cell


def _leads_on(text: str) -> bool:
    """A row that leaves out its Value cell has an answer in that place."""
    return bool(re.match(r"go to|system ok|refer to", text, re.I))


def _add_answer(draft: _Draft, label: str, text: str, line: int) -> None:
    if _PLACEHOLDER.fullmatch(text):
        return
    for index, answer in enumerate(draft.answers):
        if answer.label == label:
            draft.answers[index] = replace(answer, text=answer.text if text == answer.text else f"{answer.text} {text}")
            return
    draft.answers.append(Answer(label, text, line))


def _read_shared_answers(cells: list[list[Item]], line: int, draft: _Draft) -> None:
    label = ""
    for index, cell in enumerate(cells):
        text = text_of(cell)
        if text.lower() in _LABELS:
            label = _LABELS[text.lower()]
        elif label:
            _add_answer(draft, label, text, line)
        elif index and index == len(cells) - 1 and _BOTH_ANSWERS.match(text):
            _split_answers(text, line, draft)
        elif index and index == len(cells) - 1 and draft.answers and text:
            _add_answer(draft, draft.answers[-1].label, text, line)
        else:
            draft.items += cell


def _split_answers(text: str, line: int, draft: _Draft) -> None:
    """ "No" can also open a sentence of the Yes answer. If it could be either, neither answer is offered."""
    marks = list(_BOTH_ANSWERS.finditer(text))
    later = [mark for mark in marks[1:] if mark[1] != marks[0][1]]
    later = [mark for mark in later if not re.match(r"[A-Z]{2,4}s\b", text[mark.end() :])]
    if len(later) > 1:
        draft.unplaced.append(text)
        return
    _add_answer(draft, marks[0][1], text[marks[0].end() : later[0].start() if later else None], line)
    if later:
        _add_answer(draft, later[0][1], text[later[0].end() :], line)


def _steps(draft: _Draft, following: str, findings: list[Finding]) -> list[Step]:
    step = build_step(draft.number, draft.items, draft.line, asks=True)
    step = replace(step, title=readable(step.title), expected="; ".join(filter(None, [step.expected, *draft.values])))
    if draft.unplaced:
        printed = inline(" / ".join(draft.unplaced))
        step = with_doubt(step, f"The table does not show which answer is which. It prints: {printed}")
        findings.append(Finding("unread", "its row does not show which answer is which.", draft.number, draft.line))
    answers = draft.answers
    if len(answers) == 1 and answers[0].label == "No" and only_confirms_work(step):
        step = with_doubt(step, "The only answer is printed under No, although the question asks if the work is done.")
    if not answers and not step.question:
        step = replace(step, branches=(Branch("", NotInManual(), line=draft.line),))
    return with_answers(step, answers, following)
