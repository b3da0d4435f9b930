"""A row of another system's file, with the lines that it makes."""

from decimal import Decimal

from portal.history.amounts import read_currency, read_unit
from portal.history.cells import as_text, folded, says_nothing
from portal.history.columns import EXTRA_FIELD, Field
from portal.history.records import ONE, ZERO, Entry, PastCar, PastCustomer, PastLine
from portal.history.rows import HIGHEST_AMOUNT, Row
from portal.shop.numbers import cents, plain_number
from portal.shop.vin_text import tidy_vin

NO_DESCRIPTION = "No description"
_KINDS = {"labor": "labour", "labour": "labour", "part": "part", "parts": "part"}


def _at(row: Row, field: Field) -> int | None:
    places = row.table.places.get(field)
    return places[0] if places else None


def _text(row: Row, field: Field, longest: int | None = None) -> str:
    places = row.table.places.get(field)
    return row.text(places[0], longest) if places else ""


def _name(row: Row, field: Field, longest: int) -> str:
    """On one line, and empty for "n/a", lest all the cars with that for a VIN become one."""
    text = _text(row, field, longest)
    return " ".join(text.split()) if text and not says_nothing(text) else ""


def _money(row: Row, field: Field) -> Decimal | None:
    if field not in row.table.places:
        return None
    amounts = [amount for place in row.table.places[field] if (amount := row.money(place)) is not None]
    return sum(amounts, ZERO) if amounts else None


def read_entry(row: Row) -> Entry:
    opened_on, closed_on = row.day(_at(row, Field.DATE_IN)), row.day(_at(row, Field.DATE))
    if opened_on and closed_on and closed_on < opened_on:
        raise row.fault(f"the car leaves on {closed_on}, before it came in on {opened_on}")
    (odometer, unit), (odometer_out, unit_out) = (
        row.reading(_at(row, field)) for field in (Field.ODOMETER, Field.ODOMETER_OUT)
    )
    if odometer is None:
        odometer, odometer_out = odometer_out, None
    unit = unit or unit_out or row.read(_at(row, Field.UNIT), lambda cell: read_unit(as_text(cell))) or row.table.unit
    if currency := row.read(_at(row, Field.CURRENCY), lambda cell: read_currency(as_text(cell))):
        row.currencies.add(currency)
    tax, total = cents(_money(row, Field.TAX) or ZERO), _money(row, Field.TOTAL)
    lines = _lines(row, None if total is None else total - tax)
    return Entry(
        row=row.number,
        where=row.where,
        number=_name(row, Field.NUMBER, 60),
        car=_car(row),
        customer=_customer(row),
        opened_on=opened_on or closed_on,
        closed_on=closed_on or opened_on,
        odometer=odometer,
        odometer_out=odometer_out,
        unit=unit,
        description=_text(row, Field.DESCRIPTION),
        concern=_text(row, Field.CONCERN),
        cause=_text(row, Field.CAUSE),
        correction="\n".join(filter(None, [_text(row, Field.CORRECTION), *_notes(row)])),
        work=[text for field in (Field.LABOUR, Field.PART) if (text := _text(row, field))],
        lines=lines,
        lines_if_each=(total is None and _lines_if_each(row)) or lines,
        tax=tax,
        total=total,
        order_total=_money(row, Field.ORDER_TOTAL),
        currencies=row.currencies,
    )


def _car(row: Row) -> PastCar:
    year, make, model = (_name(row, field, 60) for field in (Field.YEAR, Field.MAKE, Field.MODEL))
    # Without a make or a model, "Year" is as likely the year of the work.
    named = " ".join(filter(None, (year, make, model))) if make or model else ""
    vin, plate = tidy_vin(_name(row, Field.VIN, 30)), _name(row, Field.PLATE, 20).upper()
    return PastCar(vin[:30] if vin.strip("0X") else "", plate[:20], _name(row, Field.VEHICLE, 200) or named)


def _customer(row: Row) -> PastCustomer:
    in_two = f"{_name(row, Field.FIRST_NAME, 99)} {_name(row, Field.LAST_NAME, 99)}".strip()
    name = _name(row, Field.CUSTOMER, 200) or in_two
    return PastCustomer(name, _name(row, Field.PHONE, 40), _name(row, Field.EMAIL, 254))


def _notes(row: Row) -> list[str]:
    notes = []
    for place in row.table.places.get(Field.NOTES, []):
        label = EXTRA_FIELD.sub("", row.table.columns[place].name)
        if text := row.text(place):
            notes.append(text if folded(label) in ("note", "notes") else f"{label}: {text}")
    return notes


def _lines(row: Row, before_tax: Decimal | None) -> list[PastLine]:
    """At least one. `before_tax` prices a row that has no other price."""
    job, labour, part = (_text(row, field) for field in (Field.DESCRIPTION, Field.LABOUR, Field.PART))
    hours, quantity = row.hours(_at(row, Field.HOURS)), row.count(_at(row, Field.QUANTITY))
    labour_cost, parts_cost = _money(row, Field.LABOUR_COST), _money(row, Field.PARTS_COST)
    part_number, amount, price = _name(row, Field.PART_NUMBER, 60), _money(row, Field.AMOUNT), _money(row, Field.PRICE)
    count = hours if quantity is None else quantity
    if amount is None and price is not None:
        amount = price * (ONE if count is None else count)
    elif amount is not None and count and before_tax == cents(amount * count):
        # The total shows that the cost was for each.
        amount = before_tax

    lines, extras = [], _extras(row)
    if amount is None and before_tax is not None and not (labour_cost or parts_cost):
        amount = before_tax - sum(line.amount for line in extras)
    if not (labour_cost or parts_cost or (labour and part)):
        kind = "part" if part or part_number else "labour" if labour or hours else "other"
        kind = _KINDS.get(folded(_text(row, Field.KIND)), kind)
        if amount is None and ZERO in (labour_cost, parts_cost):
            amount = ZERO
        name = part or labour or job or part_number or NO_DESCRIPTION
        return [_line(kind, name, (hours or quantity) if kind == "labour" else quantity, amount, part_number), *extras]
    if labour or labour_cost or hours:
        lines.append(_line("labour", labour or job or "Labour", hours, labour_cost))
    if part or parts_cost or part_number:
        lines.append(_line("part", part or (f"Parts: {job}" if job else "Parts"), quantity, parts_cost, part_number))
    rest = ZERO if amount is None else cents(amount) - sum(line.amount for line in lines)
    # Beside labour and parts, a row's cost may or may not count the fees.
    if rest and rest != sum(line.amount for line in extras):
        lines.append(PastLine("other", "Other charges" if labour_cost or parts_cost else job or "Charges", ONE, rest))
    return lines + extras


def _lines_if_each(row: Row) -> list[PastLine]:
    count = row.count(_at(row, Field.QUANTITY)) or row.hours(_at(row, Field.HOURS))
    if not count or count == ONE or Field.PRICE in row.table.places or not (cost := _money(row, Field.AMOUNT)):
        return []
    return _lines(row, cents(cost * count)) if abs(cost * count) <= HIGHEST_AMOUNT else []


def _extras(row: Row) -> list[PastLine]:
    fees = [(row.table.columns[place].name, row.money(place)) for place in row.table.places.get(Field.FEES, [])]
    discount = ("Discount", -abs(_money(row, Field.DISCOUNT) or ZERO))
    return [PastLine("other", name, ONE, cents(amount)) for name, amount in [*fees, discount] if amount]


def _line(kind: str, name: str, count: Decimal | None, amount: Decimal | None, part_number: str = "") -> PastLine:
    count = (count or ONE).quantize(Decimal("0.001")) or ONE
    if amount is None:
        return PastLine(kind, name, count, None, part_number)
    price = cents(amount / count)
    if cents(price * count) == cents(amount):
        return PastLine(kind, name, count, price, part_number)
    # No price in whole cents gives the file's amount, and the amount matters more.
    counted = f"{plain_number(count)} h" if kind == "labour" else f"× {plain_number(count)}"
    return PastLine(kind, f"{name} ({counted})", ONE, cents(amount), part_number)
