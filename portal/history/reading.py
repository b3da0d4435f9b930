"""A history file's bytes as orders, errors and questions. Nothing here touches the database."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from portal.history.cells import as_text, quoted
from portal.history.columns import DATES, SHARED, Field
from portal.history.conventions import Conventions, shown_date_order, shown_decimal_mark
from portal.history.dates import looks_like_a_date
from portal.history.entries import read_entry
from portal.history.fill_down import continue_orders
from portal.history.grouping import UNEXPLAINED, WHOLE_ORDER, fill_in, group, number_key
from portal.history.misaligned import doubtful_pairs, misaligned_rows
from portal.history.native_format import date_order_by_moments, read_native_orders
from portal.history.odometers import doubts_in_file
from portal.history.records import ZERO, Entry, History, PastCar, PastOrder, Question
from portal.history.rows import BadRow, Row
from portal.history.statuses import leave_out_work_not_done
from portal.history.summaries import set_summaries_aside
from portal.history.tables import Layout, Table, find_tables
from portal.history.totals import undated_totals, without_totals
from portal.shop.numbers import LARGEST_TOTAL
from procedures.refusals import Refused

MOST_MESSAGES = 50


@dataclass(frozen=True)
class Choices:
    """A person's answers. `columns` is by heading, and `car` is for rows that name none."""

    columns: Mapping[str, Field | None] = field(default_factory=dict)
    day_first: bool | None = None
    decimal_mark: str = ""
    car: PastCar | None = None


def read_history(data: bytes, choices: Choices) -> History:
    history = History()
    try:
        history.tables = find_tables(data, choices.columns, history.warnings)
        for table in history.tables:
            set_summaries_aside(table, history.warnings)
            _check_columns(table)
        if not any(table.rows for table in history.tables):
            raise Refused("empty", "The file has headings, but no rows under them.")
    except Refused as refusal:
        history.errors.append(str(refusal))
        return history
    native = [table for table in history.tables if table.layout == Layout.NATIVE]
    others = [table for table in history.tables if table.layout != Layout.NATIVE]
    day_first = shown_date_order(history.tables, history) if choices.day_first is None else choices.day_first
    if day_first is None and native:
        day_first = date_order_by_moments(native[0])
    conventions = Conventions(day_first, choices.decimal_mark or shown_decimal_mark(history.tables))
    by_key = {order.key: order for table in native for order in read_native_orders(table, conventions, history)}
    for order in [*by_key.values(), *_read_others(others, conventions, choices.car, history)]:
        if sum(max(abs(line.amount), abs(line.price or ZERO)) for line in order.lines) < LARGEST_TOTAL:
            history.orders.append(order)
        else:
            history.errors.append(f"{order.where}: the order's amounts are too large to be right.")
    history.warnings += doubts_in_file(history.orders)
    history.errors, history.warnings = _first_of(history.errors), _first_of(history.warnings)
    return history


def _first_of(messages: list[str]) -> list[str]:
    more = len(messages) - MOST_MESSAGES
    return [*messages[:MOST_MESSAGES], f"And {more:,} more."] if more > 1 else messages


def _check_columns(table: Table) -> None:
    if table.layout == Layout.NATIVE:
        return
    names = [column.name for column in table.columns]
    if any(map(looks_like_a_date, names)) and len(table.places) < 3:
        raise Refused("no-headings", "The file has no row of headings. Add one, such as VIN, Date, Description, Cost.")
    if not table.places_of(*DATES):
        listed = ", ".join(map(quoted, names[:12]))
        raise Refused("no-date", f'No column holds the date. The headings are {listed}. One should be "Date".')
    for meaning, places in table.places.items():
        if len(places) > 1 and meaning not in SHARED:
            both = " and ".join(quoted(names[place]) for place in places[:2])
            raise Refused("column-twice", f'The columns {both} cannot both be "{meaning}".')


def _read_others(
    tables: list[Table], conventions: Conventions, car: PastCar | None, history: History
) -> list[PastOrder]:
    spoilt: set[str] = set()
    by_table = [_read_rows(table, conventions, spoilt, history) for table in tables]
    # An order that lacks one of its rows would be shown with the wrong total.
    by_table = [[one for one in rows if not spoilt or number_key(one.number) not in spoilt] for rows in by_table]
    entries = [entry for rows in by_table for entry in rows]
    fill_in(entries)
    history.errors += [f"{one.where}: the date is missing." for one in entries if not one.closed_on]
    entries = []
    for table, rows in zip(tables, by_table, strict=True):
        rows = [*(entry for entry in rows if entry.closed_on), *undated_totals(table, conventions)]
        entries += without_totals(sorted(rows, key=lambda entry: entry.row), history)
    _name_cars(entries, tables, car, history)
    orders = group(entries, history)
    history.warnings += _about_totals(orders, entries)
    return orders


def _read_rows(table: Table, conventions: Conventions, spoilt: set[str], history: History) -> list[Entry]:
    """Adds to `spoilt` the numbers of orders with a row that cannot be read."""
    entries, misaligned, continued = [], misaligned_rows(table), continue_orders(table)
    leave_out_work_not_done(table, continued, history.warnings)
    continued &= table.rows.keys()
    is_above_read = True
    for number, cells in table.rows.items():
        # It would only repeat the fault of the row that it continues.
        if number in continued and not is_above_read:
            continue
        try:
            if number in misaligned:
                raise BadRow(f"{table.where(number)}: {misaligned[number]}.")
            entries.append(read_entry(Row(table, number, conventions, history)))
            entries[-1].is_continued, is_above_read = number in continued, True
        except BadRow as fault:
            history.errors += fault.args
            spoilt |= {number_key(as_text(cells[place])) for place in table.places_of(Field.NUMBER)} - {""}
            is_above_read = number in continued
    if continued:
        others = f", as do {len(continued) - 1:,} more" if len(continued) > 1 else ""
        history.warnings.append(f"{table.where(min(continued))} has no date, and continues the order above{others}.")
    history.warnings += [*_about_columns(table), *doubtful_pairs(table, misaligned)]
    return entries


def _name_cars(entries: list[Entry], tables: list[Table], car: PastCar | None, history: History) -> None:
    unnamed = [entry for entry in entries if not entry.car.identity(entry.customer)]
    naming = (Field.VIN, Field.PLATE, Field.VEHICLE, Field.MAKE, Field.MODEL, Field.CUSTOMER, Field.LAST_NAME)
    if car is None:
        if tables and not any(table.places_of(*naming) for table in tables):
            history.ask(Question.CAR, "The file does not name the car. Which car is it?")
        elif unnamed:
            others = f", nor do {len(unnamed) - 1:,} more" if len(unnamed) > 1 else ""
            history.ask(Question.CAR, f"{unnamed[0].where} does not name its car{others}. Which car is it?")
        return
    described = {entry.car.identity(entry.customer) for entry in entries if entry.car != PastCar()}
    is_one_car = len(described) <= 1 and not any(entry.car.vin for entry in entries)
    given = entries if is_one_car else [entry for entry in entries if entry.car == PastCar()]
    for entry in given:
        entry.car = replace(entry.car, vin=car.vin, plate=car.plate or entry.car.plate)
    if entries and not given:
        history.warnings.append(f"Every row names its own car, so {car.vin or car.plate} was not used.")
    if given and len(tables) > 1:
        history.warnings.append(f"All {len(tables)} sheets are taken to be about {car.vin or car.plate}.")


def _about_columns(table: Table) -> list[str]:
    warnings = []
    if unused := [quoted(column.name) for column in table.columns if not column.field and column.sample]:
        warnings.append(f"Columns that are left out: {', '.join(unused)}.")
    cells = [row[place] for place in table.places_of(*DATES) for row in table.rows.values()]
    real = [cell for cell in cells if isinstance(cell, date)]
    if real and all(day.day <= 12 for day in real) and any(isinstance(cell, str) and "/" in cell for cell in cells):
        warnings.append(
            "Some dates are text and the rest are all before the 13th. The spreadsheet may have swapped day and month"
            " in those: check them."
        )
    return warnings


def _is_partly_priced(order: PastOrder) -> bool:
    is_stated = any(line.description in (UNEXPLAINED, WHOLE_ORDER) for line in order.lines)
    return order.is_total_known and not is_stated and any(line.price is None for line in order.lines)


def _about_totals(orders: list[PastOrder], entries: list[Entry]) -> list[str]:
    warnings = [
        f"{order.where}: the total differs from the other amounts by {line.amount}, which is kept as a line."
        for order in orders
        for line in order.lines
        if line.description == UNEXPLAINED
    ]
    if partly := [one.where for one in orders if _is_partly_priced(one)]:
        others = f", as do {len(partly) - 1:,} more" if len(partly) > 1 else ""
        warnings.append(f"{partly[0]}: the order has work with no cost{others}. Its total is that of the rest.")
    alike = Counter((entry.number, entry.total) for entry in entries if entry.number and entry.total)
    repeated = {number: total for (number, total), count in alike.items() if count > 1}
    if doubtful := [one for one in orders if one.number in repeated and one.total != repeated[one.number]]:
        warnings.append(
            f"{doubtful[0].where}: rows of order {doubtful[0].number} have the same total, and were added up."
            ' If that is the whole order\'s, head the column "Order total".'
        )
    return warnings
