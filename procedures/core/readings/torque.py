"""The value applied to a fastener, against one printed pass."""

import re
from dataclasses import replace
from decimal import Decimal

from procedures.core.measures.angles import find_turns
from procedures.core.measures.conversions import SPELLED_OUT, US, torque_in
from procedures.core.measures.limits import Interval, read_limit
from procedures.core.measures.quantities import TOLERANCE, Quantity, find_quantities
from procedures.core.measures.torques import figures_differ, figures_of
from procedures.core.measures.units import UNITS, Unit
from procedures.core.readings.judgement import Judgement
from procedures.core.readings.typed import LONGEST_READING, Reading, read_typed

FAR = Decimal("0.25")

_TYPED_AS_ANGLE = re.compile(r"(?:[°º˚]|deg(?:rees?)?|turns?)\s*$", re.I)
_MISTAKEN_FOR = {"lb-ft": ("lb-in", "N·m"), "lb-in": ("lb-ft",), "N·m": ("lb-ft", "lb-in")}


def judge_torque(printed_pass: str, typed: str, *, decimal_mark: str = ".", units: str = "metric") -> Judgement:
    """Raises BadReading. A bare number is in the unit that a reader of `units` is shown for this pass."""
    quantities = figures_of(printed_pass)
    torques, angles = ([q for q in quantities if q.unit.dimension == kind] for kind in ("torque", "angle"))
    figures = angles if angles and (not torques or _TYPED_AS_ANGLE.search(typed[-20:])) else torques
    if not figures:
        shown = read_typed(typed, None, decimal_mark).said(decimal_mark)
        return Judgement(typed, shown, note="This pass gives no clear value to compare with.")
    converted = torque_in(printed_pass, units)
    unit = converted.unit if converted else _printed_unit(figures, units)
    reading = _typed_turns(typed, unit) or read_typed(typed, unit, decimal_mark)
    shown = reading.said(decimal_mark, figures[0].unit if reading.unit == unit else unit)
    if figures_differ(figures):
        return Judgement(typed, shown, note="The values printed for this pass differ, so check the source.")
    if converted and converted.is_converted:
        figures = [*figures, *find_quantities(f"{converted.figure} {converted.unit.symbol}")]
    allowed = _allowed(printed_pass, figures)
    if _fits(reading, allowed, figures):
        return Judgement(typed, shown, note="This is as specified.", within=True)
    return Judgement(
        typed, shown, note=_how_far_out(reading, allowed) + _mix_up(reading, allowed, figures), within=False
    )


def _typed_turns(typed: str, unit: Unit) -> Reading | None:
    turns = find_turns(typed[:LONGEST_READING]) if unit.dimension == "angle" else []
    is_all = turns and turns[0].printed == typed.strip() and turns[0].low == turns[0].high
    return Reading(turns[0].low, unit) if is_all else None


def _printed_unit(figures: list[Quantity], units: str) -> Unit:
    preferred = SPELLED_OUT if units == US else ("N·m",)
    return next((figure.unit for figure in figures if figure.unit.symbol in preferred), figures[0].unit)


def _allowed(printed_pass: str, figures: list[Quantity]) -> Interval:
    low, high = figures[0].in_base()
    if low < high:
        return Interval(low, high)
    limit = read_limit(printed_pass)
    if limit and limit.unit == figures[0].unit and len(limit.intervals) == 1:
        return limit.intervals[0]
    return Interval(low * (1 - TOLERANCE), high * (1 + TOLERANCE))


def _fits(reading: Reading, allowed: Interval, figures: list[Quantity]) -> bool:
    """A conversion that the technician was shown is never wrong, however it was rounded."""
    as_shown = any(figure.unit == reading.unit and figure.low <= reading.value <= figure.high for figure in figures[1:])
    return as_shown or reading.in_base() in allowed


def _is_far(reading: Reading, allowed: Interval) -> bool:
    return not allowed.low * (1 - FAR) <= reading.in_base() <= allowed.high * (1 + FAR)


def _how_far_out(reading: Reading, allowed: Interval) -> str:
    side = "high" if reading.in_base() >= allowed.high else "low"
    return f"This is {'far outside' if _is_far(reading, allowed) else 'outside'} the specification, too {side}"


def _mix_up(reading: Reading, allowed: Interval, figures: list[Quantity]) -> str:
    symbol = reading.unit.symbol if reading.unit else ""
    for other in _MISTAKEN_FOR.get(symbol, ()):
        meant = replace(reading, unit=UNITS[other])
        # The two pound units are twelve times apart, so even a near miss in the other one is telling.
        is_near = {symbol, other} == set(SPELLED_OUT) and not _is_far(meant, allowed)
        if is_near or _fits(meant, allowed, figures):
            return f": check whether {_named(symbol)} and {_named(other)} were mixed up."
    return "."


def _named(symbol: str) -> str:
    return f"{symbol} ({SPELLED_OUT[symbol]})" if symbol in SPELLED_OUT else symbol
