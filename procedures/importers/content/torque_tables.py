"""Torques in tables, where a unit may stand only in a column's head and a name only in the row above."""

import re
from dataclasses import replace

from procedures.core.document import Torque
from procedures.core.units import read_unit
from procedures.importers.cleaning.characters import LONGEST_LINE
from procedures.importers.content.torques import FIRST_PASS, IS_ENGINE_OUTPUT, NEXT_PASS, PASS_NAME, printed_figures
from procedures.importers.pages import BULLET, Line, Table

_BARE_VALUE = re.compile(r"(?P<value>\d[\d.,]*(?: ?(?:[-–—~±]|to) ?\d[\d.,]*)?) ?(?P<footnote>\*+|[a-e])?")


def table_torques(table: Table) -> list[Torque | Line]:
    """Nothing unless the table holds a torque. Its other rows stay in their place as lines of text."""
    units: dict[int, list[str]] = {}
    found: list[Torque | Line] = []
    group = ""
    for index, row in enumerate(table.rows):
        cells = row.texts()
        if not index or not any(map(str.isdigit, "".join(cells))):
            units = {column: named for column, cell in enumerate(cells) if (named := _head_units(cell))} or units
        figures = {column: _with_unit(cell, units.get(column, [])) for column, cell in enumerate(cells)}
        figures = {column: cell for column, cell in figures.items() if _holds_figure(cell, cells)}
        words = [cell for column, cell in enumerate(cells) if column not in figures and re.search(r"\w", cell)]
        name = ", ".join(dict.fromkeys(words))
        last = found[-1] if found else None
        if figures:
            _add_row(found, name, group, list(dict.fromkeys(figures.values())), row.number)
        elif isinstance(last, Torque) and PASS_NAME.match(name.removeprefix(BULLET)):
            found[-1] = replace(last, passes=(*last.passes, name.removeprefix(BULLET)))
        elif words:
            found.append(Line(" / ".join(dict.fromkeys(words)), row.number))
            group = name if len(words) == 1 else ""
    return found if any(isinstance(one, Torque) for one in found) else []


def _head_units(head: str) -> list[str]:
    pieces = re.split(r"[(){}\[\],:]|(?i:(?:tightening )?torque|specifications?)", head[:100])
    spellings = [piece.strip() for piece in pieces]
    return [spelling for spelling in spellings if (unit := read_unit(spelling)) and unit.dimension == "torque"]


def _with_unit(cell: str, units: list[str]) -> str:
    pieces = [piece.strip() for piece in re.split(r"[(){}]|, ", cell) if piece.strip()] if units else []
    values = list(filter(None, map(_BARE_VALUE.fullmatch, pieces)))
    if not values or len(values) < len(pieces) or len(values) > len(units):
        return cell
    named = zip(values, units, strict=False)
    first, *others = (f"{one['value']} {unit} {one['footnote'] or ''}".strip() for one, unit in named)
    return f"{first} ({', '.join(others)})" if others else first


def _holds_figure(cell: str, cells: list[str]) -> bool:
    figures = printed_figures(cell)
    if not figures or IS_ENGINE_OUTPUT.match(cell, figures[0].end):
        return False
    return any(not figure.is_angle for figure in figures) or any(map(PASS_NAME.search, cells))


def _add_row(found: list[Torque | Line], name: str, group: str, figures: list[str], line: int) -> None:
    is_member = name.startswith(BULLET) or bool(PASS_NAME.match(name))
    name = name.removeprefix(BULLET)
    stage = PASS_NAME.search(name)
    label = name[stage.start() :] if stage else ""
    fastener = ", ".join(filter(None, [group if is_member else "", name.removesuffix(label).strip(" ,-:")]))
    # Each figure of the row repeats the name.
    fastener = fastener[:LONGEST_LINE]
    for passes in _alternatives(figures):
        passes[0] = f"{label}: {passes[0]}" if label else passes[0]
        last = found[-1] if found else None
        if label and not FIRST_PASS.match(label) and isinstance(last, Torque) and fastener in (last.fastener, group):
            found[-1] = replace(last, passes=(*last.passes, *passes))
        else:
            found.append(Torque(fastener, tuple(passes), line=line))


def _alternatives(figures: list[str]) -> list[list[str]]:
    """Figures in one cell are passes only if its words say so. Otherwise each stands alone, with its own words."""
    cell, *conversions = figures
    spans = printed_figures(cell)
    if len(spans) == 1:
        return [[f"{cell} ({', '.join(conversions)})" if conversions else cell]]
    ends = [*(span.end for span in spans[:-1]), len(cell)]
    # With words only after each figure, as in "20 Nm (old) 25 Nm (new)", the cut comes before the next one.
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
