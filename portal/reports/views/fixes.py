"""Looking up confirmed fixes."""

from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from portal.reports.fixes import fixes_for_words
from portal.reports.models import Fix
from portal.reports.rollups import catch_up_for_page
from procedures.models import VehicleModel
from procedures.views.paging import page_of
from procedures.views.spreadsheets import csv_response, wants_csv


@require_safe
def fixes(request: HttpRequest) -> HttpResponseBase:
    is_counted = catch_up_for_page()
    slug, sought = request.GET.get("vehicle", ""), request.GET.get("q", "").strip()[:200]
    vehicles = list(VehicleModel.objects.filter(Exists(Fix.objects.filter(vehicle=OuterRef("pk"))) | Q(slug=slug)))
    vehicle = next((one for one in vehicles if one.slug == slug or not slug), None)
    lists = fixes_for_words(vehicle, sought) if vehicle else []
    if wants_csv(request):
        rows = ([vehicle, one.name, repair.text, repair.orders] for one in lists for repair in one.repairs)
        return csv_response("confirmed-fixes", ["Vehicle", "Code or symptom", "Repair", "Orders"], rows)
    context = {
        "vehicles": vehicles,
        "vehicle": vehicle,
        "sought": sought,
        "page": page_of(request, lists, 20),
        "is_counted": is_counted,
    }
    return render(request, "reports/fixes.html", context)
