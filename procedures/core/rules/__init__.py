"""Operating rules: tables in a procedure's prose that say what a system should be doing."""

from procedures.core.rules.evaluation import Outcome, evaluate
from procedures.core.rules.from_scans import values_from_codes, values_from_frame
from procedures.core.rules.in_prose import check, tables_in
from procedures.core.rules.tables import Input, RuleTable

__all__ = [
    "Input",
    "Outcome",
    "RuleTable",
    "check",
    "evaluate",
    "tables_in",
    "values_from_codes",
    "values_from_frame",
]
