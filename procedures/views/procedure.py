"""Reading one procedure, and remarking on it."""

import uuid
from typing import Any

from django.contrib import messages
from django.db.models import F, FilteredRelation, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from procedures.access import editors_only, signed_in
from procedures.core.flowchart import flowchart
from procedures.forms.editing import RemarkForm
from procedures.keeping import stamp_of
from procedures.links import procedure_url, used_by
from procedures.models import Procedure, Remark, Revision, VehicleModel
from procedures.prepared import Slot, prepared
from procedures.presenting import Presenter, has_rules
from procedures.publishing import mark_checked
from procedures.remarks import add_remark, close_remark, is_remarked, remarks_by_step
from procedures.views.forms import form_page, own_page, posted, redirect_back
from procedures.views.library import usual_vehicle
from procedures.views.refusing import showing_refusal


@prepared
def _live(vehicle_slug: Slot, procedure_id: Slot) -> QuerySet[Revision]:
    revisions = Revision.objects.filter(procedure=procedure_id, procedure__live=F("pk"))
    revisions = revisions.annotate(vehicle=FilteredRelation("procedure__manual__vehicles"), is_remarked=is_remarked())
    revisions = revisions.filter(vehicle__slug=vehicle_slug).defer("source", "compiled", "stored_findings")
    return revisions.select_related("procedure__manual", "sign_off__checked_by", "vehicle")  # type: ignore[misc]


def live_revision(vehicle_slug: str, procedure_id: int) -> tuple[VehicleModel, Revision]:
    if revision := _live.first(vehicle_slug, procedure_id):
        return vars(revision)["vehicle"], revision
    raise Http404


def page_context(request: HttpRequest, vehicle: VehicleModel, revision: Revision) -> dict[str, Any]:
    procedure = revision.procedure
    return {
        "vehicle": vehicle,
        "manual": procedure.manual,
        "procedure": procedure,
        "revision": revision,
        "presenter": Presenter(revision.document, vehicle, procedure.manual, signed_in(request).units),
    }


@require_safe
def procedure(request: HttpRequest, vehicle_slug: str, procedure_id: int) -> HttpResponse:
    vehicle, revision = live_revision(vehicle_slug, procedure_id)
    context = page_context(request, vehicle, revision)
    if revision.procedure.is_withdrawn:
        return render(request, "procedures/withdrawn.html", context, status=410)
    remarks = remarks_by_step(revision) if vars(revision)["is_remarked"] else {}
    sign_off = getattr(revision, "sign_off", None)
    context |= {
        "remarks": remarks,
        "used_by": used_by(revision.procedure, vehicle),
        "heading_stamp": stamp_of(vehicle, revision.procedure, revision.procedure.manual, sign_off),
        "checker": (sign_off.checked_by.name, timezone.get_current_timezone()) if sign_off else "",
        # A remark's buttons depend on who is reading, and a flowchart shows the shop's fixes: both are drawn afresh.
        "steps_stamp": None if "chart" in request.GET or set(remarks) - {""} else context["presenter"].stamp,
        "has_rules": has_rules(revision.document),
        "show_chart": "chart" in request.GET,
        "chart": flowchart(revision.document) if "chart" in request.GET else None,
    }
    return render(request, "procedures/procedure.html", context)


@require_safe
def worksheet(request: HttpRequest, vehicle_slug: str, revision_id: int) -> HttpResponse:
    vehicle = get_object_or_404(VehicleModel, slug=vehicle_slug)
    revision = get_object_or_404(Revision, pk=revision_id, procedure__manual__vehicles=vehicle)
    context = page_context(request, vehicle, revision) | {"remarks": remarks_by_step(revision), "is_worksheet": True}
    return render(request, "procedures/worksheet.html", context)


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


@require_http_methods(["GET", "HEAD", "POST"])
def new_remark(request: HttpRequest, revision_id: int) -> HttpResponse:
    revision = get_object_or_404(Revision, pk=revision_id)
    step = request.GET.get("step", "")
    if step and step not in revision.document.steps:
        raise Http404
    back = own_page(request.GET.get("next", ""), revision.procedure.get_absolute_url())
    form = RemarkForm(posted(request), initial={"key": uuid.uuid4(), "kind": Remark.Kind.NOTE})
    if form.is_valid():
        kind, text, key = (form.cleaned_data[name] for name in ("kind", "text", "key"))
        add_remark(revision, step, kind, text, key=key, user=signed_in(request))
        return redirect(back)
    heading = f"{revision.document.steps[step].name}: note or flag" if step else "Note or flag this page"
    return form_page(request, form, heading, back=back, lead=revision.document.title)


@require_POST
def close(request: HttpRequest, remark_id: int) -> HttpResponse:
    remark = get_object_or_404(Remark, pk=remark_id)
    with showing_refusal(request):
        close_remark(remark, signed_in(request))
    return redirect_back(request, remark.procedure.get_absolute_url())
