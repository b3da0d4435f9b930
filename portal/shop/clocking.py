"""Time on an order. A person's clock runs on one order at most."""

from django.db import transaction

from portal.accounts.models import User
from portal.shop.actions import take_up
from portal.shop.changes import Difference, Edit, apply_edit, lock_for_change, lock_open_order, log_changes
from portal.shop.models import Clocking, WorkOrder
from procedures.locks import lock_until_commit


@transaction.atomic
def clock_on(order: WorkOrder, user: User) -> None:
    lock_until_commit(f"clock {user.pk}")
    order = lock_open_order(order)
    if not order.clockings.filter(user=user, minutes=None).exists():
        clock_off(user)
        Clocking.objects.create(order=order, user=user)
        take_up(order, user)


def clock_off(user: User, order: WorkOrder | None = None) -> None:
    """Given an order, a clock that has since moved to another is left running."""
    clocks = Clocking.objects.filter(user=user, minutes=None)
    for running in clocks.filter(order=order) if order else clocks:
        clocks.filter(pk=running.pk).update(minutes=running.minutes_so_far)


@transaction.atomic
def correct_clocking(clocking: Clocking, edit: Edit, user: User, reason: str = "") -> None:
    """For the clock that was left running overnight."""
    order = lock_for_change(clocking.order, user, reason)
    clocking = Clocking.objects.get(pk=clocking.pk)
    differences = [Difference(f"{clocking}, minutes", one.before, one.after) for one in apply_edit(clocking, edit)]
    if differences:
        log_changes(order, differences, user, reason)
        clocking.save()
