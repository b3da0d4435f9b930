"""The open orders, by status or by technician."""

import hashlib

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from portal.shop.context import shop_in_use
from portal.shop.estimates import with_limits
from portal.shop.export import export_orders
from portal.shop.models import Clocking, Shop, WorkOrder
from portal.shop.models.orders import OPEN_STATUSES
from procedures.access import is_htmx, signed_in
from procedures.views.spreadsheets import wants_csv

MOST_CARDS = 300


@require_safe
def board(request: HttpRequest) -> HttpResponseBase:
    view, shops = request.GET.get("view", ""), list(Shop.objects.all())
    shop = _shop_shown(request, shops)
    listed = WorkOrder.objects.filter(closed_at=None).order_by("-pk")
    if view == "mine":
        listed = listed.filter(technician=signed_in(request))
    elif shop:
        listed = listed.filter(shop=shop)
    if wants_csv(request):
        return export_orders(listed, "open-orders")
    orders = list(_with_details(listed)[: MOST_CARDS + 1])
    context = {
        "view": view,
        "shop": shop,
        "shops": shops,
        "columns": _columns(orders[:MOST_CARDS][::-1], view) if orders else [],
        "is_cut_short": len(orders) > MOST_CARDS,
    }
    cards = render_to_string("shop/cards.html", context)
    context |= {"cards": cards, "shown": hashlib.sha256(cards.encode()).hexdigest()[:12]}
    if not is_htmx(request):
        return render(request, "shop/board.html", context)
    # Swapping in the same cards would take the focus, or a tap, from under someone's finger.
    if request.GET.get("shown") == context["shown"]:
        return HttpResponse(status=204)
    return render(request, "shop/board.html#board", context)


def _shop_shown(request: HttpRequest, shops: list[Shop]) -> Shop | None:
    """None for all of them. Choosing one also makes it the shop where new orders open."""
    if "shop" not in request.GET:
        return shop_in_use(request)
    shop = next((shop for shop in shops if str(shop.pk) == request.GET["shop"]), None)
    if shop and not is_htmx(request):
        request.session["shop"] = shop.pk
    return shop


def _with_details(orders: QuerySet[WorkOrder]) -> QuerySet[WorkOrder]:
    running = Clocking.objects.filter(order=OuterRef("pk"), minutes=None)
    orders = orders.select_related("car__vehicle", "customer", "technician", "shop")
    return with_limits(orders).annotate(is_on_the_clock=Exists(running))


def _columns(orders: list[WorkOrder], view: str) -> list[tuple[str, list[WorkOrder]]]:
    if view == "technicians":
        people = sorted({order.technician for order in orders}, key=lambda person: person.name if person else "")
        return [(str(one or "Nobody yet"), [order for order in orders if order.technician == one]) for one in people]
    columns = [(str(one.label), [order for order in orders if order.status == one]) for one in OPEN_STATUSES]
    return [column for column in columns if column[1] or view != "mine"]
