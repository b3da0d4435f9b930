"""Opening an order, and putting one right."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from portal.accounts.access import order_writers_only
from portal.accounts.models import User
from portal.shop.actions import Visit, edit_order, open_order, void_order
from portal.shop.cars import CarOnFile, update_car
from portal.shop.context import shop_in_use
from portal.shop.finding import find_cars, find_customers
from portal.shop.forms.cars import CarForm, OwnerForm
from portal.shop.forms.orders import MoveOrderForm, ProgressForm, ReasonForm, VisitForm
from portal.shop.lines import declined_before
from portal.shop.merging import move_order
from portal.shop.models import Car, WorkOrder
from portal.shop.odometers import readings_of
from portal.shop.views.saving import choosing_page, saving_page, show_refusal
from procedures.access import is_htmx, signed_in
from procedures.refusals import Refused
from procedures.views.forms import posted, redirect_back


@require_http_methods(["GET", "HEAD", "POST"])
@order_writers_only
def new_order(request: HttpRequest, car_id: int | None = None) -> HttpResponse:
    if is_htmx(request) and "customer" in request.GET:
        return HttpResponse(OwnerForm(None, request.GET)["on_file"].as_field_group())
    sought = request.GET.get("q", "").strip()
    context: dict[str, object] = {"sought": sought}
    if sought:
        context |= {"matches": find_cars(sought)[:8], "customers": find_customers(sought)[:3]}
    if is_htmx(request):
        return render(request, "shop/new_order.html#matches", context)
    shop = shop_in_use(request)
    if shop is None:
        messages.error(request, "An admin must add a shop before an order can be opened.")
        return redirect("new-shop" if request.user.has_perm("site.manage") else "home")
    car = Car() if car_id is None else get_object_or_404(Car, pk=car_id)
    visit_form = VisitForm(posted(request), shop)
    car_form = CarForm(posted(request), Car(distance_unit=shop.distance_unit))
    owner_form = OwnerForm(posted(request), request.POST)
    is_typed = not car.pk or "update" in request.POST
    if visit_form.is_valid() and (not is_typed or (car_form.is_valid() and owner_form.is_valid())):
        typed = car_form.new_car(owner_form.owner()) if is_typed else None
        try:
            return redirect(_open(car, typed, visit_form.visit(), signed_in(request)))
        except CarOnFile as refusal:
            context["refusal"] = refusal
        except Refused as refusal:
            show_refusal(visit_form, refusal)
    if car.pk:
        car.refresh_from_db()
        context |= {"car": car, "last_order": readings_of(car).first(), "declined": declined_before(car)}
        context["open_orders"] = car.orders.filter(closed_at=None)
    context |= {"car_form": car_form, "owner_form": owner_form, "visit_form": visit_form}
    return render(request, "shop/new_order.html", context, status=400 if visit_form.is_bound else 200)


def _open(car: Car, typed: Car | None, visit: Visit, user: User) -> WorkOrder:
    """What was typed is a new car, or the details that were asked for on one that is on file."""
    if typed and car.pk:
        return open_order(update_car(car, typed, user), visit, user)
    return open_order(typed or car, visit, user)


@require_http_methods(["GET", "HEAD", "POST"])
@order_writers_only
def progress(request: HttpRequest, order_id: int) -> HttpResponse:
    order = get_object_or_404(WorkOrder, pk=order_id)
    form = ProgressForm(posted(request), order)
    return saving_page(
        request,
        form,
        lambda: edit_order(order, form.edit(), signed_in(request)),
        f"Where {str(order).lower()} stands",
        back=order.get_absolute_url(),
    )


@require_http_methods(["GET", "HEAD", "POST"])
@order_writers_only
def move(request: HttpRequest, order_id: int) -> HttpResponse:
    order = get_object_or_404(WorkOrder, pk=order_id)
    sought = request.GET.get("q", "").strip()
    form = MoveOrderForm(posted(request), find_cars(sought).exclude(pk=order.car_id) if sought else Car.objects.none())
    form.order_fields(["chosen"])

    def save(car: Car) -> None:
        options = {name: form.cleaned_data[name] for name in ("to_its_owner", "odometer_reason")}
        move_order(order, car, signed_in(request), form.cleaned_data["reason"], **options)

    return choosing_page(
        request,
        form,
        save,
        heading=f"Move {str(order).lower()} to another car",
        lead=f"It is now on {order.customer}'s {order.car}. Its readings, runs and lines go with it.",
        search_label="Find the right car",
        button="Move the order",
        back=order.get_absolute_url(),
    )


@require_http_methods(["GET", "HEAD", "POST"])
@order_writers_only
def void(request: HttpRequest, order_id: int) -> HttpResponse:
    order = get_object_or_404(WorkOrder, pk=order_id)
    form = ReasonForm(posted(request))
    return saving_page(
        request,
        form,
        lambda: void_order(order, signed_in(request), form.cleaned_data["reason"]),
        f"Void {str(order).lower()}",
        lead="For an order that should not exist. It stays on record, but counts in no report and in no comeback. "
        "This cannot be undone.",
        button="Void the order",
        back=order.get_absolute_url(),
    )


@require_POST
def put_down(request: HttpRequest) -> HttpResponse:
    request.session.pop("order", None)
    return redirect_back(request, "home")
