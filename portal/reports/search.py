"""The one search box: the library, cars and orders."""

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from portal.shop.finding import SHORTEST_SOUGHT, find_cars, find_customers, find_orders, is_in_no_record
from portal.shop.models import Car, Customer, WorkOrder
from procedures.access import is_htmx
from procedures.models import VehicleModel
from procedures.prepared import Slot, prepared
from procedures.search.misses import record_miss
from procedures.search.results import LONGEST_QUERY, search

MOST_RECORDS = 5
AS_YOU_TYPE, ON_THE_PAGE, WHEN_ASKED_FOR_MORE = 8, 15, 100


def _records(text: str) -> tuple[list[Car], list[Customer], list[WorkOrder]]:
    if is_in_no_record(text):
        return [], [], []
    is_long_enough = len(text) >= SHORTEST_SOUGHT
    cars = list(find_cars(text)[:MOST_RECORDS]) if is_long_enough else []
    # The others are found by their cars.
    without_cars = list(find_customers(text).filter(cars=None)[:MOST_RECORDS]) if is_long_enough else []
    return cars, without_cars, list(find_orders(text)[:MOST_RECORDS])


@prepared
def _vehicle(slug: Slot) -> QuerySet[VehicleModel]:
    return VehicleModel.objects.filter(slug=slug)


@require_safe
def results(request: HttpRequest) -> HttpResponse:
    text = " ".join(request.GET.get("q", "").split())[:LONGEST_QUERY]
    vehicle = _vehicle.first(slug) if (slug := request.GET.get("vehicle")) else None
    limit = AS_YOU_TYPE if is_htmx(request) else WHEN_ASKED_FOR_MORE if "more" in request.GET else ON_THE_PAGE
    found = search(text, [vehicle] if vehicle else None, limit)
    cars, customers, orders = _records(text)
    if (found.is_partial or not found.results) and not (cars or customers or orders):
        record_miss(text, vehicle)
    context: dict[str, object] = {"q": text, "vehicle": vehicle, "found": found, "cars": cars, "orders": orders}
    context["is_search_page"] = True
    context |= {
        "customers": customers,
        "is_full": len(found.results) == limit,
        "can_show_more": limit < WHEN_ASKED_FOR_MORE,
    }
    return render(request, "reports/search.html#results" if is_htmx(request) else "reports/search.html", context)
