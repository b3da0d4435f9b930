"""Rows into orders, each with a key that any later reading of the same work gives again."""

import uuid
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import TypeVar

from portal.history.cells import folded
from portal.history.entries import NO_DESCRIPTION
from portal.history.plates import MOST_ON_A_PLATE, Owned, are_two_cars
from portal.history.records import ONE, ZERO, Entry, History, PastCar, PastCustomer, PastLine, PastOrder
from portal.shop.numbers import cents

Value = TypeVar("Value")
Named = TypeVar("Named", PastCar, PastCustomer)
# The car, the date, and the number or else the odometer.
Visit = tuple[str, date | None, str, int | None]

# Keys are stored. Changing this, or what goes into a key, would make old files import a second time.
_KEYS = uuid.UUID("6f0c1f0e-8f5b-4d0a-9a57-3b1d6c2e7a44")
UNEXPLAINED = "Difference from the file's total"
WHOLE_ORDER = "Whole order"


def _key(*parts: object) -> uuid.UUID:
    return uuid.uuid5(_KEYS, "|".join(map(str, parts)))


def number_key(number: str) -> str:
    """A spreadsheet drops the zeros of 00123."""
    return folded(number).lstrip("0")


def fill_in(entries: list[Entry]) -> None:
    """Where only one of an order's rows names its date or its car, the others take them from it."""
    numbered: dict[str, list[Entry]] = {}
    for entry in entries:
        numbered.setdefault(number_key(entry.number), []).append(entry)
    for rows in (rows for number, rows in numbered.items() if number and len(rows) > 1):
        dated = {one.closed_on: one for one in rows if one.closed_on}
        for entry in rows:
            if not entry.closed_on and len(dated) == 1:
                (source,) = dated.values()
                entry.opened_on, entry.closed_on = source.opened_on, source.closed_on
        # A number that has been used again, on another day or for another car, tells nothing of the blanks.
        if len(dated) == 1 and (car := _agreed([one.car for one in rows])):
            customer = _agreed([one.customer for one in rows])
            for entry in rows:
                entry.car, entry.customer = car, customer or entry.customer


def _agreed(records: list[Named]) -> Named | None:
    """All that they say, unless two say different things."""
    said = {name: {vars(one)[name] for one in records} - {""} for name in vars(records[0])}
    if any(len(values) > 1 for values in said.values()):
        return None
    return type(records[0])(**{name: max(values, default="") for name, values in said.items()})


def group(entries: list[Entry], history: History) -> list[PastOrder]:
    """An order is a number, a car and a date. Without a number, it is a car, a date and an odometer reading."""
    visits: dict[Visit, list[Entry]] = {}
    for entry in entries:
        number = number_key(entry.number)
        visit = (entry.car.identity(entry.customer), entry.closed_on, number, None if number else entry.odometer)
        visits.setdefault(visit, []).append(entry)
    orders = []
    for visit, rows in visits.items():
        if len({currency for row in rows for currency in row.currencies}) > 1:
            history.errors.append(f"{rows[0].where}: the order has amounts in more than one currency.")
        elif len({row.order_total for row in rows} - {None}) > 1 and number_key(rows[0].number):
            history.errors.append(f"{rows[0].where}: the order's rows give different totals for it.")
        elif number_key(rows[0].number):
            orders.append(_order(_key(*visit), rows))
        else:
            _give_keys(visit, rows)
            orders += map(loose_order, _by_car(rows))
    return orders


def _by_car(rows: list[Entry]) -> list[list[Entry]]:
    """A key knows a plate by its letters and digits alone, which two cars may share."""
    cars: dict[Owned, list[Entry]] = {}
    for row in rows:
        owned = (row.car, row.customer)
        same = (
            one
            for one in islice(cars, MOST_ON_A_PLATE)
            if row.car.vin or not row.car.plate or not are_two_cars(one, owned)
        )
        cars.setdefault(next(same, owned), []).append(row)
    return list(cars.values())


def _give_keys(visit: Visit, rows: list[Entry]) -> None:
    """Rows that are alike are counted, so that a second one is another record and not a repeat."""
    seen: Counter[tuple[str, Decimal]] = Counter()
    for row in rows:
        content = (folded(" ".join([row.description, row.concern, *row.work])), cents(_cost(row)))
        seen[content] += 1
        row.key = _key(*visit, *content, seen[content])
        row.lines[0] = replace(row.lines[0], key=row.key)


def loose_order(rows: list[Entry]) -> PastOrder:
    order = _order(_key(*sorted(str(row.key) for row in rows)), rows)
    order.loose_entries = rows
    return order


def _order(key: uuid.UUID, rows: list[Entry]) -> PastOrder:
    first, work = rows[0], [name for row in rows for name in row.work]
    assert first.closed_on
    concerns, descriptions = [row.concern for row in rows], [row.description for row in rows if not row.is_tax]
    # Programs write 0 where nobody read the odometer.
    odometer = _first(row.odometer or None for row in rows)
    odometer_out = _first(row.odometer_out or None for row in rows)
    order = PastOrder(
        key=key,
        where=first.where,
        number=first.number,
        car=first.car,
        customer=next((row.customer for row in rows if row.customer.name), first.customer),
        opened_on=min(row.opened_on or first.closed_on for row in rows),
        closed_on=first.closed_on,
        odometer=odometer or odometer_out,
        odometer_out=odometer and odometer_out,
        unit=max(row.unit for row in rows),
        currency=_first(currency for row in rows for currency in row.currencies) or "",
        summary=joined([*concerns, *descriptions, *work]),
        concern=joined(concerns) or joined(descriptions) or joined(work) or NO_DESCRIPTION,
        cause=joined((row.cause for row in rows), "\n"),
        correction=joined((row.correction for row in rows), "\n"),
        lines=[line for row in rows for line in row.lines],
    )
    if any(concerns):
        # A row's description is otherwise lost where its labour or its part has a name too.
        named = {line.description for line in order.lines}
        order.correction = joined([*(one for one in descriptions if one not in named), order.correction], "\n")
    _reach_total(order, rows)
    return order


def _first(values: Iterable[Value | None]) -> Value | None:
    return next((value for value in values if value is not None), None)


def joined(texts: Iterable[str], between: str = "; ") -> str:
    return between.join(dict.fromkeys(filter(None, texts)))


def _cost(row: Entry) -> Decimal:
    return sum((line.amount for line in row.lines), row.tax)


def _reach_total(order: PastOrder, rows: list[Entry]) -> None:
    """Adds the tax, and a line for whatever the file's total holds that its other columns do not."""
    # A file may give an order's tax and total row by row, or once, or in full on every row.
    taxes = [sum((row.tax for row in rows), ZERO), *_if_alike(row.tax for row in rows)]
    totals = [sum((_cost(row) if row.total is None else row.total for row in rows), ZERO)]
    totals += _if_alike(row.total for row in rows)
    if stated := [row.order_total for row in rows if row.order_total is not None]:
        totals = stated[:1] if order.number else [sum(stated, ZERO), *_if_alike(stated)]
    fits = ((tax, total) for total in totals for tax in taxes if order.subtotal + tax == cents(total))
    tax, total = next(fits, (taxes[0], totals[0]))
    rest = cents(total) - tax - order.subtotal
    if rest or (stated and not order.is_total_known):
        order.lines.append(PastLine("other", UNEXPLAINED if order.is_total_known else WHOLE_ORDER, ONE, rest))
    if 0 < tax <= order.subtotal:
        order.tax_percent = (100 * tax / order.subtotal).quantize(Decimal("0.0001"))
    if order.total != cents(total):
        order.tax_percent = ZERO
        order.lines.append(PastLine("other", "Tax", ONE, tax))


def _if_alike(values: Iterable[Decimal | None]) -> list[Decimal]:
    distinct = {value for value in values if value is not None}
    return list(distinct) if len(distinct) == 1 else []
