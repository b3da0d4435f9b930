"""Finding a car, and its history."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from portal.reports.rollups import catch_up_for_page
from portal.reports.timeline import events_of, fill_in
from portal.shop.export import export_orders
from portal.shop.finding import find_cars
from portal.shop.lines import declined_before
from portal.shop.models import Car
from procedures.access import is_htmx
from procedures.views.paging import page_of
from procedures.views.spreadsheets import csv_response, wants_csv

EVENTS_A_PAGE, EVENTS_TO_PRINT = 25, 1_000


@require_safe
def cars(request: HttpRequest) -> HttpResponseBase:
    sought = request.GET.get("q", "").strip()
    found = find_cars(sought)
    if wants_csv(request):
        header = ["Vehicle", "Plate", "VIN", "Odometer unit", "Owner", "Phone", "Email"]
        rows = (
            [car, car.plate, car.vin, car.distance_unit, car.owner, car.owner.phone, car.owner.email]
            for car in found.iterator()
        )
        return csv_response("cars", header, rows)
    template = "reports/cars.html#results" if is_htmx(request) else "reports/cars.html"
    return render(request, template, {"sought": sought, "page": page_of(request, found)})


@require_safe
def car(request: HttpRequest, car_id: int) -> HttpResponseBase:
    car = get_object_or_404(Car.objects.select_related("owner", "vehicle"), pk=car_id)
    if wants_csv(request):
        return export_orders(car.orders.all())
    catch_up_for_page()
    events, visits = events_of(car)
    page = page_of(request, events, EVENTS_TO_PRINT if "all" in request.GET else EVENTS_A_PAGE)
    fill_in([event.stay for event in page if event.stay], visits)
    declined = declined_before(car)
    context = {
        "car": car,
        "page": page,
        "visits": visits.orders,
        "last_read": next((visit for visit in reversed(visits.orders) if visit.odometer is not None), None),
        "shown": {order.pk for order in visits.orders if str(order.pk) in request.GET.getlist("show")},
        "declined": declined,
        "declined_by_owner": any(line.order.customer_id == car.owner_id for line in declined),
    }
    return render(request, "reports/car.html", context)
