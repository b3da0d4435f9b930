"""A spec's values as numbers and units, beside the words that were printed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from procedures.core.measures.angles import torques_and_angles
from procedures.core.measures.conversions import stated_quantities, torques_disagree
from procedures.core.measures.quantities import Quantity, find_quantities
from procedures.core.measures.torques import read_pass

_CLAUSE_END = re.compile(r"(?:;|,(?= ))(?![^()]{0,80}\))")
_PUNCTUATION = " ,;:.()[]{}/-–—"


@dataclass(frozen=True)
class Value:
    """`low` equals `high` unless it is a range. `stage` counts a torque's passes from 1, and is 0 for anything else."""

    low: Decimal
    high: Decimal
    unit: str
    printed: str
    # The other words that were printed with it, such as "new bolts" or "with rear heater".
    applies_to: str = ""
    stage: int = 0


def torque_values(passes: Iterable[str]) -> Iterator[Value]:
    """A pass that is unclear, or whose two units disagree, gives no value."""
    for stage, printed in enumerate(passes, 1):
        read, figures = read_pass(printed), torques_and_angles(printed)
        sure = [] if torques_disagree(printed) else stated_quantities(printed)
        # Two torques in one pass are alternatives, and nothing says which of its words go with which.
        if sum(one.unit.dimension == "torque" for one in sure) == bool(read.torque):
            words = _without(printed, [(one.start, one.end) for one in figures])
            found = filter(None, (read.torque, read.angle))
            yield from (Value(one.low, one.high, one.unit.symbol, printed, words, stage) for one in found)


def amounts(text: str) -> Iterator[Value]:
    """Those in a capacity or a fluid's line. A clause that holds two does not say which applies when."""
    clauses = [clause.strip() for clause in _CLAUSE_END.split(text)]
    for clause in clauses:
        found = [one for one in stated_quantities(clause) if one.unit.dimension == "volume"]
        if len(found) == 1:
            words = _without(clause, [(one.start, one.end) for one in _with_conversions(found[0], clause)])
            yield Value(found[0].low, found[0].high, found[0].unit.symbol, clause, words)


def _with_conversions(amount: Quantity, clause: str) -> list[Quantity]:
    later = (one for one in find_quantities(clause) if one.start > amount.start and one.unit != amount.unit)
    return [amount, *(one for one in later if one.unit.dimension == "volume")]


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    starts, ends = [0, *(end for _, end in spans)], [*(start for start, _ in spans), len(text)]
    pieces = (text[start:end].strip(_PUNCTUATION) for start, end in zip(starts, ends, strict=True))
    return " ".join(filter(None, pieces))
