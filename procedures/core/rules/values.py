"""A live value, as typed for one input of a table."""

from procedures.core.readings.typed import BadReading, Reading, read_typed
from procedures.core.rules.cells import Value, state_key
from procedures.core.rules.tables import Input
from procedures.core.scans import BadScan, read_typed_codes


def read_value(wanted: Input, typed: str, decimal_mark: str, units: str) -> Value:
    """Raises BadReading."""
    if wanted.states:
        if state := next((state for state in wanted.states if state_key(state) == state_key(typed)), None):
            return state
        raise BadReading(f"Choose one of: {', '.join(wanted.states)}.")
    if wanted.is_code:
        return _one_code(typed)
    reading = read_typed(typed, wanted.usual_unit(units), decimal_mark, difference=wanted.is_difference)
    if reading.value < 0 and "difference" in wanted.name.casefold():
        raise BadReading("Type a difference without its minus sign.")
    if wanted.units:
        return reading
    if reading.value.is_infinite() or state_key(reading.unit_as_typed) not in ("", state_key(wanted.own_unit)):
        raise BadReading(f"Type a number in {wanted.own_unit}." if wanted.own_unit else "Type a number with no unit.")
    return Reading(reading.value, None, wanted.own_unit)


def said(wanted: Input, value: Value, decimal_mark: str) -> str:
    if isinstance(value, str):
        return value
    return value.said(decimal_mark, wanted.units[0] if wanted.units else None, difference=wanted.is_difference)


def _one_code(typed: str) -> str:
    try:
        codes = read_typed_codes(typed)
    except BadScan as cause:
        raise BadReading(str(cause)) from cause
    if len(codes) != 1 or len(codes[0]) != 5 or codes[0][0] not in "PBCU":
        raise BadReading("Type one trouble code, such as P0300.")
    return codes[0]
