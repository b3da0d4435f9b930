"""Which cars were done under this revision, torque or part?"""

from django.db.models import Count, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from portal.bay.models import Run
from portal.reports.recalls import (
    orders_of,
    orders_with_part,
    runs_under,
    runs_with_torque,
    search_revisions,
    torques_in,
    traceable_revisions,
)
from portal.shop.models import WorkOrder
from procedures.models import Procedure, Revision
from procedures.views.paging import page_of
from procedures.views.spreadsheets import csv_response, wants_csv

_HEADER = [
    *("Vehicle", "Plate", "VIN", "Present owner", "Phone", "Email"),
    *("Order", "Status", "Date in", "Date out", "Shop"),
]


@require_safe
def recall(request: HttpRequest) -> HttpResponseBase:
    sought = request.GET.get("q", "").strip()[:200]
    revisions, torques, has_more = search_revisions(sought) if any(map(str.isalnum, sought)) else ([], [], False)
    if wants_csv(request):
        rows = [[one.procedure.manual, one.procedure, old.number, one] for one in torques for old, _ in one.places]
        rows += [[one.procedure.manual, one.procedure, one.number, ""] for one in revisions]
        return csv_response("revisions-and-torques", ["Manual", "Procedure", "Revision", "Torque"], rows)
    context = {"sought": sought, "revisions": revisions, "torques": torques, "has_more": has_more}
    return render(request, "reports/recall.html", context)


@require_safe
def by_revision(request: HttpRequest, revision_id: int) -> HttpResponseBase:
    revision = get_object_or_404(Revision.objects.select_related("procedure"), pk=revision_id)
    runs = runs_under(revision)
    return _cars(request, f"{revision.procedure}, {revision}", orders_of(runs), runs)


@require_safe
def by_torque(request: HttpRequest, procedure_id: int) -> HttpResponseBase:
    procedure = get_object_or_404(Procedure, pk=procedure_id)
    torques = torques_in(list(traceable_revisions().filter(procedure=procedure)))
    used = next((one for one in torques if one.key == request.GET.get("torque")), None)
    if used is None:
        raise Http404
    runs = runs_with_torque(used)
    return _cars(request, f"{used}, in {procedure}", orders_of(runs), runs)


@require_safe
def by_part(request: HttpRequest) -> HttpResponseBase:
    sought = request.GET.get("q", "").strip()[:200]
    return _cars(request, f"the part “{sought}”", orders_with_part(sought), Run.objects.none())


def _cars(request: HttpRequest, what: str, orders: QuerySet[WorkOrder], runs: QuerySet[Run]) -> HttpResponseBase:
    # Cars that are still in the shop come first: they can be put right before they leave.
    listed = orders.select_related("car__owner", "car__vehicle", "shop").order_by("-closed_on", "-pk")
    if wants_csv(request):
        return csv_response("cars-affected", _HEADER, map(_row, listed.iterator()))
    context = {
        "what": what,
        "page": page_of(request, listed),
        "cars": orders.aggregate(cars=Count("car", distinct=True))["cars"],
        "unattached_runs": runs.filter(order=None).count(),
    }
    return render(request, "reports/recalled.html", context)


def _row(order: WorkOrder) -> list[object]:
    car = order.car
    return [
        *(car, car.plate, car.vin, car.owner, car.owner.phone, car.owner.email),
        *(order.number, order.get_status_display(), order.opened_on, order.closed_on, order.shop),
    ]
