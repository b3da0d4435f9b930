"""Remove what nothing depends on."""

from django.db import transaction
from django.db.models import ProtectedError

from procedures.actions.publish import lock_manual
from procedures.models import Manual, Tool, VehicleModel
from procedures.refusals import Refused


@transaction.atomic
def remove_manual(manual: Manual) -> None:
    lock_manual(manual)
    if manual.procedures.exists() or manual.imports.exists():
        raise Refused("in-use", "This manual has pages or imports. Withdraw the pages that should not be read.")
    files = [figure.file for figure in manual.figures.all()]
    manual.delete()
    transaction.on_commit(lambda: [file.delete(save=False) for file in files], robust=True)


def remove_vehicle(vehicle: VehicleModel) -> None:
    if vehicle.manuals.exists():
        raise Refused("in-use", "A manual covers this vehicle, so it stays.")
    _delete(vehicle, "A customer's car is of this vehicle, so it stays.")


def remove_tool(tool: Tool) -> None:
    _delete(tool, "A procedure uses this tool, so it stays.")


def _delete(row: VehicleModel | Tool, refusal: str) -> None:
    try:
        row.delete()
    except ProtectedError:
        raise Refused("in-use", refusal) from None
