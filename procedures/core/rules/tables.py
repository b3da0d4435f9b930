"""A table of rules, built from the cells of a Markdown table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from procedures.core.format.document import Notice, slug
from procedures.core.measures.conversions import US
from procedures.core.measures.units import Unit
from procedures.core.rules.cells import (
    Anything,
    BadCell,
    Cell,
    Codes,
    Figures,
    States,
    as_figures,
    kind_of,
    read_cell,
    state_key,
)

MOST_ROWS = 100
MOST_COLUMNS = 16
LONGEST_CELL = 300
SOMETHING_ELSE = "Something else"

_IF, _THEN = re.compile(r"if:? (\S.*)", re.I), re.compile(r"then:? (\S.*)", re.I)
_CHECKLIST_HEADER = ["condition", "must-be"]
_PAIRS = (("On", "Off"), ("Yes", "No"), ("Open", "Closed"))
_US_UNITS = ("°F", "psi", "inHg", "mph")

NumberedRow = tuple[int, Sequence[str]]


class BadTable(ValueError):
    def __init__(self, problems: list[tuple[int, str]]) -> None:
        super().__init__(problems[0][1])
        self.problems = problems


@dataclass(frozen=True)
class Input:
    """One live value: chosen from `states`, or a trouble code, or else a number."""

    name: str
    key: str
    states: tuple[str, ...] = ()
    is_code: bool = False
    units: tuple[Unit, ...] = ()
    own_unit: str = ""

    @property
    def is_difference(self) -> bool:
        return _names_a_difference(self.name)

    def usual_unit(self, system: str) -> Unit | None:
        """The unit of a bare number: the reader's own if the table prints it, else the table's."""
        at_home = (unit for unit in self.units if (unit.symbol in _US_UNITS) == (system == US))
        return next(at_home, self.units[0] if self.units else None)


@dataclass(frozen=True)
class Requirement:
    input: Input
    printed: str
    cell: Cell


@dataclass(frozen=True)
class Rule:
    """`results` pairs each name with what the row says of it, and leaves out those that it says nothing of."""

    requirements: tuple[Requirement, ...]
    results: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class RuleTable:
    """A checklist is one rule with no results. `lead` and `notices` are what stands beside the table."""

    inputs: tuple[Input, ...]
    rules: tuple[Rule, ...]
    result_names: tuple[str, ...] = ()
    title: str = ""
    key: str = ""
    lead: str = ""
    notices: tuple[Notice, ...] = ()

    @property
    def is_checklist(self) -> bool:
        return not self.result_names


def is_rule_header(header: Sequence[str]) -> bool:
    has_both = any(map(_IF.fullmatch, header)) and any(map(_THEN.fullmatch, header))
    return has_both or [slug(cell) for cell in header] == _CHECKLIST_HEADER


def build_table(header: NumberedRow, rows: Sequence[NumberedRow]) -> RuleTable:
    """Raises BadTable with every problem and its line. A table with a row left out would mislead."""
    line, names = header
    if not 0 < len(rows) <= MOST_ROWS or len(names) > MOST_COLUMNS:
        raise BadTable([(line, f"A table of rules has 1 to {MOST_ROWS} rows and at most {MOST_COLUMNS} columns.")])
    if uneven := [(at, len(cells)) for at, cells in rows if len(cells) != len(names)]:
        raise BadTable([(at, f"This row has {count} cells, but its header has {len(names)}.") for at, count in uneven])
    if long := [at for at, cells in (header, *rows) if any(len(cell) > LONGEST_CELL for cell in cells)]:
        raise BadTable([(at, f"A cell of this row is longer than {LONGEST_CELL} characters.") for at in long])
    return _decisions(line, names, rows) if any(map(_IF.fullmatch, names)) else _checklist(rows)


def _checklist(rows: Sequence[NumberedRow]) -> RuleTable:
    problems = _repeats((line, cells[0]) for line, cells in rows)
    requirements = [_column(name, [(line, printed)], problems) for line, (name, printed) in rows]
    if problems:
        raise BadTable(problems)
    rule = Rule(tuple(requirement for (requirement,) in requirements))
    return RuleTable(tuple(requirement.input for requirement in rule.requirements), (rule,))


def _decisions(line: int, header: Sequence[str], rows: Sequence[NumberedRow]) -> RuleTable:
    conditions, results = (
        {at: named[1][0].upper() + named[1][1:] for at, cell in enumerate(header) if (named := start.fullmatch(cell))}
        for start in (_IF, _THEN)
    )
    unnamed = (cell for at, cell in enumerate(header) if at not in conditions and at not in results)
    problems = [(line, f'Start the heading "{cell[:60]}" with "If" or "Then".') for cell in unnamed]
    for names in (conditions, results):
        problems += _repeats((line, name) for name in names.values())
    columns = [_column(name, [(n, cells[at]) for n, cells in rows], problems) for at, name in conditions.items()]
    said = [tuple((name, cells[at]) for at, name in results.items() if cells[at].strip("-–— ")) for _, cells in rows]
    problems += [(n, "This row gives no result.") for (n, _), row in zip(rows, said, strict=True) if not row]
    if problems:
        raise BadTable(problems)
    rules = tuple(map(Rule, zip(*columns, strict=True), said))
    return RuleTable(tuple(column[0].input for column in columns), rules, tuple(results.values()))


def _repeats(names: Iterable[tuple[int, str]]) -> list[tuple[int, str]]:
    problems, seen = [], {""}
    for line, name in names:
        if slug(name) in seen:
            problems.append((line, f'"{name[:60]}" needs a name of its own in this table.'))
        seen.add(slug(name))
    return problems


def _names_a_difference(name: str) -> bool:
    return bool(re.search(r"\b(?:difference|rise|drop|change|spread)\b", name, re.I))


def _column(name: str, texts: list[tuple[int, str]], problems: list[tuple[int, str]]) -> list[Requirement]:
    cells: list[Cell] = []
    for line, text in texts:
        try:
            cells.append(read_cell(text, difference=_names_a_difference(name)))
        except BadCell as cause:
            problems.append((line, f'{name[:60]}: "{text[:60]}" {cause}.'))
            cells.append(Anything())
    if any(isinstance(cell, Figures) for cell in cells):
        cells = [as_figures(cell) for cell in cells]
    specific = [(*text, cell) for text, cell in zip(texts, cells, strict=True) if not isinstance(cell, Anything)]
    for line, text, cell in specific[1:]:
        if kind_of(cell) != kind_of(specific[0][2]):
            kinds = f"is {kind_of(cell)}, but the column starts with {kind_of(specific[0][2])}"
            problems.append((line, f'{name[:60]}: "{text[:60]}" {kinds}.'))
    live_value = _input(name, [cell for *_, cell in specific])
    return [Requirement(live_value, text, cell) for (_, text), cell in zip(texts, cells, strict=True)]


def _input(name: str, cells: list[Cell]) -> Input:
    if figures := [cell for cell in cells if isinstance(cell, Figures)]:
        units = tuple(dict.fromkeys(unit for cell in figures for unit in cell.units))
        return Input(name, slug(name), units=units, own_unit=figures[0].own_unit)
    if any(isinstance(cell, Codes) for cell in cells):
        return Input(name, slug(name), is_code=True)
    return Input(name, slug(name), states=_choices([cell for cell in cells if isinstance(cell, States)]))


def _choices(cells: list[States]) -> tuple[str, ...]:
    """The states named, and always a way to say that the car is in none of them."""
    named = list({state_key(name): name for cell in cells for name in cell.names}.values())
    for pair in _PAIRS:
        if named and set(map(state_key, named)) <= set(map(state_key, pair)):
            return pair
    if len(named) == 1 and any(cell.is_negated for cell in cells):
        return named[0], f"Not {named[0][0].lower()}{named[0][1:]}"
    return *sorted(named, key=lambda name: int(name) if name.isdecimal() else 0), SOMETHING_ELSE
