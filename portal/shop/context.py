"""What a signed-in user is working on: a shop, and the open order that they last looked at."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from portal.shop.models import Car, Shop, WorkOrder
from procedures.models import VehicleModel
from procedures.sql import fetch_all, from_row

# Every page asks these, and building them as querysets would take longer than running them.
_SHOP_OR_ELSE_FIRST = "SELECT * FROM shop_shop ORDER BY id = %s DESC, id LIMIT 1"
_OPEN_ORDER = """
    SELECT to_json(job), to_json(car), to_json(vehicle)
    FROM (SELECT id, shop_id, car_id, concern FROM shop_workorder WHERE id = %s AND closed_at IS NULL) AS job
    JOIN shop_car AS car ON car.id = job.car_id
    LEFT JOIN procedures_vehiclemodel AS vehicle ON vehicle.id = car.vehicle_id
"""


def shop_in_use(request: HttpRequest) -> Shop | None:
    """The one that the user chose, or else the first. It is read once a request."""
    if "shop" not in vars(request):
        shops = Shop.objects.raw(_SHOP_OR_ELSE_FIRST, [request.session.get("shop", 0)])
        vars(request)["shop"] = next(iter(shops), None)
    shop: Shop | None = vars(request)["shop"]
    return shop


def order_in_hand(request: HttpRequest) -> WorkOrder | None:
    order_id = request.session.get("order")
    for order, car, vehicle in fetch_all(_OPEN_ORDER, [order_id]) if order_id else ():
        return from_row(WorkOrder, order, car=from_row(Car, car, vehicle=vehicle and from_row(VehicleModel, vehicle)))
    return None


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
