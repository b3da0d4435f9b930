"""What a signed-in user is working on: a shop, and the open order that they last looked at."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from portal.shop.models import Shop, WorkOrder

# Every request asks this, and SQL spares it the building of a queryset.
_SHOP_OR_ELSE_FIRST = "SELECT * FROM shop_shop ORDER BY id = %s DESC, id LIMIT 1"
_OPEN_ORDERS = (
    WorkOrder.objects.filter(closed_at=None).select_related("car__vehicle").only("concern", "shop", "car").order_by()
)


def shop_in_use(request: HttpRequest) -> Shop | None:
    """The one that the user chose, or else the first. It is read once a request."""
    if "shop" not in vars(request):
        shops = Shop.objects.raw(_SHOP_OR_ELSE_FIRST, [request.session.get("shop", 0)])
        vars(request)["shop"] = next(iter(shops), None)
    shop: Shop | None = vars(request)["shop"]
    return shop


def order_in_hand(request: HttpRequest) -> WorkOrder | None:
    order_id = request.session.get("order")
    return next(iter(_OPEN_ORDERS.filter(pk=order_id)), None) if order_id else None


def use_time_of(order: WorkOrder) -> None:
    """For the rest of the request, times are shown and read by the clock of the order's shop."""
    timezone.activate(order.shop.zone)


def take_in_hand(request: HttpRequest, order: WorkOrder) -> None:
    """Looking at another shop's order leaves the user at their own shop."""
    use_time_of(order)
    if order.is_open and request.session.get("order") != order.pk:
        request.session["order"] = order.pk


def shop_context(request: HttpRequest) -> dict[str, Any]:
    return {
        "is_demo": settings.DEMO,
        "order_in_hand": SimpleLazyObject(lambda: order_in_hand(request)),
        "shop_in_use": SimpleLazyObject(lambda: shop_in_use(request)),
    }
