"""Every torque and angle that the source tightens something to must be listed whole, and nothing else may be."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from procedures.core.format.document import Document, Notice, Torque
from procedures.core.format.plain import block_text
from procedures.core.measures.angles import torques_and_angles
from procedures.core.measures.printed import PrintedFigure, printed_figures
from procedures.core.measures.quantities import Quantity
from procedures.core.measures.shorthand import each_turn, turns_of, with_every_unit
from procedures.core.measures.tightening import LINES_OF_CONTEXT, tightening_figures
from procedures.core.measures.torques import figures_of
from procedures.extract.counting.tracing import Shortfall, Traced, counted, quoted

_Value = tuple[str, Decimal, Decimal]

_SENTENCE_END = re.compile(r"(?<=[.?!])(?<!No\.) (?=[A-Z])")
# The count's own, blunt sign of a tightening, in case the finer one that the layouts use has missed it.
_TIGHTEN_TO = re.compile(r"(?:^|[.:] )(?:Re-?t|T)ighten\b[^.]{0,150} (?:to|additional|another|further) $")
_UNIT_IN_A_HEAD = re.compile(r"(?<![\d.] )(?<![\w.])(?:da)?N ?[·.*•-]? ?m\b")
_SENTENCE = re.compile(r"\b(?:the|is|are|to)\b")
_ROW = re.compile(r"(?:^|[ |])\d{1,3}(?:[.,]\d)?(?:$|[ |])")
_FEWEST_ROWS = 4


def count(document: Document, traced: list[Traced]) -> Iterator[Shortfall]:
    printed = list(_tightenings(traced))
    passes = [one for _, block in document.blocks() if isinstance(block, Torque) for one in block.passes]
    yield from _count_torques(document, printed, passes)
    yield from _count_angles(printed, passes)
    yield from _count_inventions(traced, printed, passes)
    yield from _count_rows(traced, passes)


def _value(quantity: Quantity) -> _Value:
    return quantity.unit.symbol, quantity.low, quantity.high


def _values(text: str) -> set[_Value]:
    return {_value(figure) for figure in torques_and_angles(text) if isinstance(figure, Quantity)}


def _tightenings(traced: list[Traced]) -> Iterator[tuple[Traced, PrintedFigure, str]]:
    """Each with its line, and as it is printed with its conversions."""
    earlier: list[str] = []
    for line in traced:
        heading = line.section.title if line.section else ""
        for sentence in map(with_every_unit, _SENTENCE_END.split(line.words.removeprefix("• "))):
            found = {figure.start: figure for figure in tightening_figures(sentence, [heading, *earlier])}
            for figure in printed_figures(sentence):
                if _TIGHTEN_TO.search(sentence[max(figure.start - 200, 0) : figure.start]):
                    found.setdefault(figure.start, figure)
            for figure in found.values():
                around = sentence[max(figure.start - 40, 0) : figure.start], sentence[figure.end : figure.end + 60]
                times = turns_of(*around).times if figure.is_angle else 1
                yield from [(line, figure, sentence[figure.start : figure.end])] * times
            earlier = [*earlier[2 - LINES_OF_CONTEXT :], sentence]


def _count_torques(
    document: Document, printed: list[tuple[Traced, PrintedFigure, str]], passes: list[str]
) -> Iterator[Shortfall]:
    # One in a notice or an answer holds only in the case that its words give, and stays among them.
    texts = [block_text(block) for _, block in document.blocks() if isinstance(block, Notice)]
    texts += [branch.action for placed in document.steps.values() for branch in placed.step.branches]
    listed = {value for text in (*passes, *texts) for value in _values(text)}
    torques = [(line, figure, text) for line, figure, text in printed if not figure.is_angle]
    if unclear := [(line, text) for line, figure, text in torques if not figure.quantity]:
        yield Shortfall(f"The torque {quoted(unclear[0][1])} cannot be read for certain.", unclear[0][0].number)
    if lost := [(line, text) for line, figure, text in torques if figure.quantity and not _values(text) & listed]:
        yield Shortfall(
            f"The source has {counted(len(torques), 'torque')}, and this page lacks {len(lost):,}, "
            f"starting with {quoted(lost[0][1])}.",
            lost[0][0].number,
        )


def _count_angles(printed: list[tuple[Traced, PrintedFigure, str]], passes: list[str]) -> Iterator[Shortfall]:
    """Three turns of 60° are three stages, so each is counted."""
    turns = (turn for text in passes for turn in each_turn(text))
    left = Counter(_value(one) for text in turns for one in figures_of(text) if one.unit.dimension == "angle")
    angles = [(line, figure, text) for line, figure, text in printed if figure.is_angle and not _is_aside(line, text)]
    lost = []
    for line, figure, text in angles:
        if figure.quantity and left[_value(figure.quantity)]:
            left[_value(figure.quantity)] -= 1
        else:
            lost.append((line, text))
    if lost:
        yield Shortfall(
            f"The source tightens by {counted(len(angles), 'angle')}, and this page lacks {len(lost):,}, "
            f"starting with {quoted(lost[0][0].text)}",
            lost[0][0].number,
        )


def _is_aside(line: Traced, printed: str) -> bool:
    """In a notice, at a step that has no torque for it to go on from."""
    blocks = line.step.step.blocks if line.step else ()
    is_noted = any(isinstance(block, Notice) and printed in block.markdown for block in blocks)
    return is_noted and not any(isinstance(block, Torque) for block in blocks)


def _count_inventions(
    traced: list[Traced], printed: list[tuple[Traced, PrintedFigure, str]], passes: list[str]
) -> Iterator[Shortfall]:
    """A listed torque that, in the source, is part of a longer number or tightens nothing."""
    tightened = {value for _, _, text in printed for value in _values(text)}
    for text in passes:
        first = next(iter(figures_of(text)), None)
        if first and first.unit.dimension == "torque" and not _values(text) & tightened:
            line = next((line for line in traced if first.printed in line.text), None)
            if line:
                message = f"{quoted(first.printed)} is listed as a torque, but the source says {quoted(line.text)}"
                yield Shortfall(message, line.number)
                return


def _count_rows(traced: list[Traced], passes: list[str]) -> Iterator[Shortfall]:
    """Under a head that names the unit, a table's torques are bare numbers."""
    for index, head in enumerate(traced):
        is_head = len(head.text) < 100 and not _SENTENCE.search(head.text)
        if is_head and _UNIT_IN_A_HEAD.search(head.text) and not _values(head.text):
            rows = [line for line in traced[index + 1 :] if _ROW.search(line.text) and not line.text.endswith(".")]
            if len(rows) >= _FEWEST_ROWS and len(passes) * 2 < len(rows):
                message = f"The source has a table of torques under {quoted(head.text)}, and few of its rows were read."
                yield Shortfall(message, head.number)
            return
