"""Comebacks as they stand now, and a manager's verdict on one."""

from django.db import transaction
from django.db.models import QuerySet

from portal.accounts.models import User
from portal.reports.models import Comeback, Mark, Verdict
from portal.reports.pairing import Visits, is_soon, open_orders_that_may_be_soon, pair_of
from portal.reports.rollups import recount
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


def suggested_in_the_shop() -> list[Comeback]:
    """Those whose later visit is still open, newest first. The rest are stored."""
    pairs = Visits.of_cars({order.car_id for order in open_orders_that_may_be_soon()}).comebacks
    return sorted((pair for pair in pairs if pair.is_provisional), key=lambda pair: -pair.later_id)


def compare(earlier: WorkOrder, later: WorkOrder) -> Comeback:
    """Any two visits that pass `check_pair`. The state is empty if nothing links them."""
    visits = Visits.of_cars([earlier.car_id])
    for pair in visits.comebacks:
        if (pair.earlier, pair.later) == (earlier, later):
            return pair
    pair = pair_of(visits.orders, visits.orders.index(earlier), visits.orders.index(later))
    pair.state = ""
    return pair


def last_repair_before(order: WorkOrder, visits: Visits) -> Comeback | None:
    """If the car is back soon after it. On arrival there is often no scan or run yet to suggest anything from."""
    repairs = {order_id for order_id, digest in visits.digests.items() if Mark.REPAIR in digest.marks}
    here = visits.orders.index(order) if order in visits.orders else 0
    last = next((place for place in reversed(range(here)) if visits.orders[place].pk in repairs), None)
    pair = None if last is None else pair_of(visits.orders, last, here)
    return pair if pair and is_soon(pair) else None
