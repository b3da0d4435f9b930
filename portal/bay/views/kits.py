"""A job's kit, and putting its parts on an order."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from portal.accounts.access import order_writers_only
from portal.shop.cars import refuse_if_ruled_out
from portal.shop.context import order_in_hand, shop_in_use
from portal.shop.lines import add_kit_parts
from portal.shop.models import WorkOrder
from portal.shop.tools import tools_at
from procedures.access import signed_in
from procedures.core.format.document import Document
from procedures.models import Procedure, VehicleModel
from procedures.queries.kits import gather_kit
from procedures.rendering.presenter import Presenter
from procedures.views.library import follows_moved_manual
from procedures.views.refusing import showing_refusal


@require_safe
@follows_moved_manual
def kit(request: HttpRequest, vehicle_slug: str, procedure_id: int) -> HttpResponse:
    vehicle = get_object_or_404(VehicleModel, slug=vehicle_slug)
    procedure = get_object_or_404(Procedure.objects.for_vehicle(vehicle), pk=procedure_id)
    # Named in the address, because another tab may have taken another order in hand.
    named = request.GET.get("order", "")[:12]
    order = WorkOrder.objects.filter(pk=named, closed_at=None).first() if named.isdecimal() else order_in_hand(request)
    order = order if order and order.car.vehicle == vehicle else None
    kit = gather_kit(procedure, vehicle, order.car.ruled_out_manual_ids if order else ())
    revisions = [job.live for job in kit.jobs.values() if job.live]
    document = Document(procedure.title, tuple(section for one in revisions for section in one.document.sections))
    context = {
        "vehicle": vehicle,
        "procedure": procedure,
        "manual": procedure.manual,
        "revision": procedure.live,
        "order": order,
        "kit": kit,
        "tools": tools_at(order.shop if order else shop_in_use(request)).filter(key__in=kit.tools),
        "presenter": Presenter(document, vehicle, procedure.manual, signed_in(request).units, revisions[::-1]),
    }
    return render(request, "bay/kit.html", context)


@require_POST
@order_writers_only
def add_kit(request: HttpRequest, order_id: int, procedure_id: int) -> HttpResponse:
    order = get_object_or_404(WorkOrder, pk=order_id)
    vehicle = get_object_or_404(VehicleModel, pk=order.car.vehicle_id or 0)
    procedure = get_object_or_404(Procedure.objects.for_vehicle(vehicle), pk=procedure_id)
    with showing_refusal(request):
        refuse_if_ruled_out(order.car, procedure)
        kit = gather_kit(procedure, vehicle, order.car.ruled_out_manual_ids)
        add_kit_parts(order, kit.part_names, signed_in(request))
        messages.success(request, f"The parts for {procedure} are on this order.")
    return redirect(order)
