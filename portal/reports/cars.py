"""Finding a car, and its history."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from portal.bay.logs import read_logs
from portal.bay.models import Run
from portal.shop.finding import find_cars
from portal.shop.models import Car
from procedures.access import is_htmx
from procedures.views.paging import page_of


@require_safe
def cars(request: HttpRequest) -> HttpResponse:
    sought = request.GET.get("q", "").strip()
    template = "reports/cars.html#results" if is_htmx(request) else "reports/cars.html"
    return render(request, template, {"sought": sought, "page": page_of(request, find_cars(sought))})


@require_safe
def car(request: HttpRequest, car_id: int) -> HttpResponse:
    car = get_object_or_404(Car.objects.select_related("owner", "vehicle"), pk=car_id)
    page = page_of(request, car.orders.select_related("shop", "opened_by", "closed_by"), 20)
    logs = read_logs(Run.objects.filter(order__in=list(page)))
    history = [(order, [log for log in logs if log.run.order_id == order.pk]) for order in page]
    return render(request, "reports/car.html", {"car": car, "page": page, "history": history})
