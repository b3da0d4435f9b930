"""The rounding and the limits that an order and a history file share. No Django, so a file is checked without it."""

from decimal import ROUND_HALF_UP, Decimal

HIGHEST_ODOMETER = 9_999_999
LARGEST_TOTAL = 10**11


def cents(amount: Decimal) -> Decimal:
    # Adding zero drops the sign of -0.00.
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP) + 0


def plain_number(number: Decimal) -> str:
    """1.500 as 1.5, and 100 never as 1E+2."""
    return f"{number.normalize():f}"
