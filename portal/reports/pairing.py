"""Which of a car's visits are comebacks of which."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from django.db.models import QuerySet

from portal.reports.models import CODE, Comeback, Digest, Verdict
from portal.reports.subjects import CONCERN, PROCEDURE, SYSTEM, Subjects, kind_of, read_subjects
from portal.shop.models import Status, WorkOrder
from portal.shop.odometers import distance_over, in_unit

_STRONGEST_FIRST = (CODE, SYSTEM, PROCEDURE, CONCERN)


def visits_of(car_ids: Iterable[int]) -> QuerySet[WorkOrder]:
    """By car, and then oldest first."""
    orders = WorkOrder.objects.filter(car__in=car_ids).exclude(status=Status.VOID)
    return orders.select_related("shop", "car").order_by("car", "opened_on", "pk")


def find_comebacks(visits: Sequence[WorkOrder], digests: Mapping[int, Digest]) -> list[Comeback]:
    """Unsaved. `visits` come from `visits_of`, and `digests` are those of the closed ones."""
    of_open = read_subjects([visit for visit in visits if visit.is_open])
    verdicts = list(Verdict.objects.filter(later__in=visits))
    by_car = (list(of_car) for _, of_car in groupby(visits, lambda visit: visit.car_id))
    return [pair for one in by_car for pair in _with_verdicts(one, _suggest(one, digests, of_open), verdicts)]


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


def _suggest(
    visits: Sequence[WorkOrder], digests: Mapping[int, Digest], of_open: Mapping[int, Subjects]
) -> Iterator[Comeback]:
    """For each subject, a visit is compared only with the last one that worked on it."""
    last_worked_on: dict[str, int] = {}
    for place, visit in enumerate(visits):
        digest = digests.get(visit.pk)
        subjects = digest.subjects if digest else of_open.get(visit.pk, {})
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
