"""Torques in tables, where a unit may stand only in a column's head and a name only in the row above."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from procedures.core.format.document import Torque
from procedures.core.measures.fasteners import could_be_the_same, without_stage_words
from procedures.core.measures.numbers import NUMBER
from procedures.core.measures.printed import PrintedFigure, printed_figures
from procedures.core.measures.shorthand import each_turn, with_every_unit
from procedures.core.measures.tightening import LINES_OF_CONTEXT, PASS_NAME, tightening_figures
from procedures.core.measures.units import UNITS, Unit, read_unit
from procedures.extract.cleaning.characters import LONGEST_LINE
from procedures.extract.content.torques import FIRST_PASS, NEXT_PASS
from procedures.extract.pages import BULLET, Line, Row, Table

_LONGEST_CUE = 200
_RANGE = rf"{NUMBER}(?: ?(?:[-–—~±]|to) ?{NUMBER})?"
_BARE_VALUE = re.compile(rf"(?P<value>{_RANGE}) ?(?P<footnote>\*+|[a-e])?")
_STAGE_HEAD = re.compile(r"(?:tightening |torque )?(stage|step|pass)(?: no\.?| number)?", re.I)
_ANGLE_HEAD = re.compile(r"(?:tightening )?angle", re.I)
_STAGE_NUMBER = re.compile(r"(\d)(?:st|nd|rd|th|\.)?")
_BARE_IN_A_SUM = re.compile(rf"{_RANGE}(?= ?(?:\+|→|then\b|$))")


@dataclass(frozen=True)
class _Cell:
    """One that holds a torque or an angle, with the unit from its column's head."""

    text: str
    head: str
    first: PrintedFigure


def table_torques(table: Table) -> list[Torque | Line]:
    """Nothing unless the table holds a torque. Its other rows stay in their place as lines of text."""
    heads: dict[int, str] = {}
    found: list[Torque | Line] = []
    group = ""
    earlier: list[str] = []
    for index, row in enumerate(table.rows):
        texts = row.texts()
        if _is_head(texts, is_first=not index):
            heads = {column: text[:_LONGEST_CUE] for column, text in enumerate(texts)}
        cells = _cells(row, heads)
        others = [_said(text, heads.get(column, "")) for column, text in enumerate(texts) if column not in cells]
        said = " ".join(dict.fromkeys(others))[:_LONGEST_CUE]
        stages = _stages(cells, said, earlier)
        earlier = [*earlier[1 - LINES_OF_CONTEXT :], f"{said}: {next((cell.text for cell in stages.values()), '')}"]
        words = [text for column, text in enumerate(texts) if column not in stages and re.search(r"\w", text)]
        last = found[-1] if found else None
        if stages or (isinstance(last, Torque) and PASS_NAME.match(last.passes[-1])):
            words = _with_stage_named(words, texts, heads, is_tightened=bool(stages))
        if stages:
            # A value that is no tightening stays in view, but is no part of the name.
            asides = [f"{cell.head}: {cell.text}".lstrip(": ") for at, cell in cells.items() if at not in stages]
            name = ", ".join(dict.fromkeys(word for word in words if word not in {texts[at] for at in cells}))
            found += [Line(f"{name} / {aside}", row.number) for aside in asides]
            _add_row(found, name, group, _distinct(stages, row), row.number)
        elif isinstance(last, Torque) and PASS_NAME.match(name := ", ".join(dict.fromkeys(words)).removeprefix(BULLET)):
            found[-1] = replace(last, passes=(*last.passes, name))
        elif words:
            found.append(Line(" / ".join(dict.fromkeys(words)), row.number))
            group = words[0] if len(words) == 1 else ""
    return found if any(isinstance(one, Torque) for one in found) else []


def _with_stage_named(words: list[str], texts: list[str], heads: dict[int, str], *, is_tightened: bool) -> list[str]:
    """Under the head "Stage", a bare 2 is "Stage 2", and no part of a fastener's name."""
    for column, text in enumerate(texts):
        head, number = _STAGE_HEAD.fullmatch(heads.get(column, "")), _STAGE_NUMBER.fullmatch(text)
        if head and number:
            label, others = f"{head[1].capitalize()} {number[1]}", [word for word in words if word != text]
            return [*others, label] if is_tightened else [label, *others]
    return words


def _is_head(texts: list[str], *, is_first: bool) -> bool:
    if is_first:
        return not any(map(printed_figures, texts))
    return not any(map(str.isdigit, "".join(texts))) and any(map(_head_units, texts))


def _cells(row: Row, heads: dict[int, str]) -> dict[int, _Cell]:
    texts = (
        (column, _with_unit(with_every_unit(text), _head_units(heads.get(column, ""))))
        for column, text in enumerate(row.texts())
    )
    return {at: _Cell(text, heads.get(at, ""), figures[0]) for at, text in texts if (figures := printed_figures(text))}


def _said(text: str, head: str) -> str:
    """A bare number says nothing without its head, such as "Power (kW)"."""
    return f"{head} {text}" if _BARE_VALUE.fullmatch(text) else text


def _distinct(cells: dict[int, _Cell], row: Row) -> list[_Cell]:
    """A cell that spans two columns counts once, but two cells of 90° are two passes."""
    keys = (
        id(row.cells[at]) if cell.first.is_angle or PASS_NAME.search(cell.head) else cell.text
        for at, cell in cells.items()
    )
    return list(dict(zip(keys, cells.values(), strict=True)).values())


@lru_cache(maxsize=64)
def _head_units(head: str) -> list[str]:
    if _ANGLE_HEAD.fullmatch(head):
        return ["°"]
    pieces = re.split(r"[(){}\[\],:]|(?i:(?:tightening )?(?:torque|angle)|specifications?)", head[:100])
    spellings = [piece.strip() for piece in pieces]
    return [one for one in spellings if (unit := read_unit(one)) and unit.dimension in ("torque", "angle")]


def _with_unit(cell: str, units: list[str]) -> str:
    if units and len(cell) <= _LONGEST_CUE and _BARE_IN_A_SUM.match(cell) and NEXT_PASS.search(cell):
        # In "30 + 90°" only the torque lacks its unit, and in a column of angles "90 + 90" all do.
        # After a torque and a plus sign, a bare number may be an angle that has lost its sign.
        head, plus, rest = (
            (cell, "", "") if read_unit(units[0]) == UNITS["°"] else cell.partition(" +" if " +" in cell else "+")
        )
        return _BARE_IN_A_SUM.sub(lambda value: f"{value[0]} {units[0]}", head) + plus + rest
    pieces = [piece.strip() for piece in re.split(r"[(){}]|, ", cell) if piece.strip()] if units else []
    values = list(filter(None, map(_BARE_VALUE.fullmatch, pieces)))
    if not values or len(values) < len(pieces) or len(values) > len(units):
        return cell
    named = zip(values, units, strict=False)
    first, *others = (f"{one['value']} {unit} {one['footnote'] or ''}".strip() for one, unit in named)
    return f"{first} ({', '.join(others)})" if others else first


def _stages(cells: dict[int, _Cell], said: str, earlier: list[str]) -> dict[int, _Cell]:
    """The cells to which something is tightened. `said` is the rest of their row."""
    stages: dict[int, _Cell] = {}
    for column, cell in cells.items():
        wordings = (f"{said}: {cell.text}", f"{said}: {cell.head}: {cell.text}")
        # A head such as "Old torque" can rule a torque out, and one such as "Stage 2" can rule an angle in.
        is_stage = (any if cell.first.is_angle else all)(tightening_figures(words, earlier) for words in wordings)
        if is_stage or (stages and cell.first.is_angle):
            stages[column] = cell
    return stages


def _add_row(found: list[Torque | Line], name: str, group: str, cells: list[_Cell], line: int) -> None:
    is_member = name.startswith(BULLET) or bool(PASS_NAME.match(name))
    name = name.removeprefix(BULLET)
    stage = PASS_NAME.search(name)
    label = name[stage.start() :] if stage else ""
    fastener = ", ".join(filter(None, [group if is_member else "", name.removesuffix(label).strip(" ,-:")]))
    # Each value of the row repeats the name.
    fastener = fastener[:LONGEST_LINE]
    for alternative in _alternatives(cells):
        passes = [turn for printed in alternative for turn in each_turn(printed)]
        # An angle on a row of its own goes on from the row above.
        goes_on = not FIRST_PASS.match(label) if label else printed_figures(passes[0])[0].is_angle
        passes[0] = f"{label}: {passes[0]}" if label else passes[0]
        last = found[-1] if found else None
        if goes_on and isinstance(last, Torque) and _is_same(fastener, last, group):
            if not label and not could_be_the_same(fastener, last.fastener):
                passes[0] = f"{name}: {passes[0]}"
            found[-1] = replace(last, passes=(*last.passes, *passes))
        else:
            found.append(Torque(fastener, tuple(passes), line=line))


def _is_same(fastener: str, last: Torque, group: str) -> bool:
    return fastener in (last.fastener, group) or could_be_the_same(without_stage_words(fastener), last.fastener)


def _alternatives(cells: list[_Cell]) -> list[list[str]]:
    """A torque's other cells are its conversions, its later passes, or torques for other cases."""
    first, *others = cells
    later = [
        cell for cell in others if cell.first.is_angle or (PASS_NAME.search(cell.head) and cell.head != first.head)
    ]
    cases = [cell for cell in others if cell not in later and _unit_of(cell) == _unit_of(first)]
    conversions = [cell.text for cell in others if cell not in later and cell not in cases]
    if cases:
        alternatives = [[f"{cell.head}: {cell.text}".lstrip(": ")] for cell in (first, *others) if cell not in later]
    else:
        alternatives = _cell_alternatives(first.text, conversions)
    passes = [printed for cell in later for passes in _cell_alternatives(cell.text, []) for printed in passes]
    return [[*alternative, *passes] for alternative in alternatives]


def _unit_of(cell: _Cell) -> Unit | None:
    return cell.first.quantity.unit if cell.first.quantity else None


def _cell_alternatives(cell: str, conversions: list[str]) -> list[list[str]]:
    """Values in one cell are passes only if its words say so. Otherwise each stands alone, with its own words."""
    spans = printed_figures(cell)
    if len(spans) == 1:
        return [[f"{cell} ({', '.join(conversions)})" if conversions else cell]]
    ends = [*(span.end for span in spans[:-1]), len(cell)]
    # With words only after each value, as in "20 Nm (old) 25 Nm (new)", the cut comes before the next one.
    if not spans[0].start and not NEXT_PASS.search(cell):
        ends = [*(span.start for span in spans[1:]), len(cell)]
    alternatives: list[list[str]] = []
    for span, start, end in zip(spans, [0, *ends], ends, strict=False):
        printed = re.sub(r"^[\s,;+→]*(?:then )?", "", cell[start:end]).strip(" ,;")
        if alternatives and (span.is_angle or NEXT_PASS.search(cell[start : span.start + 1])):
            alternatives[-1].append(printed)
        else:
            alternatives.append([printed])
    alternatives[-1][-1] += "".join(f" [{conversion}]" for conversion in conversions)
    return alternatives
