""" "STEP 1. Title", some instructions, "Q. Is it normal?", then answers whose Yes and No are often only pictures."""

import re
from dataclasses import replace

from procedures.core.format.document import Branch, NotInManual, Step
from procedures.core.format.findings import Finding
from procedures.extract.content.prose import blocks_of, inline
from procedures.extract.layouts.outcomes import Answer, read_condition, split_variant, with_answers, with_own_jump
from procedures.extract.layouts.result import Reading
from procedures.extract.layouts.steps import build_step, following_number, with_doubt
from procedures.extract.pages import BULLET, Item, Line, Part, text_of
from procedures.extract.vocabulary import LABELLED_ANSWER, STEP_TITLE

_QUESTION = re.compile(r"Q[.:] ?")
_LEADING_VARIANT = re.compile(r"(<[^<>\w]*\w[^<>]*>) ?:? ?(?=\S)")


def score(part: Part) -> int:
    lines = part.lines()
    asks = any(_QUESTION.match(line.text) or line.text.endswith("?") for line in lines)
    return 90 if asks and any(STEP_TITLE.match(line.text) for line in lines) else 0


def read(part: Part) -> Reading:
    before: list[Item] = []
    groups: list[tuple[str, int, list[Item]]] = []
    for item in part.items:
        if isinstance(item, Line) and (title := STEP_TITLE.match(item.text)):
            rest = item.text[title.end() :]
            groups.append((title["number"], item.number, [replace(item, text=rest)] if rest else []))
        else:
            (groups[-1][2] if groups else before).append(item)
    findings: list[Finding] = []
    steps = [step for number, line, items in groups for step in _steps(number, line, items, findings)]
    return Reading(blocks_of(before), tuple(steps), findings)


def _steps(number: str, line: int, items: list[Item], findings: list[Finding]) -> list[Step]:
    texts = [item.text if isinstance(item, Line) else "" for item in items]
    asked = [i for i, text in enumerate(texts) if _QUESTION.match(text)] or [i for i, t in enumerate(texts) if "?" in t]
    if not asked:
        step = with_own_jump(build_step(number, items, line), text_of(items), following_number(number))
        return [step if step.branches else replace(step, branches=(Branch("", NotInManual(), line=line),))]
    after = items[asked[-1] + 1 :]
    own = items[: asked[-1]] + [item for item in after if not isinstance(item, Line)]
    question = _QUESTION.sub("", texts[asked[-1]], count=1)
    step = replace(build_step(number, [*own, Line("?", line)], line, asks=True), question=question or "?")
    printed = _printed_answers([item for item in after if isinstance(item, Line)])
    answers = _labelled(printed)
    if answers is None:
        texts = [inline(answer.text) for answer, _ in printed]
        step = with_doubt(
            step, "The manual does not show which answer is Yes and which is No. It prints: " + " / ".join(texts)
        )
    elif any(not answer.label for answer, _ in printed):
        findings.append(Finding("inferred-label", "Yes and No are known only by their order.", number, line))
    return with_answers(step, answers or [], following_number(number))


def _printed_answers(lines: list[Line]) -> list[tuple[Answer, str]]:
    """Each with its button's picture, if it has one. A line that nothing marks as an answer continues the last."""
    has_icons = any(line.icon for line in lines)
    all_labelled = {"YES", "NO"} <= {match["label"].upper() for line in lines if (match := _label(line))}
    is_indented = bool(lines) and lines[0].indent > 0
    printed: list[tuple[Answer, str]] = []
    for line in lines:
        label = _label(line)
        is_marked = line.icon if has_icons else not all_labelled and (line.indent > 0 or not is_indented)
        if printed and not label and (not is_marked or not printed[-1][0].text or line.text.startswith(("(", BULLET))):
            last, icon = printed[-1]
            printed[-1] = (replace(last, text=f"{last.text} {line.text}".strip()), icon)
        elif label:
            when = read_condition(label["variant"]) if re.search(r"\w", label["variant"] or "") else None
            printed.append(
                (Answer(label["label"].capitalize(), line.text[label.end() :], line.number, when), line.icon)
            )
        else:
            printed.append((Answer("", line.text, line.number), line.icon))
    return [(_with_variant(answer), icon) for answer, icon in printed]


def _label(line: Line) -> re.Match[str] | None:
    match = LABELLED_ANSWER.match(line.text)
    is_label = match and match["label"].upper() in ("YES", "NO") and (match["mark"] or match.end() == len(line.text))
    return match if is_label else None


def _with_variant(answer: Answer) -> Answer:
    if answer.when:
        return answer
    if leading := _LEADING_VARIANT.match(answer.text):
        return replace(answer, text=answer.text[leading.end() :], when=read_condition(leading[1]))
    text, when = split_variant(answer.text)
    return replace(answer, text=text, when=when)


def _labelled(printed: list[tuple[Answer, str]]) -> list[Answer] | None:
    """Answers for different variants share a label. None unless that leaves exactly a Yes and then a No."""
    if all(answer.label for answer, _ in printed):
        return [answer for answer, _ in printed]
    groups: list[list[tuple[Answer, str]]] = []
    for answer, icon in printed:
        group = groups[-1] if groups else []
        is_variant = answer.when and all(other.when and other.when != answer.when for other, _ in group)
        if group and is_variant and (answer.label, icon) == (group[0][0].label, group[0][1]):
            group.append((answer, icon))
        else:
            groups.append([(answer, icon)])
    if len(groups) != 2 or groups[0][0][0].label == "No" or groups[1][0][0].label == "Yes":
        return None
    answers = []
    for label, group in zip(("Yes", "No"), groups, strict=True):
        answers += [replace(answer, label=label) for answer, _ in group]
    return answers
