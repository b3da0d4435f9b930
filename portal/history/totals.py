"""Rows that add up other rows. They are checked against those, and not charged again."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal

from portal.history.cells import Cell, as_text
from portal.history.columns import MONEY
from portal.history.conventions import Conventions
from portal.history.entries import read_entry
from portal.history.grouping import number_key
from portal.history.records import ZERO, Entry, History
from portal.history.rows import BadRow, Row
from portal.history.summaries import ENDS_IN_TOTAL, TOTAL_LABEL
from portal.history.tables import Table
from portal.shop.numbers import cents

_BEFORE_TAX = re.compile(r"sub|zwischen|sous|net|before|ex", re.IGNORECASE)


def undated_totals(table: Table, conventions: Conventions) -> Iterator[Entry]:
    """Their money alone. One that cannot be read, such as a formula with no result, goes unchecked."""
    money = table.places_of(*MONEY)
    for number, row in table.totals.items():
        label = next((text for text in map(as_text, row) if TOTAL_LABEL.fullmatch(text)), "Total")
        cells: list[Cell] = [cell if at in money and cell != label else "" for at, cell in enumerate(row)]
        with suppress(BadRow):
            entry = read_entry(Row(replace(table, rows={number: cells}), number, conventions, History()))
            if _charged(entry) and not label.lower().startswith("average"):
                yield replace(entry, description=label, lines=[replace(one, description=label) for one in entry.lines])


def _charged(entry: Entry) -> Decimal:
    stated = entry.order_total if entry.total is None else entry.total
    return sum((line.amount for line in entry.lines), entry.tax) if stated is None else cents(stated)


@dataclass
class _Sum:
    """What some rows come to, in each way that a total may count them."""

    ways: dict[str, Decimal] = field(default_factory=lambda: defaultdict(Decimal))

    def add(self, entry: Entry) -> None:
        self.ways["all"] += _charged(entry)
        if entry.order_total is not None:
            self.ways["stated"] = entry.order_total
        for line in [] if entry.is_tax else entry.lines:
            self.ways["untaxed"] += line.amount
            self.ways[line.kind] += line.amount

    def gives(self, amount: Decimal) -> bool:
        return amount in self.ways.values()


@dataclass
class _Run:
    """The rows so far, and what they came to at each place where a total may start counting."""

    so_far: _Sum = field(default_factory=_Sum)
    starts: set[tuple[str, Decimal]] = field(default_factory=set)

    def mark(self) -> None:
        self.starts |= {(way, self.so_far.ways[way]) for way in ("all", "untaxed")}

    def ends_with(self, amount: Decimal) -> bool:
        return any((way, self.so_far.ways[way] - amount) in self.starts for way in ("all", "untaxed"))


def _visit(entry: Entry) -> tuple[object, ...]:
    # Without the odometer, which a total's row often leaves out.
    return number_key(entry.number), entry.car.identity(entry.customer), entry.closed_on


def _is_total(entry: Entry) -> bool:
    return bool(entry.names) and all(map(TOTAL_LABEL.fullmatch, entry.names))


def _may_be_total(entry: Entry) -> bool:
    """Such as "Parts total", which is the only word of the parts in some sheets, or an oil of the brand Total."""
    return any(TOTAL_LABEL.fullmatch(name) or ENDS_IN_TOTAL.fullmatch(name) for name in entry.names)


def without_totals(entries: list[Entry], history: History) -> list[Entry]:
    """`entries` are one table's, in its order. Those with no date are its `undated_totals`."""
    totals = {entry.row for entry in entries if not entry.closed_on or _may_be_total(entry)}
    if not totals and not any(entry.is_tax for entry in entries):
        return entries
    _settle_costs_for_each(entries, totals)
    visits, whole, run = defaultdict[tuple[object, ...], _Sum](_Sum), _Sum(), _Run()
    for entry in (entry for entry in entries if entry.row not in totals):
        visits[_visit(entry)].add(entry)
        whole.add(entry)
    itemised = {visit for visit, lines in visits.items() if lines.ways["untaxed"]}
    # Where rows could not be read, no total would agree.
    warnings = history.warnings if history.is_sound else []
    kept: list[Entry] = []
    is_under_many, is_first_visit = False, True
    for entry in entries:
        above = kept[-1] if kept else entry
        if entry.row not in totals:
            if _visit(entry) != _visit(above) or not kept:
                run.mark()
                is_under_many, is_first_visit = False, not kept or above.row in totals
            elif entry.is_tax and entry.is_continued and is_under_many:
                history.errors.append(f"{entry.where}: the tax is for several orders. Give each order its own.")
            elif entry.is_tax and entry.odometer is None:
                entry.odometer = above.odometer
            run.so_far.add(entry)
            kept.append(entry)
            continue
        visit, amount = _visit(entry if entry.closed_on else above), _charged(entry)
        lines, said = visits[visit], f'{entry.where}: "{entry.names[-1]}" is {amount}'
        is_sure = _is_total(entry)
        if not amount or (lines.gives(amount) and (is_sure or visit in itemised)):
            pass
        elif (visit in itemised or not entry.closed_on) and (run.ends_with(amount) or whole.gives(amount)):
            is_under_many = not entry.closed_on
        elif is_sure and (lines.ways["untaxed"] or not (entry.closed_on or (kept and is_first_visit))):
            added = lines.ways["untaxed" if _BEFORE_TAX.search(entry.description) else "all"]
            of = f"the order's rows come to {cents(added)}" if entry.closed_on else "the rows above do not come to that"
            warnings.append(f"{said}, but {of}. The rows are imported, and this total is not.")
        elif not (lines.ways["all"] or entry.number or entry.odometer) and run.ends_with(amount):
            warnings.append(f"{said}, as the rows above it are together, so it is left out.")
        else:
            warnings.append(f"{said} and repeats no other rows, so it is imported as a charge.")
            kept.append(_as_charge(entry, above, lines))
            lines.add(kept[-1])
            run.so_far.add(kept[-1])
        run.mark()
    return kept


def _settle_costs_for_each(entries: list[Entry], totals: set[int]) -> None:
    """Beside a quantity, a cost is the row's, unless only a cost for each gives the order's total."""
    work, stated = defaultdict(list), defaultdict(list)
    visit: tuple[object, ...] = ()
    for entry in entries:
        visit = _visit(entry) if entry.closed_on else visit
        if entry.row not in totals:
            work[visit].append(entry)
        elif _is_total(entry) and _charged(entry):
            stated[visit].append(_charged(entry))
    for visit, amounts in stated.items():
        as_written, if_each = _Sum(), _Sum()
        for entry in work[visit]:
            as_written.add(entry)
            if_each.add(replace(entry, lines=entry.lines_if_each))
        if sum(map(if_each.gives, amounts)) > sum(map(as_written.gives, amounts)):
            for entry in work[visit]:
                entry.lines = entry.lines_if_each


def _as_charge(total: Entry, above: Entry, lines: _Sum) -> Entry:
    """A total that is the only price of its order."""
    if not total.closed_on or _visit(total) == _visit(above):
        of_the_order = ("number", "car", "customer", "opened_on", "closed_on", "odometer")
        total = replace(total, **{name: getattr(above, name) for name in of_the_order})
    if _is_total(total) and not _BEFORE_TAX.search(total.description) and (tax := lines.ways["all"]):
        line = replace(total.lines[0], quantity=Decimal(1), price=_charged(total) - tax)
        total = replace(total, lines=[line], tax=ZERO, total=None)
    return total
