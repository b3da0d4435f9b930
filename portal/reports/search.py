"""The one search box: the library, cars and orders."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from portal.shop.finding import find_cars
from portal.shop.models import WorkOrder
from procedures.access import is_htmx
from procedures.models import VehicleModel
from procedures.search.misses import record_miss
from procedures.search.results import LONGEST_QUERY, search

_ORDER_NUMBER = re.compile(r"(?:(?:work )?order|ro|wo)? ?#? ?([1-9]\d{0,11})", re.I)
MOST_RECORDS = 5
SHORTEST_SOUGHT = 3


def _orders(text: str) -> list[WorkOrder]:
    orders = WorkOrder.objects.select_related("car__vehicle", "customer")
    if number := _ORDER_NUMBER.fullmatch(text):
        return list(orders.filter(pk=number[1]))
    waiting = orders.filter(closed_at=None) if len(text) >= SHORTEST_SOUGHT else orders.none()
    return list((waiting.filter(car__in=find_cars(text)) | waiting.filter(concern__icontains=text))[:MOST_RECORDS])


@require_safe
def results(request: HttpRequest) -> HttpResponse:
    text = " ".join(request.GET.get("q", "").split())[:LONGEST_QUERY]
    vehicle = VehicleModel.objects.filter(slug=request.GET.get("vehicle")).first()
    found = search(text, [vehicle] if vehicle else None, limit=8 if is_htmx(request) else 40)
    cars = list(find_cars(text)[:MOST_RECORDS]) if len(text) >= SHORTEST_SOUGHT else []
    orders = _orders(text)
    if (found.is_partial or not found.results) and not cars and not orders:
        record_miss(text, vehicle)
    context = {"q": text, "vehicle": vehicle, "found": found, "cars": cars, "orders": orders, "is_search_page": True}
    return render(request, "reports/search.html#results" if is_htmx(request) else "reports/search.html", context)
