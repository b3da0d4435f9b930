"""Comebacks as they stand now, and a manager's verdict on one."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from portal.accounts.models import User
from portal.reports.deriving import recount
from portal.reports.models import Comeback, Digest, Mark, Verdict
from portal.reports.pairing import find_comebacks, is_soon, pair_of, visits_of
from portal.shop.models import Status, WorkOrder
from procedures.locks import lock_until_commit
from procedures.refusals import Refused


@transaction.atomic
def record_verdict(
    earlier: WorkOrder, later: WorkOrder, user: User, *, is_comeback: bool, note: str = "", seen: int | None = None
) -> Verdict:
    """Confirms or dismisses any two visits, suggested or not. `seen` is the last verdict on show, or 0 for none."""
    if not user.has_perm("orders.manage"):
        raise Refused("not-allowed", "Only a manager says whether a visit was a comeback.")
    lock_until_commit(f"verdict on {earlier.pk} {later.pk}")
    orders = WorkOrder.objects.in_bulk([earlier.pk, later.pk])
    check_pair(orders[earlier.pk], orders[later.pk])
    last = verdicts_on(earlier, later).last()
    if last and (last.is_comeback, last.note, last.user_id) == (is_comeback, note, user.pk):
        return last
    if last and seen not in (None, last.pk):
        raise Refused("stale", f"Nothing was saved: {last.user} has given a verdict meanwhile. It is shown below.")
    verdict = Verdict.objects.create(earlier=earlier, later=later, is_comeback=is_comeback, note=note, user=user)
    recount({earlier.pk, later.pk})
    return verdict


def check_pair(earlier: WorkOrder, later: WorkOrder) -> None:
    if earlier.car_id != later.car_id:
        raise Refused("bad-pair", f"{earlier} and {later} are for different cars.")
    if Status.VOID in (earlier.status, later.status):
        raise Refused("bad-pair", "A void order counts for nothing, so it cannot be part of a comeback.")
    if (earlier.opened_on, earlier.pk) >= (later.opened_on, later.pk):
        raise Refused("bad-pair", f"{later} did not come after {earlier}.")
    if earlier.is_open:
        raise Refused("bad-pair", f"{earlier} is still open. Close it first.")


def verdicts_on(earlier: WorkOrder, later: WorkOrder) -> QuerySet[Verdict]:
    return Verdict.objects.filter(earlier=earlier, later=later).select_related("user")


def comebacks_of(car_ids: Iterable[int]) -> list[Comeback]:
    """Worked out afresh, so that those of open orders are among them."""
    visits = list(visits_of(car_ids))
    return find_comebacks(visits, Digest.objects.filter(order__in=visits).in_bulk())


def suggested_in_the_shop() -> list[Comeback]:
    """Those whose later visit is still open, newest first. The rest are stored."""
    pairs = comebacks_of(set(WorkOrder.objects.filter(closed_at=None).values_list("car", flat=True)))
    return sorted((pair for pair in pairs if pair.is_provisional), key=lambda pair: -pair.later_id)


def compare(earlier: WorkOrder, later: WorkOrder) -> Comeback:
    """Any two visits that pass `check_pair`. The state is empty if nothing links them."""
    for pair in comebacks_of([earlier.car_id]):
        if (pair.earlier, pair.later) == (earlier, later):
            return pair
    visits = list(visits_of([earlier.car_id]))
    pair = pair_of(visits, visits.index(earlier), visits.index(later))
    pair.state = ""
    return pair


def last_repair_before(order: WorkOrder) -> Comeback | None:
    """If the car is back soon after it. On arrival there is often no scan or run yet to suggest anything from."""
    visits = list(visits_of([order.car_id]))
    repairs = set(Digest.objects.filter(order__in=visits, marks__contains=[Mark.REPAIR]).values_list("pk", flat=True))
    here = visits.index(order) if order in visits else 0
    last = next((place for place in reversed(range(here)) if visits[place].pk in repairs), None)
    pair = None if last is None else pair_of(visits, last, here)
    return pair if pair and is_soon(pair) else None
