"""Which of a step's answers a reading fits."""

import re
from dataclasses import dataclass

from procedures.core.format.document import Step
from procedures.core.memoize import memoize
from procedures.core.readings.stated import StatedLimit, stated_limit
from procedures.core.readings.typed import Reading

_MEASURES_A_CHANGE = re.compile(
    r"^how (?:far|much)\b|\bdifference\b|\btemperature (?:drop|rise|change)\b|^(?:drop|rise|fall|change) (?:in|of)\b",
    re.I,
)
_SPECIFIED = (
    r"(?:the )?(?:(?:specified|standard|normal|expected) )?(?:spec(?:ification)?s?|range|limits?|values?|tolerance)"
)
_GOOD = rf"normal|ok(?:ay)?|good|correct|as (?:specified|expected)|(?:with)?in {_SPECIFIED}"
_SUBJECT = r"(?:if )?(?:(?:the )?(?:\w+ ){1,3}?is )?"
_SAYS_WITHIN = re.compile(rf"{_SUBJECT}(?:{_GOOD}|pass)", re.I)
_SAYS_OUTSIDE = re.compile(rf"{_SUBJECT}(?:not (?:{_GOOD})|ng|fail|abnormal|out(?:side)?(?: of)? {_SPECIFIED})", re.I)
_SAYS_ABOVE = re.compile(rf"{_SUBJECT}(?:(?:greater|more|higher|warmer) than|above|over) {_SPECIFIED}", re.I)
_SAYS_BELOW = re.compile(rf"{_SUBJECT}(?:(?:less|lower|colder) than|below|under) {_SPECIFIED}", re.I)
_OTHERWISE = re.compile(r"otherwise|else|if not|any(?:thing else| other(?: \w+)?)|(?:all )?others?(?: \w+)?", re.I)
_THE_READING = (
    r"(?:it|(?:the )?(?:(?:check|inspection|test|measured|measurement) )?"
    r"(?:result|reading|value|measurement|voltage|resistance|pressure|temperature|current|clearance)s?)"
)
_ASKS_IF_WITHIN = re.compile(rf"(?:(?:is|are|was|were) )?(?:{_THE_READING} )?(?:{_GOOD}) ?\??", re.I)
_ASKS_ABOUT_THE_READING = re.compile(
    rf"(?:(?:is|are|was|were|does) )?(?:{_THE_READING}|the (?:multi|ohm|volt)?meter|the gauge)"
    r"(?: (?:at|on|across|of|from|between) [^,]+?)?(?: (?:read|show|measure|indicate))?"
    r" (?:\w+ than|above|below|over|under|between|within|at least|at most|[-−<>≤≥.\d])",
    re.I,
)
_ASKS_FOR_MORE = re.compile(r"\b(?:not|no|any|either|all|both|each|ever)\b|n't", re.I)


@dataclass(frozen=True)
class StepLimits:
    """Every place where a step can state a limit. `answers` is by the branch's index."""

    answers: dict[int, StatedLimit]
    expected: StatedLimit | None
    asked: StatedLimit | None

    @property
    def deciding(self) -> list[StatedLimit]:
        return list(self.answers.values()) or [stated for stated in (self.asked, self.expected) if stated][:1]


@memoize
def limits_of(step: Step) -> StepLimits:
    difference = bool(_MEASURES_A_CHANGE.search(step.measure))
    answers = (stated_limit(branch.label, difference=difference) for branch in step.branches)
    asked = stated_limit(step.question, difference=difference)
    # Yes and No turn on the limit alone only if the question asks nothing else.
    is_plain = asked and _ASKS_ABOUT_THE_READING.match(asked.words)
    if asked and (not is_plain or asked.second_condition or _ASKS_FOR_MORE.search(step.question)):
        asked = None
    return StepLimits(
        {index: stated for index, stated in enumerate(answers) if stated},
        stated_limit(step.expected, difference=difference),
        asked,
    )


def fitting(step: Step, limits: StepLimits, reading: Reading) -> tuple[int, ...] | None:
    """None where the wording leaves it to the technician; empty where the manual has no answer for the reading."""
    labels = [branch.label.strip(" .") for branch in step.branches]
    if limits.answers:
        return _by_their_own_limits(labels, limits, reading)
    if {label.casefold() for label in labels} & {"yes", "no"}:
        deciding = limits.asked or (limits.expected if _ASKS_IF_WITHIN.fullmatch(step.question) else None)
        if deciding is None:
            return None
        answer = "yes" if deciding.holds(reading) else "no"
        return tuple(index for index, label in enumerate(labels) if label.casefold() == answer)
    is_ok_or_ng = {label.casefold() for label in labels} <= {"ok", "ng"}
    if limits.expected is None or (is_ok_or_ng and step.question and not _ASKS_IF_WITHIN.fullmatch(step.question)):
        return None
    return _by_the_expected_limit(labels, limits.expected, reading)


def _matching(labels: list[str], *wordings: re.Pattern[str]) -> tuple[int, ...]:
    return tuple(index for index, label in enumerate(labels) if any(wording.fullmatch(label) for wording in wordings))


def _by_their_own_limits(labels: list[str], limits: StepLimits, reading: Reading) -> tuple[int, ...] | None:
    if fits := tuple(index for index, stated in limits.answers.items() if stated.holds(reading)):
        return fits
    # An answer such as "About 12 V" might be the one, and only a person can say.
    if any(index not in limits.answers and re.search(r"\d|voltage|B\+", label) for index, label in enumerate(labels)):
        return None
    if limits.expected and (fits := _by_the_expected_limit(labels, limits.expected, reading) or ()):
        return fits
    # "Not between 3 and 4 V" already is the bad side, so "Out of range" is not its opposite.
    is_bad_side = any(len(stated.limit.intervals) > 1 for stated in limits.answers.values())
    wordings = (_SAYS_WITHIN,) if is_bad_side else (_SAYS_WITHIN, _SAYS_OUTSIDE)
    opposites = () if limits.expected else _matching(labels, *wordings)
    is_only_other = len({label for index, label in enumerate(labels) if index not in limits.answers}) == 1
    return _matching(labels, _OTHERWISE) or (opposites if is_only_other else ())


def _by_the_expected_limit(labels: list[str], expected: StatedLimit, reading: Reading) -> tuple[int, ...] | None:
    good, bad = _matching(labels, _SAYS_WITHIN), _matching(labels, _SAYS_OUTSIDE, _SAYS_ABOVE, _SAYS_BELOW)
    otherwise = _matching(labels, _OTHERWISE)
    if not good and not bad:
        return None
    if expected.holds(reading):
        return good or otherwise
    sides = [_SAYS_OUTSIDE]
    if len(expected.limit.intervals) == 1:
        (interval,) = expected.limit.intervals
        value = reading.in_base(difference=expected.limit.is_difference)
        is_above = interval.high.is_finite() and value > (interval.low + interval.high) / 2
        sides.append(_SAYS_ABOVE if is_above else _SAYS_BELOW)
    # After "If too high", "Otherwise" is the way on for a good reading, and one that is too low must not take it.
    return _matching(labels, *sides) or (otherwise if good else ())
