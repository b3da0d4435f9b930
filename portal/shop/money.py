"""An order's sums. Each line, and then the tax on them all, is rounded half up, once."""

from collections.abc import Iterable
from decimal import Decimal

from babel.numbers import format_currency

from portal.shop.models import Line, WorkOrder
from portal.shop.numbers import cents


def add_up(order: WorkOrder, lines: Iterable[Line]) -> None:
    """Sets the subtotal and the tax. Does not save."""
    amounts = [(line.kind, line.amount or Decimal(0)) for line in lines if not line.is_declined]
    taxed = (amount for kind, amount in amounts if order.taxes_labour or kind != Line.Kind.LABOUR)
    order.subtotal = cents(sum((amount for _, amount in amounts), Decimal(0)))
    order.tax = cents(sum(taxed, Decimal(0)) * order.tax_percent / 100)


def show_money(amount: Decimal, currency: str, decimal_mark: str = ".") -> str:
    return format_currency(amount, currency, locale=locale_for(decimal_mark), currency_digits=False)


def locale_for(decimal_mark: str) -> str:
    return "en_US" if decimal_mark == "." else "de_DE"
