"""Remove what nothing depends on."""

from django.db import transaction
from django.db.models import ProtectedError

from procedures.access import User
from procedures.actions.publish import lock_manual
from procedures.models import CodeNote, Manual, MissedSearch, Tool, VehicleModel
from procedures.refusals import Refused


@transaction.atomic
def remove_manual(manual: Manual, user: User) -> None:
    lock_manual(manual)
    if manual.procedures.exists() or manual.imports.exists():
        raise Refused("in-use", "This manual has pages or imports. Withdraw the pages that should not be read.")
    files = [figure.file for figure in manual.figures.all()]
    user.log_action("Removed a manual", str(manual))
    manual.delete()
    transaction.on_commit(lambda: [file.delete(save=False) for file in files], robust=True)


def remove_vehicle(vehicle: VehicleModel, user: User) -> None:
    if vehicle.manuals.exists():
        raise Refused("in-use", "A manual covers this vehicle, so it stays.")
    _delete(vehicle, "a vehicle", user, "A customer's car is of this vehicle, so it stays.")


def remove_tool(tool: Tool, user: User) -> None:
    _delete(tool, "a tool", user, "A procedure uses this tool, so it stays.")


def remove_code_note(note: CodeNote, user: User) -> None:
    _delete(note, "a code", user, "This code is in use, so it stays.")


@transaction.atomic
def dismiss_missed_search(search_id: int, user: User) -> None:
    if search := MissedSearch.objects.select_for_update().filter(pk=search_id).first():
        user.log_action("Dismissed a search", search)
        search.delete()


@transaction.atomic
def _delete(row: VehicleModel | Tool | CodeNote, what: str, user: User, refusal: str) -> None:
    user.log_action(f"Removed {what}", str(row))
    try:
        row.delete()
    except ProtectedError:
        raise Refused("in-use", refusal) from None
