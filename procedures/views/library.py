"""Browsing: vehicles, manuals and procedures."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from procedures.access import editors_only, signed_in
from procedures.links import procedure_url
from procedures.models import Manual, Procedure, Revision, VehicleModel
from procedures.presenting import Presenter
from procedures.publishing import mark_checked
from procedures.views.forms import redirect_back
from procedures.views.paging import page_of

_PUBLISHED = Q(procedures__live__isnull=False, procedures__is_withdrawn=False)


def usual_vehicle(manual: Manual) -> VehicleModel:
    """For pages that are reached without one."""
    if vehicle := manual.vehicles.first():
        return vehicle
    raise Http404


@require_safe
def library(request: HttpRequest) -> HttpResponse:
    return render(request, "procedures/library.html", {"vehicles": VehicleModel.objects.with_procedures()})


@require_safe
def vehicle(request: HttpRequest, vehicle_slug: str) -> HttpResponse:
    vehicle = get_object_or_404(VehicleModel, slug=vehicle_slug)
    manuals = vehicle.manuals.annotate(page_count=Count("procedures", filter=_PUBLISHED)).order_by("title")
    return render(request, "procedures/vehicle.html", {"vehicle": vehicle, "manuals": manuals})


@require_safe
def manual(request: HttpRequest, vehicle_slug: str, manual_id: int) -> HttpResponse:
    vehicle = get_object_or_404(VehicleModel, slug=vehicle_slug)
    manual = get_object_or_404(vehicle.manuals, pk=manual_id)
    contents = page_of(request, Procedure.objects.published().filter(manual=manual), 200)
    return render(request, "procedures/manual.html", {"vehicle": vehicle, "manual": manual, "page": contents})


@require_safe
def procedure(request: HttpRequest, vehicle_slug: str, procedure_id: int) -> HttpResponse:
    vehicle = get_object_or_404(VehicleModel, slug=vehicle_slug)
    readable = Procedure.objects.for_vehicle(vehicle).select_related("manual", "live__sign_off__checked_by")
    procedure = get_object_or_404(readable, pk=procedure_id)
    if procedure.live is None:
        raise Http404
    context = {
        "vehicle": vehicle,
        "manual": procedure.manual,
        "procedure": procedure,
        "revision": procedure.live,
        "presenter": Presenter(procedure.live.document, vehicle, procedure.manual),
    }
    return render(request, "procedures/procedure.html", context)


@require_safe
def manual_anywhere(request: HttpRequest, manual_id: int) -> HttpResponse:
    manual = get_object_or_404(Manual, pk=manual_id)
    return redirect("manual", usual_vehicle(manual).slug, manual.pk)


@require_safe
def procedure_anywhere(request: HttpRequest, procedure_id: int) -> HttpResponse:
    procedure = get_object_or_404(Procedure, pk=procedure_id)
    return redirect(procedure_url(usual_vehicle(procedure.manual), procedure.pk))


@require_POST
@editors_only
def check_revision(request: HttpRequest, revision_id: int) -> HttpResponse:
    revision = get_object_or_404(Revision, pk=revision_id)
    mark_checked(revision, signed_in(request))
    messages.success(request, f"{revision.procedure} is marked as checked.")
    return redirect_back(request, revision.procedure.get_absolute_url())
