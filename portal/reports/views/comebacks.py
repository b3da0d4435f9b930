"""Reviewing comebacks."""

from collections import Counter
from itertools import chain

from django.contrib import messages
from django.db.models import Count, prefetch_related_objects
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from portal.accounts.access import managers_only
from portal.bay.logs import read_logs
from portal.reports.comebacks import check_pair, compare, record_verdict, suggested_in_the_shop, verdicts_on
from portal.reports.forms import VerdictForm
from portal.reports.models import Comeback
from portal.reports.rollups import catch_up_for_page
from portal.reports.shortcuts import shortcuts_of
from portal.shop.models import Status, WorkOrder
from procedures.access import signed_in
from procedures.refusals import Refused
from procedures.views.paging import page_of
from procedures.views.spreadsheets import csv_response, wants_csv

_HEADER = [
    *("First order", "Closed", "Shop", "Technician", "Work done", "Later order", "Came in", "Concern"),
    *("Vehicle", "Plate", "VIN", "Days between", "Distance between", "Unit", "In common", "State"),
]


def _row(pair: Comeback) -> list[object]:
    first, later, car = pair.earlier, pair.later, pair.later.car
    return [
        *(first.number, first.closed_on, first.shop, first.technician, first.correction),
        *(later.number, later.opened_on, later.concern, car, car.plate, car.vin),
        *(pair.days, pair.distance, later.distance_unit, pair.reason, pair.get_state_display()),
    ]


@require_safe
def comebacks(request: HttpRequest) -> HttpResponseBase:
    is_counted = catch_up_for_page()
    state = request.GET.get("state", "")
    state = state if state in Comeback.State.values else Comeback.State.SUGGESTED
    waiting = suggested_in_the_shop()
    prefetch_related_objects(waiting, "later__car__vehicle", "earlier__technician")
    in_the_shop = waiting if state == Comeback.State.SUGGESTED else []
    stored = Comeback.objects.filter(state=state).order_by("-later_id", "-earlier_id")
    stored = stored.select_related("earlier__shop", "earlier__technician", "later__car__vehicle")
    if wants_csv(request):
        return csv_response(f"comebacks-{state}", _HEADER, map(_row, chain(in_the_shop, stored.iterator())))
    counts = Counter(dict(Comeback.objects.values_list("state").annotate(Count("pk"))))
    counts[Comeback.State.SUGGESTED] += len(waiting)
    page = page_of(request, stored)
    context = {
        "state": state,
        "tabs": [(value, label, counts[value]) for value, label in Comeback.State.choices],
        "page": page,
        "pairs": [*in_the_shop, *page] if page.number == 1 else page,
        "is_counted": is_counted,
    }
    return render(request, "reports/comebacks.html", context)


def _load(order_id: int) -> WorkOrder:
    orders = WorkOrder.objects.select_related("car__vehicle", "shop", "technician")
    return get_object_or_404(orders, pk=order_id)


def _side(order: WorkOrder) -> dict[str, object]:
    logs, scans = read_logs(order.runs.all()), list(order.scans.exclude(confirmed_by=None))
    return {"order": order, "logs": logs, "scans": scans, "shortcuts": shortcuts_of(order, logs, scans)}


def _review(request: HttpRequest, earlier: WorkOrder, later: WorkOrder, form: VerdictForm, status: int) -> HttpResponse:
    catch_up_for_page()
    try:
        check_pair(earlier, later)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(later)
    context = {
        "pair": compare(earlier, later),
        "car": later.car,
        "sides": [_side(earlier), _side(later)],
        "verdicts": list(verdicts_on(earlier, later).reverse()),
        "form": form,
    }
    return render(request, "reports/comeback.html", context, status=status)


@require_safe
def comeback(request: HttpRequest, earlier_id: int, later_id: int) -> HttpResponse:
    return _review(request, _load(earlier_id), _load(later_id), VerdictForm(), 200)


@require_POST
@managers_only
def judge(request: HttpRequest, earlier_id: int, later_id: int) -> HttpResponse:
    earlier, later, form = _load(earlier_id), _load(later_id), VerdictForm(request.POST)
    if not form.is_valid():
        return _review(request, earlier, later, form, 400)
    sent, is_comeback = form.cleaned_data, form.cleaned_data["verdict"] == "confirm"
    try:
        record_verdict(
            earlier, later, signed_in(request), is_comeback=is_comeback, note=sent["note"], seen=sent["seen"]
        )
    except Refused as refusal:
        form.add_error(None, str(refusal))
        return _review(request, earlier, later, form, 409 if refusal.is_conflict else 400)
    messages.success(
        request, f"{later} is recorded as {'a' if is_comeback else 'not a'} comeback of {str(earlier).lower()}."
    )
    return redirect("comeback", earlier_id, later_id)


@require_safe
@managers_only
def link(request: HttpRequest, order_id: int) -> HttpResponse:
    """Choosing the earlier visit, for a comeback that was not suggested."""
    order = _load(order_id)
    closed = order.car.orders.filter(status=Status.CLOSED).select_related("shop")
    earlier = [visit for visit in closed if (visit.opened_on, visit.pk) < (order.opened_on, order.pk)]
    return render(request, "reports/link.html", {"order": order, "page": page_of(request, earlier)})
