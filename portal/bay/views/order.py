"""A work order with its runs, and closing it."""

import uuid

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from portal.accounts.access import order_writers_only, run_writers_only
from portal.bay.actions import start_run
from portal.bay.forms import CloseForm, StartForm
from portal.bay.logs import read_logs
from portal.shop.actions import close_order
from portal.shop.context import take_in_hand
from portal.shop.models import WorkOrder
from procedures.access import is_htmx, signed_in
from procedures.models import Procedure
from procedures.refusals import Refused
from procedures.views.forms import posted

MOST_OFFERED = 30


def _load(order_id: int) -> WorkOrder:
    orders = WorkOrder.objects.select_related("car__vehicle", "customer", "shop", "opened_by", "closed_by")
    return get_object_or_404(orders, pk=order_id)


def _offered(order: WorkOrder, sought: str) -> list[Procedure]:
    if not order.is_open or order.car.vehicle is None:
        return []
    runnable = Procedure.objects.for_vehicle(order.car.vehicle).exclude(kind=Procedure.Kind.PAGE)
    for word in sought.split()[:8]:
        runnable = runnable.filter(title__icontains=word)
    return list(runnable.select_related("manual").order_by("kind", "manual", "position")[: MOST_OFFERED + 1])


@require_safe
def order(request: HttpRequest, order_id: int) -> HttpResponse:
    order = _load(order_id)
    sought = request.GET.get("find", "").strip()
    offered = _offered(order, sought)
    context = {
        "order": order,
        "sought": sought,
        "offered": offered[:MOST_OFFERED],
        "has_more": len(offered) > MOST_OFFERED,
        "key": uuid.uuid4(),
    }
    if is_htmx(request):
        return render(request, "bay/order.html#offered", context)
    take_in_hand(request, order)
    return render(request, "bay/order.html", context | {"logs": read_logs(order.runs.all())})


@require_POST
@run_writers_only
def start(request: HttpRequest, order_id: int) -> HttpResponse:
    order = _load(order_id)
    form = StartForm(request.POST)
    try:
        if not form.is_valid():
            raise Refused("bad-form", "Choose a procedure from the list.")
        key, procedure_id = form.cleaned_data["key"], form.cleaned_data["procedure"]
        # One key serves a whole list of buttons, so it is made particular to the one pressed.
        return redirect(start_run(order, procedure_id, key=uuid.uuid5(key, str(procedure_id)), user=signed_in(request)))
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
            close_order(order, correction, signed_in(request))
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
    context = {"order": order, "form": form, "unfinished": [log for log in logs if log.walk.status != "finished"]}
    return render(request, "bay/close.html", context, status=400 if form.errors else 200)
