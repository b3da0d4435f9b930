"""A work order with its runs, and closing it."""

import uuid

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from portal.accounts.access import order_writers_only, run_writers_only
from portal.bay.actions import start_run
from portal.bay.closing import close_with_record, loose_ends
from portal.bay.forms import CloseForm, StartForm, cleaned
from portal.bay.logs import read_logs
from portal.bay.scans import codes_to_fix
from portal.bay.suggestions import matching_procedures
from portal.shop.changes import Edit
from portal.shop.context import take_in_hand
from portal.shop.models import WorkOrder
from procedures.access import is_htmx, signed_in
from procedures.models import Procedure
from procedures.refusals import Refused
from procedures.views.forms import posted

MOST_OFFERED, MOST_SUGGESTED, MOST_EARLIER = 30, 5, 5
LONGEST_FRAME = 4_000


def _load(order_id: int) -> WorkOrder:
    orders = WorkOrder.objects.select_related("car__vehicle", "customer", "shop", "opened_by", "closed_by")
    return get_object_or_404(orders, pk=order_id)


def _offered(order: WorkOrder, sought: str) -> dict[str, object]:
    """What fits the words typed; or else what fits the concern, and then the rest."""
    vehicle = order.car.vehicle
    if not order.is_open or vehicle is None:
        return {}
    fitting = matching_procedures(vehicle, sought or order.concern)[: MOST_OFFERED if sought else MOST_SUGGESTED]
    others = Procedure.objects.for_vehicle(vehicle).exclude(kind=Procedure.Kind.PAGE).select_related("manual")
    others = others.exclude(pk__in=[procedure.pk for procedure in fitting]).order_by("kind", "manual", "position")
    return {"fitting": fitting, "others": [] if sought else list(others[:MOST_OFFERED])}


@require_safe
def order(request: HttpRequest, order_id: int) -> HttpResponse:
    order = _load(order_id)
    sought = request.GET.get("find", "").strip()
    context = {"order": order, "sought": sought, "key": uuid.uuid4(), **_offered(order, sought)}
    if is_htmx(request):
        return render(request, "bay/offered.html", context)
    take_in_hand(request, order)
    scans = list(order.scans.select_related("user"))
    context |= {
        "logs": read_logs(order.runs.all()),
        "scans": scans,
        "codes": codes_to_fix(order, scans),
        "parts": order.lines.select_related("job"),
        "earlier": order.car.orders.filter(pk__lt=order.pk)[:MOST_EARLIER],
    }
    return render(request, "bay/order.html", context)


@require_safe
def rules(request: HttpRequest, order_id: int, procedure_id: int) -> HttpResponse:
    """The operating rules panel, filled in from this order's scan."""
    order = _load(order_id)
    if order.car.vehicle is None:
        raise Http404
    scans = list(order.scans.exclude(confirmed_by=None))
    scans = [scan for scan in scans if request.GET.get("code") in scan.codes] or scans
    query = {"decimal_mark": order.shop.decimal_mark}
    if scan := next((scan for scan in reversed(scans) if scan.freeze_frame), scans[-1] if scans else None):
        # Whole lines only: a value that was cut short would be another value.
        frame = f"{scan.frame_text}\n"[:LONGEST_FRAME].rpartition("\n")[0]
        query |= {"frame": frame, "codes": ",".join(scan.codes)}
    return redirect(reverse("rules", args=[order.car.vehicle.slug, procedure_id], query=query))


@require_POST
@run_writers_only
def start(request: HttpRequest, order_id: int) -> HttpResponse:
    order = _load(order_id)
    try:
        sent = cleaned(StartForm(request.POST))
        return redirect(start_run(order, sent["procedure"], key=sent["key"], user=signed_in(request)))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect(order)


@require_http_methods(["GET", "HEAD", "POST"])
@order_writers_only
def close(request: HttpRequest, order_id: int) -> HttpResponse:
    order = _load(order_id)
    logs = read_logs(order.runs.all())
    form = CloseForm(posted(request), initial={"correction": "\n".join(line for log in logs for line in log.repairs)})
    if form.is_valid():
        correction = form.cleaned_data["correction"]
        try:
            close_with_record(order, Edit({"correction": correction}), signed_in(request))
        except Refused as refusal:
            order.refresh_from_db()
            # The same words again are a double tap. Other words must not be lost without a sound.
            if order.correction != correction:
                form.add_error(None, f"{refusal} {order.closed_by} closed it. What you typed is below, unsaved.")
        if not form.errors:
            messages.success(request, f"{order} is closed, and is now in this car's history.")
            return redirect(order.car)
    elif not order.is_open:
        return redirect(order)
    context = {"order": order, "form": form, "loose_ends": loose_ends(logs)}
    return render(request, "bay/close.html", context, status=400 if form.errors else 200)
