"""Changing a record that someone else may be changing too, and logging it."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db.models import Model
from django.utils.text import capfirst

from portal.accounts.models import User
from portal.shop.models import Change, Recount, Status, WorkOrder
from portal.shop.numbers import plain_number
from procedures.refusals import Refused

LONGEST_REASON = 500


@dataclass(frozen=True)
class Edit:
    """The values wanted for some fields, and each field's `fingerprint` when the person last saw it."""

    wanted: dict[str, Any]
    seen: dict[str, str] | None = None


@dataclass(frozen=True)
class Difference:
    what: str
    before: str = ""
    after: str = ""


class Clash(Refused):
    """`present` holds what each contested field says now."""

    def __init__(self, row: Model, names: list[str]) -> None:
        fields = ", ".join(_label(row, name).lower() for name in names)
        super().__init__("stale", f"Nothing was saved: someone else has changed the {fields} meanwhile.")
        self.present = {name: (fingerprint(getattr(row, name)), _shown(row, name)) for name in names}


def fingerprint(value: object) -> str:
    match value:
        case None:
            return ""
        case Model():
            return str(value.pk)
        case Decimal():
            return plain_number(value)
    return str(value)


def apply_edit(row: Model, edit: Edit) -> list[Difference]:
    """Sets only the fields that the person changed, so two edits to different fields both count. Lock `row` first."""
    present = {name: fingerprint(getattr(row, name)) for name in edit.wanted}
    seen = present | (edit.seen or {})
    changed = [name for name, value in edit.wanted.items() if fingerprint(value) not in (seen[name], present[name])]
    if contested := [name for name in changed if seen[name] != present[name]]:
        raise Clash(row, contested)
    differences = []
    for name in changed:
        before = _shown(row, name)
        setattr(row, name, edit.wanted[name])
        differences.append(Difference(_label(row, name), before, _shown(row, name)))
    return differences


def _label(row: Model, name: str) -> str:
    return capfirst(str(getattr(row._meta.get_field(name), "verbose_name", name)))


def _shown(row: Model, name: str) -> str:
    value = getattr(row, name)
    if display := getattr(row, f"get_{name}_display", None):
        return str(display())
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case Model():
            return str(value)
    return fingerprint(value)


def lock_open_order(order: WorkOrder) -> WorkOrder:
    """Until the transaction ends, nobody can close the order."""
    order = WorkOrder.objects.select_for_update(no_key=True).get(pk=order.pk)
    if not order.is_open:
        raise _closed(order)
    return order


def lock_for_change(order: WorkOrder, user: User, reason: str) -> WorkOrder:
    """A closed order takes only an amendment: a manager's, with a reason."""
    order = WorkOrder.objects.select_for_update(no_key=True).get(pk=order.pk)
    if order.status == Status.VOID:
        raise Refused("order-closed", f"{order} is void, so it cannot be changed.")
    if not order.is_open and not user.has_perm("orders.manage"):
        raise _closed(order)
    if len(reason) > LONGEST_REASON or not " ".join(reason.split()).isprintable():
        raise Refused("needs-reason", f"A reason is plain text of at most {LONGEST_REASON} characters.")
    if not order.is_open and not reason.strip():
        raise Refused("needs-reason", f"{order} is closed. Give a reason for amending it.")
    return order


def _closed(order: WorkOrder) -> Refused:
    return Refused("order-closed", f"{order} is closed, so nothing more can be recorded on it.")


def log_changes(order: WorkOrder, differences: list[Difference], user: User, reason: str = "") -> None:
    """Call it before saving: the database lets a closed order change only once the change is logged."""
    Change.objects.bulk_create(
        Change(order=order, **vars(one), reason=reason, is_amendment=not order.is_open, user=user)
        for one in differences
    )
    if differences and not order.is_open:
        Recount.objects.create(order=order)
