"""What a table of rules says about some live values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from procedures.core.measures.conversions import METRIC
from procedures.core.readings.typed import BadReading
from procedures.core.rules.cells import Anything, Value, state_key
from procedures.core.rules.tables import Input, Requirement, Rule, RuleTable
from procedures.core.rules.values import read_value, said

Standing = Literal["met", "not met", "unknown"]
Verdict = Literal["expected", "needs values", "rows disagree", "not in manual"] | Standing


@dataclass(frozen=True)
class Outcome:
    """A checklist's verdict is a `Standing`, and it alone has `standings`. `shown` and `errors` are by input key.

    `results` are those that no further value could change. `conflicts` are those on which rows that fit disagree.
    """

    verdict: Verdict
    results: dict[str, str] = field(default_factory=dict)
    conflicts: dict[str, list[str]] = field(default_factory=dict)
    needed: tuple[Input, ...] = ()
    standings: tuple[tuple[Requirement, Standing], ...] = ()
    shown: dict[str, str] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)


def evaluate(table: RuleTable, typed: Mapping[str, str], *, decimal_mark: str = ".", units: str = METRIC) -> Outcome:
    """`typed` is by input key. A value that is blank or cannot be read counts as unknown."""
    values: dict[str, Value] = {}
    shown, errors = {}, {}
    for wanted in table.inputs:
        if text := typed.get(wanted.key, "").strip():
            try:
                values[wanted.key] = read_value(wanted, text, decimal_mark, units)
                shown[wanted.key] = said(wanted, values[wanted.key], decimal_mark)
            except BadReading as cause:
                errors[wanted.key] = str(cause)
    outcome = _checked(table, values) if table.is_checklist else _decided(table, values)
    return replace(outcome, shown=shown, errors=errors)


def _standings(column: Sequence[Requirement], values: Mapping[str, Value]) -> list[Standing]:
    """How each cell of one input stands. "Any other" is met when no other cell is."""
    cells, value = [requirement.cell for requirement in column], values.get(column[0].input.key)
    if value is None:
        return ["met" if cell == Anything() else "unknown" for cell in cells]
    holds = [not isinstance(cell, Anything) and cell.holds(value) for cell in cells]
    catch_alls = [Anything()] if any(holds) else [Anything(), Anything(is_other=True)]
    return ["met" if held or cell in catch_alls else "not met" for cell, held in zip(cells, holds, strict=True)]


def _together(standings: Sequence[Standing]) -> Standing:
    return "not met" if "not met" in standings else "unknown" if "unknown" in standings else "met"


def _checked(table: RuleTable, values: Mapping[str, Value]) -> Outcome:
    standings = tuple((each, _standings([each], values)[0]) for each in table.rules[0].requirements)
    needed = tuple(each.input for each, standing in standings if standing == "unknown")
    return Outcome(_together([standing for _, standing in standings]), needed=needed, standings=standings)


def _decided(table: RuleTable, values: Mapping[str, Value]) -> Outcome:
    columns = zip(*(rule.requirements for rule in table.rules), strict=True)
    standings = zip(*(_standings(column, values) for column in columns), strict=True)
    rows = list(zip(table.rules, standings, strict=True))
    answers = _answers([rule for rule, row in rows if _together(row) == "met"])
    # A row that may yet fit matters only if it would say something new.
    open_rows = [(rule, row) for rule, row in rows if _together(row) == "unknown" and _news(rule, answers)]
    unsettled = {name for rule, _ in open_rows for name in _news(rule, answers)}
    needed = tuple(
        wanted for at, wanted in enumerate(table.inputs) if any(row[at] == "unknown" for _, row in open_rows)
    )
    answered = [(name, list(answers[name].values())) for name in table.result_names if name in answers]
    results = {name: texts[0] for name, texts in answered if len(texts) == 1 and name not in unsettled}
    if conflicts := {name: texts for name, texts in answered if len(texts) > 1}:
        return Outcome("rows disagree", results, conflicts)
    return Outcome("needs values" if needed else "expected" if results else "not in manual", results, needed=needed)


def _answers(rules: list[Rule]) -> dict[str, dict[str, str]]:
    answers: dict[str, dict[str, str]] = {}
    for name, text in (result for rule in rules for result in rule.results):
        answers.setdefault(name, {}).setdefault(state_key(text), text)
    return answers


def _news(rule: Rule, answers: Mapping[str, Mapping[str, str]]) -> list[str]:
    return [name for name, text in rule.results if state_key(text) not in answers.get(name, {})]
