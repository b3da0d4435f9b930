"""A reading taken at a step: said back, set against the limits, and matched to an answer."""

import re
from dataclasses import replace

from procedures.core.format.document import Step
from procedures.core.measures.conversions import METRIC, home_unit
from procedures.core.measures.quantities import find_quantities
from procedures.core.measures.units import UNITS, Unit
from procedures.core.readings.answers import StepLimits, fitting, limits_of
from procedures.core.readings.judgement import Judgement
from procedures.core.readings.typed import BadReading, Reading, read_typed

LARGEST_LIKELY_CHANGE = 50

_NAMED_KIND = re.compile(r"(?:the )?(voltage|resistance|current|pressure|vacuum|temperature)\b(?! (?:at which|when))")
_ELECTRICAL_UNITS = {"voltage": UNITS["V"], "resistance": UNITS["Ω"]}


def takes_reading(step: Step) -> bool:
    return bool(step.measure or limits_of(step).answers)


def judge(step: Step, typed: str, *, decimal_mark: str = ".", units: str = METRIC) -> Judgement:
    """Raises BadReading. `decimal_mark` is the shop's, and settles only a value such as 1,800."""
    limits = _about_the_reading(step, limits_of(step))
    if not limits.deciding:
        unit = _unit_without_a_limit(step)
        shown = read_typed(typed, unit, decimal_mark).said(decimal_mark, unit)
        return Judgement(
            typed, shown, note="The manual gives no limit to compare with, so judge this reading yourself."
        )
    # "Infinite" is printed in no unit.
    printed = [stated.limit.unit for stated in limits.deciding if stated.limit.resolution]
    unit = printed[0] if printed else UNITS["Ω"]
    difference = any(stated.limit.is_difference for stated in limits.deciding)
    reading = read_typed(typed, unit, decimal_mark, difference=difference)
    if len(set(printed)) > 1 and not reading.unit_as_typed and reading.value.is_finite() and reading.value:
        symbols = " and ".join(dict.fromkeys(unit.in_a_sentence for unit in printed))
        raise BadReading(f"The limits here are in {symbols}. Type the unit after the number.")
    if not reading.unit_as_typed and (own := home_unit(unit, units)) != unit:
        raise BadReading(
            f"The limit is in {unit.in_a_sentence}, and you work in {own.in_a_sentence}. "
            "Type the unit after the number."
        )
    if difference and _looks_like_a_level(limits, reading):
        raise BadReading(
            "This step asks by how much the temperature changed, and that looks like the temperature itself."
        )
    shown = reading.said(decimal_mark, unit, difference=difference)
    if _sign_decides(step, limits, reading):
        return Judgement(typed, shown, note="The minus sign changes the answer: check which way round you measured.")
    return _matched(step, limits, reading, Judgement(typed, shown, within=_within(limits, reading)))


def _looks_like_a_level(limits: StepLimits, reading: Reading) -> bool:
    """Typed where a fall of 10 °C is asked for, an engine's 105 °C would pass with ease."""
    ends = (end for stated in limits.deciding for part in stated.limit.intervals for end in (part.low, part.high))
    largest = max((abs(end) for end in ends if end.is_finite()), default=0)
    return reading.in_base(difference=True) > max(LARGEST_LIKELY_CHANGE, 2 * largest)


def _named_kind(step: Step) -> str:
    named = _NAMED_KIND.match(step.measure.casefold())
    return named[1].replace("vacuum", "pressure") if named else ""


def _about_the_reading(step: Step, limits: StepLimits) -> StepLimits:
    """Drops limits on something else: "holds for at least 2 minutes" is none on a pressure."""
    kinds = {stated.limit.unit.dimension for stated in limits.answers.values()}
    if len(kinds) > 1:
        return StepLimits({}, None, None)
    kind = next(iter(kinds), "") or _named_kind(step)
    kind = kind or next((stated.limit.unit.dimension for stated in (limits.expected, limits.asked) if stated), "")
    expected, asked = (s if s and s.limit.unit.dimension == kind else None for s in (limits.expected, limits.asked))
    return StepLimits(limits.answers, expected, asked)


def _unit_without_a_limit(step: Step) -> Unit | None:
    """The unit of "About 5 V" or "System voltage". Where the step prints several, the technician names one."""
    kind = _named_kind(step)
    texts = (step.expected, *(branch.label for branch in step.branches))
    units = {q.unit for text in texts for q in find_quantities(text) if kind in ("", q.unit.dimension)}
    if units:
        return units.pop() if len(units) == 1 else None
    return _ELECTRICAL_UNITS.get(kind)


def _within(limits: StepLimits, reading: Reading) -> bool | None:
    return limits.expected.holds(reading) if limits.expected else None


def _sign_decides(step: Step, limits: StepLimits, reading: Reading) -> bool:
    """-12 V is "less than 1 V", but it is nearly always 12 V with the leads swapped."""
    first = limits.deciding[0].limit
    ends = (end for stated in limits.deciding for part in stated.limit.intervals for end in (part.low, part.high))
    is_level = first.unit.dimension == "temperature" and not first.is_difference
    if reading.value >= 0 or is_level or any(end.is_finite() and end < 0 for end in ends):
        return False
    swapped = replace(reading, value=-reading.value)
    return (fitting(step, limits, reading), _within(limits, reading)) != (
        fitting(step, limits, swapped),
        _within(limits, swapped),
    )


def _matched(step: Step, limits: StepLimits, reading: Reading, judgement: Judgement) -> Judgement:
    branches = fitting(step, limits, reading)
    if branches is None:
        place = {True: "This is within the limit", False: "This is outside the limit", None: "No limit settles this"}
        has_choice = len(step.branches) > 1
        return replace(
            judgement, note=place[judgement.within] + ("; choose the answer yourself." if has_choice else ".")
        )
    if not branches:
        return replace(judgement, verdict="uncovered", note="The manual does not cover this reading.")
    if len({step.branches[index].label.casefold() for index in branches}) > 1:
        note = "This reading fits more than one answer, so choose between them."
        return replace(judgement, branches=branches, verdict="several", note=note)
    return replace(judgement, branches=branches, verdict="one", note=_note(step, limits, branches[0]))


def _note(step: Step, limits: StepLimits, chosen: int) -> str:
    """Another answer's "or stuck" matters as much as this one's "and changing"."""
    own = limits.answers.get(chosen) if limits.answers else limits.deciding[0]
    if own and own.second_condition and not own.second_condition.lower().startswith("or "):
        return f'The manual also says "{own.second_condition}", which you must judge yourself.'
    for index, stated in limits.answers.items():
        if index != chosen and stated.second_condition.lower().startswith("or "):
            return f'Another answer also says "{stated.second_condition}", which you must judge yourself.'
    return f'This reading fits "{step.branches[chosen].label}".'
