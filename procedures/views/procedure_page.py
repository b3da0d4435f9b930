from django.db.models import F
from django.shortcuts import get_object_or_404

from procedures.models import Revision, VehicleModel


def live_revision(vehicle_slug: str, procedure_id: int) -> tuple[VehicleModel, Revision]:
    vehicle = get_object_or_404(VehicleModel, slug=vehicle_slug)
    live = Revision.objects.filter(procedure__live=F("pk"), procedure__manual__vehicles=vehicle).defer("source")
    live = live.select_related("procedure__manual", "sign_off__checked_by")
    return vehicle, get_object_or_404(live, procedure=procedure_id)
