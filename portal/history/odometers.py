"""Readings in a file that are out of line with their car's others."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from portal.history.records import PastOrder
from portal.shop.numbers import HIGHEST_LIKELY, LIKELY_IN_ONE_DAY, in_unit, is_too_far


@dataclass(frozen=True, order=True)
class Reading:
    """`where` is empty for one that is on file. An empty `unit` is taken to be that of the others."""

    day: date
    distance: int
    unit: str
    where: str = ""

    def __str__(self) -> str:
        return f"{self.distance:,} {self.unit}".strip()


def doubts_in_file(orders: list[PastOrder]) -> Iterator[str]:
    by_car: dict[object, list[Reading]] = {}
    for order in orders:
        if order.odometer is None or order.odometer_reason:
            continue
        reading = Reading(order.opened_on, order.odometer, order.unit, order.where)
        by_car.setdefault(order.car.source_id or order.car.vin or (order.car, order.customer.name), []).append(reading)
        if order.odometer_out is not None and not 0 <= order.odometer_out - order.odometer <= LIKELY_IN_ONE_DAY:
            yield _check(reading, f"is far from the {order.odometer_out:,} at leaving")
    for readings in by_car.values():
        if (first := min(readings)).distance > HIGHEST_LIKELY:
            yield _check(first, "is unusually high")
        yield from (_between(*pair) for pair in _out_of_line(readings))


def doubts_against_file(readings: Iterable[Reading]) -> Iterator[str]:
    """They are one car's, both new and on file."""
    return (_between(one, other) for one, other in _out_of_line(readings) if bool(one.where) != bool(other.where))


def _out_of_line(readings: Iterable[Reading]) -> Iterator[tuple[Reading, Reading]]:
    for earlier, later in pairwise(sorted(readings)):
        before = in_unit(earlier.distance, earlier.unit or later.unit, later.unit or earlier.unit)
        if later.distance < before or is_too_far(later.distance - before, (later.day - earlier.day).days):
            yield earlier, later


def _between(earlier: Reading, later: Reading) -> str:
    new, other = (later, earlier) if later.where else (earlier, later)
    return _check(new, f"is out of line with the {other} of {other.day} ({other.where.lower() or 'on file'})")


def _check(reading: Reading, doubt: str) -> str:
    return f"{reading.where}: the odometer's {reading} {doubt}. Check it."
