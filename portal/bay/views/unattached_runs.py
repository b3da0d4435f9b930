"""Runs that have no order yet."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from portal.accounts.access import run_writers_only
from portal.bay.actions import attach_run, start_unattached_run
from portal.bay.forms import StartForm, cleaned
from portal.bay.logs import RunLog, read_logs
from portal.bay.models import Run
from portal.bay.runs import load_run
from portal.shop.models import WorkOrder
from procedures.access import signed_in
from procedures.chunks import in_chunks
from procedures.models import VehicleModel
from procedures.refusals import Refused
from procedures.views.forms import form_page, posted
from procedures.views.paging import page_of
from procedures.views.refusing import showing_refusal
from procedures.views.spreadsheets import csv_response, wants_csv


class OrderChoice(forms.ModelChoiceField[WorkOrder]):
    def label_from_instance(self, order: WorkOrder) -> str:
        return " · ".join(filter(None, [str(order), order.car.plate, str(order.customer), order.concern[:50]]))


class AttachForm(forms.Form):
    order = OrderChoice(WorkOrder.objects.none(), widget=forms.RadioSelect)


@require_safe
def listed(request: HttpRequest) -> HttpResponseBase:
    run_ids = Run.objects.filter(order=None).order_by("-pk").values_list("pk", flat=True)
    if wants_csv(request):
        header = ["Run", "Procedure", "Revision", "Vehicle", "Started", "Started by", "Outcome", "Repairs"]
        rows = (_row(log) for chunk in in_chunks(run_ids) for log in _logs(chunk))
        return csv_response("runs-without-an-order", header, rows)
    page = page_of(request, run_ids, 20)
    return render(request, "bay/unattached_runs.html", {"page": page, "logs": _logs(list(page))})


def _logs(run_ids: list[int]) -> list[RunLog]:
    return read_logs(Run.objects.filter(pk__in=run_ids).order_by("-pk"))


def _row(log: RunLog) -> list[object]:
    run = log.run
    return [
        run.pk,
        run,
        run.revision.number,
        run.vehicle,
        run.started_at,
        run.started_by,
        log.outcome,
        "; ".join(log.repairs),
    ]


@require_POST
@run_writers_only
def start(request: HttpRequest, vehicle_slug: str) -> HttpResponse:
    vehicle = get_object_or_404(VehicleModel, slug=vehicle_slug)
    with showing_refusal(request):
        sent = cleaned(StartForm(request.POST))
        return redirect(start_unattached_run(vehicle, sent["procedure"], key=sent["key"], user=signed_in(request)))
    return redirect(vehicle)


@require_http_methods(["GET", "HEAD", "POST"])
@run_writers_only
def attach(request: HttpRequest, run_id: int) -> HttpResponse:
    run = load_run(run_id)
    if run.order:
        messages.info(request, f"This run is on {run.order} already.")
        return redirect(run)
    orders = WorkOrder.objects.filter(closed_at=None, car__vehicle=run.vehicle).select_related("car", "customer")
    form = AttachForm(posted(request))
    form.fields["order"].queryset = orders  # type: ignore[attr-defined]
    if form.is_valid():
        try:
            attach_run(run, form.cleaned_data["order"])
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect(run)
    lead = f"These are the open orders for a {run.vehicle}." if orders else f"Open an order for a {run.vehicle} first."
    return form_page(
        request, form, "Attach this run to an order", back=run.get_absolute_url(), button="Attach", lead=lead
    )
