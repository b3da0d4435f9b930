"""The list of orders, and the one screen that opens another."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from portal.accounts.access import order_writers_only
from portal.shop.actions import open_order
from portal.shop.cars import CarOnFile
from portal.shop.cars import edit_car as correct_car
from portal.shop.changes import Edit
from portal.shop.context import shop_in_use
from portal.shop.finding import find_cars
from portal.shop.forms import CarForm, VisitForm
from portal.shop.models import Car, WorkOrder
from procedures.access import is_htmx, signed_in
from procedures.views.forms import form_page, posted, redirect_back
from procedures.views.paging import page_of


@require_safe
def orders(request: HttpRequest) -> HttpResponse:
    show_closed = "closed" in request.GET
    listed = WorkOrder.objects.filter(closed_at__isnull=not show_closed)
    listed = listed.select_related("car__vehicle", "customer", "opened_by", "shop")
    page = page_of(request, listed.order_by("-closed_at", "-pk"))
    return render(request, "shop/orders.html", {"page": page, "show_closed": show_closed})


@require_http_methods(["GET", "HEAD", "POST"])
@order_writers_only
def new_order(request: HttpRequest, car_id: int | None = None) -> HttpResponse:
    sought = request.GET.get("q", "").strip()
    context: dict[str, object] = {"sought": sought, "matches": find_cars(sought)[:8] if sought else ()}
    if is_htmx(request):
        return render(request, "shop/new_order.html#matches", context)
    shop = shop_in_use(request)
    if shop is None:
        messages.error(request, "An admin must add a shop before an order can be opened.")
        return redirect("new-shop" if request.user.has_perm("site.manage") else "home")
    car = Car(distance_unit=shop.distance_unit) if car_id is None else get_object_or_404(Car, pk=car_id)
    car_form = CarForm(posted(request), car) if car_id is None else None
    visit_form = VisitForm(posted(request), shop)
    if all([visit_form.is_valid(), not car_form or car_form.is_valid()]):
        try:
            return redirect(
                open_order(car_form.filled_car() if car_form else car, visit_form.visit(), signed_in(request))
            )
        except CarOnFile as refusal:
            context["refusal"] = refusal
    if car.pk:
        context |= {"car": car, "last_order": car.orders.first(), "open_orders": car.orders.filter(closed_at=None)}
    context |= {"car_form": car_form, "visit_form": visit_form}
    return render(request, "shop/new_order.html", context, status=400 if visit_form.is_bound else 200)


@require_http_methods(["GET", "HEAD", "POST"])
@order_writers_only
def edit_car(request: HttpRequest, car_id: int) -> HttpResponse:
    car = get_object_or_404(Car, pk=car_id)
    heading = f"Correct the details of {car}"
    form = CarForm(posted(request), car)
    if form.is_valid():
        try:
            correct_car(
                car,
                Edit({k: v for k, v in form.cleaned_data.items() if k not in ("customer", "phone")}),
                signed_in(request),
            )
        except CarOnFile as refusal:
            form.add_error("vin", str(refusal))
        else:
            return redirect(car)
    lead = "The customer's name and phone change on all of their cars and orders."
    return form_page(request, form, heading, back=car.get_absolute_url(), lead=lead)


@require_POST
def put_down(request: HttpRequest) -> HttpResponse:
    request.session.pop("order", None)
    return redirect_back(request, "home")
