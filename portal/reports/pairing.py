"""Which of a car's visits are comebacks of which."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from django.db.models import BigIntegerField, DateField, Exists, ExpressionWrapper, F, OuterRef, Q, QuerySet
from django.db.models.functions import Cast, Coalesce
from django.utils.functional import cached_property

from portal.reports.models import CODE, Comeback, Digest, Verdict
from portal.reports.subjects import CONCERN, PROCEDURE, SYSTEM, Subjects, kind_of, read_subjects
from portal.shop.models import Status, WorkOrder
from portal.shop.numbers import in_unit
from portal.shop.odometers import distance_over

_STRONGEST_FIRST = (CODE, SYSTEM, PROCEDURE, CONCERN)


@dataclass(frozen=True)
class Visits:
    """All the orders of some cars but the void ones: by car, and then oldest first. Closed ones have `digests`."""

    orders: Sequence[WorkOrder]
    digests: Mapping[int, Digest]

    @classmethod
    def of_cars(cls, car_ids: Iterable[int]) -> "Visits":
        orders = WorkOrder.objects.filter(car__in=list(car_ids)).select_related("shop", "car", "digest")
        return cls.among(list(orders.order_by("car", "opened_on", "pk")))

    @classmethod
    def among(cls, orders: Iterable[WorkOrder]) -> "Visits":
        """For orders that are loaded already, in turn, with their cars, shops and digests."""
        standing = [order for order in orders if order.status != Status.VOID]
        return cls(standing, {order.pk: order.digest for order in standing if hasattr(order, "digest")})

    @cached_property
    def subjects(self) -> dict[int, Subjects]:
        """By order. A closed one that is still to be counted is left out."""
        of_closed = {order_id: digest.subjects for order_id, digest in self.digests.items()}
        return of_closed | read_subjects([order for order in self.orders if order.is_open])

    @cached_property
    def comebacks(self) -> list[Comeback]:
        """Unsaved, and worked out afresh, so that those of open orders are among them."""
        by_car = [list(of_car) for _, of_car in groupby(self.orders, lambda order: order.car_id)]
        returning = [of_car for of_car in by_car if len(of_car) > 1]
        verdicts = list(Verdict.objects.filter(later__in=[order.pk for of_car in returning for order in of_car]))
        return [
            pair
            for of_car in returning
            for pair in _with_verdicts(of_car, _suggest(of_car, self.digests, self.subjects), verdicts)
        ]


def pair_of(visits: Sequence[WorkOrder], earlier: int, later: int) -> Comeback:
    """`earlier` and `later` are places in `visits`."""
    return Comeback(earlier=visits[earlier], later=visits[later], distance=distance_over(visits[earlier : later + 1]))


def is_soon(pair: Comeback) -> bool:
    """By the rule of the shop that did the first repair. A distance of 0 turns that half of the rule off."""
    shop = pair.earlier.shop
    if pair.days <= shop.comeback_days:
        return True
    if pair.distance is None or not shop.comeback_distance:
        return False
    return in_unit(pair.distance, pair.later.distance_unit, shop.distance_unit) <= shop.comeback_distance


def open_orders_that_may_be_soon() -> QuerySet[WorkOrder]:
    """A looser `is_soon`, which spares reading the visits of every car that is in the shop."""
    # Twice the limit is enough in either unit.
    limit = 2 * Cast("shop__comeback_distance", BigIntegerField())
    earlier = WorkOrder.objects.filter(car=OuterRef("car"), status=Status.CLOSED).alias(
        last_day=ExpressionWrapper(F("closed_on") + F("shop__comeback_days"), DateField()),
        farthest=ExpressionWrapper(Coalesce("odometer_out", "odometer") + limit, BigIntegerField()),
    )
    is_near = Q(farthest__gte=OuterRef("odometer")) | ~Q(distance_unit=OuterRef("distance_unit"))
    soon = earlier.filter(Q(last_day__gte=OuterRef("opened_on")) | is_near)
    return WorkOrder.objects.filter(Exists(soon), closed_at=None).only("car").order_by()


def _suggest(
    visits: Sequence[WorkOrder], digests: Mapping[int, Digest], subjects_of: Mapping[int, Subjects]
) -> Iterator[Comeback]:
    """For each subject, a visit is compared only with the last one that worked on it."""
    last_worked_on: dict[str, int] = {}
    for place, visit in enumerate(visits):
        digest, subjects = digests.get(visit.pk), subjects_of.get(visit.pk, {})
        shared: dict[int, Subjects] = {}
        for subject in sorted(subjects.keys() & last_worked_on.keys()) if not visit.is_imported else []:
            shared.setdefault(last_worked_on[subject], {})[subject] = subjects[subject]
        for earlier, in_common in shared.items():
            pair = pair_of(visits, earlier, place)
            if is_soon(pair):
                pair.reason = _reason(in_common)
                yield pair
        # Two oil changes share their concern, but with no code and no run there was no fault to come back.
        if digest and not digest.was_declined and any(kind_of(subject) != CONCERN for subject in subjects):
            last_worked_on |= dict.fromkeys(subjects, place)


def _reason(shared: Subjects) -> str:
    kind = min(map(kind_of, shared), key=_STRONGEST_FIRST.index)
    names = ", ".join(name for subject, name in shared.items() if kind_of(subject) == kind)
    return "Same concern" if kind == CONCERN else f"Same {kind}: {names}"


def _with_verdicts(
    visits: Sequence[WorkOrder], suggested: Iterable[Comeback], verdicts: Iterable[Verdict]
) -> list[Comeback]:
    """`verdicts` are oldest first. One lapses if a visit is voided, moved to another car, or dated out of turn."""
    pairs = {(pair.earlier_id, pair.later_id): pair for pair in suggested}
    places = {visit.pk: place for place, visit in enumerate(visits)}
    for verdict in verdicts:
        ids = earlier, later = verdict.earlier_id, verdict.later_id
        if earlier in places and later in places and places[earlier] < places[later]:
            pair = pairs.setdefault(ids, pair_of(visits, places[earlier], places[later]))
            pair.state = Comeback.State.CONFIRMED if verdict.is_comeback else Comeback.State.DISMISSED
    return list(pairs.values())
