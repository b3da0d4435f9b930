"""The parts on an order."""

from django.db import transaction

from portal.accounts.models import User
from portal.shop.actions import lock_open_order
from portal.shop.models import PartLine, WorkOrder
from procedures.models import Procedure


@transaction.atomic
def add_parts(order: WorkOrder, parts: list[tuple[str, Procedure]], user: User) -> None:
    """Each is a name and its job. Adding a job's parts again, through any kit, adds only those that are not there."""
    lock_open_order(order)
    lines = [PartLine(order=order, name=name[:300], job=job, added_by=user) for name, job in parts]
    PartLine.objects.bulk_create(lines, ignore_conflicts=True)


@transaction.atomic
def remove_part(order: WorkOrder, line_id: int) -> None:
    lock_open_order(order).parts.filter(pk=line_id).delete()
