"""Whether a printed temperature is a level or a difference. 20 °C is 68 °F as one, and 36 °F as the other."""

import re
from typing import Literal

from procedures.core.quantities import Quantity, find_quantities

# A "likely difference" is sure enough to judge a reading or flag a misprint by, but not to print a conversion for.
Meaning = Literal["level", "difference", "likely difference", "unsure"]

_FARTHEST_CUE = 300

# These are compiled when first used, since most commands meet no temperature.
_SENTENCE_END = r"[.?!] (?=[A-Z])"
_CHANGE = r"(?:ris(?:es?|en|ing)|rose|fall\w*|fell|drop\w*|climb\w*|(?:in|de)creas\w+|chang\w+|differ\w*|var(?:y|ies))"
_HEDGES = (
    r"(?: (?:about|around|roughly|approx\w*\.?|at least|at most|up to|(?:no )?(?:more|less|greater) than|between))*"
)
_COMPARED = r"(?:warmer|colder|hotter|cooler|higher|lower)"
_DIFFERENCE_BEFORE = rf"(?i)\b(?:{_CHANGE} (?:by|of)|difference is){_HEDGES} $"
_WITHIN = rf"(?i)\bwithin{_HEDGES} $"
_DIFFERENCE_AFTER = rf"(?i) (?:or (?:more|less) )?(?:apart|difference|{_COMPARED} than)\b"
_DIFFERENCE_EARLIER = (
    r"(?i)\b(?:differen(?:ce|t)|differs?|(?:in|de)creases?|within|apart|varies|vary"
    r"|(?:falls?|drops?|rises?|changes?) (?:by|of))\b(?! (?:to|above|below)\b)"
)
_CHANGES_THE_SUBJECT = r"(?i)\b(?:when|while|until|reach(?:es)?|range|(?:in|de)creases? to)\b"
_MAYBE_DIFFERENCE_AFTER = (
    rf"(?i) (?:or (?:more|less) )?(?:{_COMPARED}|above|below|over|under|more|less|of|per|{_CHANGE})\b|/"
)
_LEVEL_BEFORE = rf"(?i)\b(?:(?<!up )to|at|reach\w*|{_CHANGE} (?:above|below)|{_COMPARED} than){_HEDGES} $"
_MAYBE_DIFFERENCE = rf"(?i)\b(?:{_CHANGE}|by|apart|gap|spread|delta|offset|error|tolerance|superheat|subcool\w*)\b|±|Δ"
# "More than 20 °C" alone is a table's cell or an answer, and only its row or question says of what.
_NAMES_NOTHING = (
    r"(?i)(?:[\W\d_]|\b(?:[CF]|more|less|greater|than|at|least|most|or|and|to|up|not?|between|about|over|under|above"
    r"|below|max\w*|min\w*|approx\w*|yes|ok|ng)\b)*"
)


def is_difference(text: str, temperature: Quantity, end: int) -> bool:
    return meaning_of(text, temperature, end) in ("difference", "likely difference")


def meaning_of(text: str, temperature: Quantity, end: int) -> Meaning:
    """`end` is where the figure and any conversions printed after it stop."""
    before = re.split(_SENTENCE_END, text[max(temperature.start - _FARTHEST_CUE, 0) : temperature.start])[-1]
    after = re.split(_SENTENCE_END, text[end : end + _FARTHEST_CUE])[0]
    # "Within 5 °C" is a tolerance, but "within 80 - 90 °C" is a band of levels.
    is_within = bool(re.search(_WITHIN, before))
    is_tolerance = is_within and temperature.low == temperature.high
    if is_tolerance or re.search(_DIFFERENCE_BEFORE, before) or re.match(_DIFFERENCE_AFTER, after):
        return "difference"
    if not is_within and _still_speaks_of_difference(before):
        return "likely difference"
    if re.match(_MAYBE_DIFFERENCE_AFTER, after):
        return "unsure"
    if re.search(_LEVEL_BEFORE, before):
        return "level"
    sentence = f"{before} {after}"
    return "unsure" if re.search(_MAYBE_DIFFERENCE, sentence) or re.fullmatch(_NAMES_NOTHING, sentence) else "level"


def _still_speaks_of_difference(before: str) -> bool:
    """Whether the sentence named a difference, and has not moved on to another figure or clause since."""
    *earlier, since = re.split(_DIFFERENCE_EARLIER, before)
    if not earlier or re.search(_CHANGES_THE_SUBJECT, since) or find_quantities(since):
        return False
    return not ("," in since and re.search(_LEVEL_BEFORE, since))
