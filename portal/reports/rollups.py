"""Bringing the derived tables up to date with the orders that were closed, amended, moved or voided."""

from collections.abc import Collection

from django.db import connection, transaction
from django.db.models import Q

from portal.reports.digests import digest_orders
from portal.reports.models import Comeback, Digest, Fix, Mark, Tally
from portal.reports.pairing import Visits
from portal.reports.tallies import count_in, count_out
from portal.shop.models import Recount, Status, WorkOrder
from procedures.locks import lock_until_commit, try_lock

_LOCK = "derive reports"
BATCH, BATCH_FOR_A_PAGE = 200, 40
_MARKS_OF_RETURNS = {Mark.FIRST_ATTEMPT, Mark.FIXED_FIRST_TIME, Mark.FAILED_FIRST_TIME, Mark.CAME_BACK}


def catch_up(batches: int | None = None, size: int = BATCH) -> bool:
    """Whether nothing is left to count. It stops after `batches`, or at once if another process is counting."""
    while Recount.objects.exists():
        if batches == 0:
            return False
        with try_lock(_LOCK) as has_lock:
            if not has_lock:
                return False
            _count_batch(size)
        batches = batches and batches - 1
    return True


def catch_up_for_page() -> bool:
    """Enough to show what was just closed, without making the reader wait for a whole import."""
    return catch_up(1, BATCH_FOR_A_PAGE)


def rebuild() -> int:
    """Returns how many closed orders were counted. If it is stopped, `catch_up` finishes the work."""
    with transaction.atomic(), connection.cursor() as cursor:
        lock_until_commit(_LOCK)
        for table in (Tally, Digest, Fix, Comeback):
            table.objects.all().delete()
        cursor.execute(
            "INSERT INTO shop_recount (order_id) SELECT id FROM shop_workorder WHERE status = %s", [Status.CLOSED]
        )
        counted: int = cursor.rowcount
    while Recount.objects.exists():
        _count_batch(BATCH)
    return counted


@transaction.atomic
def _count_batch(size: int) -> None:
    lock_until_commit(_LOCK)
    # Newest first, so that an order closed just now does not wait behind an import.
    asked = dict(Recount.objects.order_by("-pk").values_list("pk", "order")[:size])
    recount(set(asked.values()))
    Recount.objects.filter(pk__in=asked).delete()


@transaction.atomic
def recount(order_ids: Collection[int]) -> None:
    """Digests these orders afresh, and settles the comebacks of each car that they are, or were, linked to."""
    lock_until_commit(_LOCK)
    links = Comeback.objects.filter(Q(earlier__in=order_ids) | Q(later__in=order_ids))
    touched = {*order_ids, *(order_id for pair in links.values_list("earlier", "later") for order_id in pair)}
    visits = Visits.of_cars(set(WorkOrder.objects.filter(pk__in=touched).values_list("car", flat=True)))
    fresh, fixes = digest_orders([order for order in visits.orders if order.pk in order_ids and not order.is_open])
    digests = {**visits.digests, **{digest.order_id: digest for digest in fresh}}
    comebacks = Visits(visits.orders, digests).comebacks
    changed = {*order_ids, *_mark_returns(digests.values(), comebacks)}

    count_out(changed)
    Digest.objects.filter(order__in=changed).delete()
    Digest.objects.bulk_create(digests[order_id] for order_id in changed & digests.keys())
    count_in(changed)
    Fix.objects.filter(order__in=order_ids).delete()
    Fix.objects.bulk_create(fixes)
    settled = touched | {order.pk for order in visits.orders}
    Comeback.objects.filter(Q(earlier__in=settled) | Q(later__in=settled)).delete()
    Comeback.objects.bulk_create(pair for pair in comebacks if not pair.is_provisional)


def _mark_returns(digests: Collection[Digest], comebacks: list[Comeback]) -> list[int]:
    """Returns the orders whose marks changed."""
    confirmed = [pair for pair in comebacks if pair.state == Comeback.State.CONFIRMED]
    came_back, retries = {pair.earlier_id for pair in confirmed}, {pair.later_id for pair in confirmed}
    changed = []
    for digest in digests:
        marks = set(digest.marks) - _MARKS_OF_RETURNS
        has_failed = digest.order_id in came_back and Mark.IMPORTED not in marks
        if has_failed:
            marks.add(Mark.CAME_BACK)
        if (has_failed or Mark.REPAIR in marks) and digest.order_id not in retries:
            marks |= {Mark.FIRST_ATTEMPT, Mark.FAILED_FIRST_TIME if has_failed else Mark.FIXED_FIRST_TIME}
        if marks != set(digest.marks):
            digest.marks = sorted(marks)
            changed.append(digest.order_id)
    return changed
