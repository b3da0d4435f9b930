"""Add or correct a vehicle, a manual, a tool, a code or a shop, from its form."""

from django.db import transaction

from procedures.access import User
from procedures.actions.vehicles import find_or_add_vehicle
from procedures.edits import Row
from procedures.forms.base import ModelEditForm
from procedures.models import VehicleModel


@transaction.atomic
def save_details(form: ModelEditForm[Row], what: str, user: User) -> None:
    """`what` names its kind for the admin log, as in "a tool"."""
    is_new = form.instance.pk is None
    row = form.save()
    if is_new or form.differences:
        user.log_action(f"{'Added' if is_new else 'Changed'} {what}", row, *form.differences)


@transaction.atomic
def add_vehicle(wanted: VehicleModel, user: User) -> VehicleModel:
    vehicle = find_or_add_vehicle(wanted)
    if vehicle is wanted:
        user.log_action("Added a vehicle", vehicle)
    return vehicle
