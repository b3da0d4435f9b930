"""What a signed-in user is working on: a shop, and the open order that they last looked at."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from portal.shop.models import Shop, WorkOrder


def shop_in_use(request: HttpRequest) -> Shop | None:
    return Shop.objects.filter(pk=request.session.get("shop", 0)).first() or Shop.objects.first()


def order_in_hand(request: HttpRequest) -> WorkOrder | None:
    orders = WorkOrder.objects.select_related("car__vehicle", "customer")
    return orders.filter(pk=request.session["order"], closed_at=None).first() if "order" in request.session else None


def take_in_hand(request: HttpRequest, order: WorkOrder) -> None:
    if order.is_open and request.session.get("order") != order.pk:
        request.session["order"], request.session["shop"] = order.pk, order.shop_id


def shop_context(request: HttpRequest) -> dict[str, Any]:
    return {
        "is_demo": settings.DEMO,
        "order_in_hand": SimpleLazyObject(lambda: order_in_hand(request)),
        "shop_in_use": SimpleLazyObject(lambda: shop_in_use(request)),
    }
