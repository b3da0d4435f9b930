"""What a signed-in user is working on: a shop, and the open order that they last looked at."""

from typing import Any

from django.conf import settings
from django.db.models import Case, QuerySet, When
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from portal.shop.models import Shop, WorkOrder
from procedures.prepared import Slot, prepared


@prepared
def _shop_or_else_first(shop_id: Slot) -> QuerySet[Shop]:
    return Shop.objects.order_by(Case(When(pk=shop_id, then=0), default=1), "pk")[:1]


@prepared
def _open_order(order_id: Slot) -> QuerySet[WorkOrder]:
    orders = WorkOrder.objects.select_related("car__vehicle", "shop").only("car", "shop", "concern", "closed_at")
    return orders.filter(pk=order_id, closed_at=None).order_by()


def shop_in_use(request: HttpRequest) -> Shop | None:
    chosen = request.session.get("shop", 0)
    # Most pages show the order in hand, and it brings its shop along.
    order = order_in_hand(request) if request.method == "GET" else None
    return order.shop if order and order.shop_id == chosen else _shop_or_else_first.first(chosen)


def order_in_hand(request: HttpRequest) -> WorkOrder | None:
    if (order_id := request.session.get("order")) is None:
        return None
    # Once for a GET. Any other request may itself have changed the order.
    read: dict[int, WorkOrder | None] = vars(request).setdefault("_orders_read", {})
    if request.method != "GET" or order_id not in read:
        read[order_id] = _open_order.first(order_id)
    return read[order_id]


def take_in_hand(request: HttpRequest, order: WorkOrder) -> None:
    if order.is_open and request.session.get("order") != order.pk:
        request.session["order"], request.session["shop"] = order.pk, order.shop_id


def shop_context(request: HttpRequest) -> dict[str, Any]:
    return {
        "is_demo": settings.DEMO,
        "order_in_hand": SimpleLazyObject(lambda: order_in_hand(request)),
        "shop_in_use": SimpleLazyObject(lambda: shop_in_use(request)),
    }
