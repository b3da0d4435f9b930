"""Whether a printed temperature is a level or a difference. 20 °C is 68 °F as one, and 36 °F as the other."""

import re
from typing import Literal

from procedures.core.quantities import Quantity

Meaning = Literal["level", "difference", "unsure"]

_FARTHEST_CUE = 300
_SENTENCE_END = re.compile(r"[.?!] (?=[A-Z])")
_CHANGE = r"(?:ris(?:es?|en|ing)|rose|fall\w*|fell|drop\w*|climb\w*|(?:in|de)creas\w+|chang\w+|differ\w*|var(?:y|ies))"
_HEDGES = (
    r"(?: (?:about|around|roughly|approx\w*\.?|at least|at most|up to|(?:no )?(?:more|less|greater) than|between))*"
)
_COMPARED = r"(?:warmer|colder|hotter|cooler|higher|lower)"
_DIFFERENCE_BEFORE = re.compile(rf"\b(?:{_CHANGE} (?:by|of)|difference is){_HEDGES} $", re.I)
_WITHIN = re.compile(rf"\bwithin{_HEDGES} $", re.I)
_DIFFERENCE_AFTER = re.compile(rf" (?:or (?:more|less) )?(?:apart|difference|{_COMPARED} than)\b", re.I)
_MAYBE_DIFFERENCE_AFTER = re.compile(
    rf" (?:or (?:more|less) )?(?:{_COMPARED}|above|below|over|under|more|less|of|per|{_CHANGE})\b|/", re.I
)
_LEVEL_BEFORE = re.compile(rf"\b(?:(?<!up )to|at|reach\w*|{_CHANGE} (?:above|below)|{_COMPARED} than){_HEDGES} $", re.I)
_MAYBE_DIFFERENCE = re.compile(
    rf"\b(?:{_CHANGE}|by|apart|gap|spread|delta|offset|error|tolerance|superheat|subcool\w*)\b|±|Δ", re.I
)
# "More than 20 °C" alone is a table's cell or an answer, and only its row or question says of what.
_NAMES_NOTHING = re.compile(
    r"(?:[\W\d_]|\b(?:[CF]|more|less|greater|than|at|least|most|or|and|to|up|not?|between|about|over|under|above|below"
    r"|max\w*|min\w*|approx\w*|yes|ok|ng)\b)*",
    re.I,
)


def meaning_of(text: str, temperature: Quantity, end: int) -> Meaning:
    """`end` is where the figure and any conversions printed after it stop."""
    before = _SENTENCE_END.split(text[max(temperature.start - _FARTHEST_CUE, 0) : temperature.start])[-1]
    after = _SENTENCE_END.split(text[end : end + _FARTHEST_CUE])[0]
    is_tolerance = _WITHIN.search(before) and temperature.low == temperature.high
    if is_tolerance or _DIFFERENCE_BEFORE.search(before) or _DIFFERENCE_AFTER.match(after):
        return "difference"
    if _MAYBE_DIFFERENCE_AFTER.match(after):
        return "unsure"
    if _LEVEL_BEFORE.search(before):
        return "level"
    sentence = f"{before} {after}"
    return "unsure" if _MAYBE_DIFFERENCE.search(sentence) or _NAMES_NOTHING.fullmatch(sentence) else "level"
