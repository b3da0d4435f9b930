from typing import NamedTuple

from django import template

register = template.Library()


class Scope(NamedTuple):
    is_search_page: bool
    slug: str
    model: str


@register.simple_tag(takes_context=True)
def search_scope(context: template.Context) -> Scope:
    """What the search box looks in: the page's own vehicle or car, and failing that the car in hand."""
    is_search_page, vehicle = bool(context.get("is_search_page")), context.get("vehicle")
    if not vehicle and not is_search_page:
        own, in_hand = (getattr(context.get(name), "car", None) for name in ("order", "order_in_hand"))
        car = next((car for car in (own, context.get("car"), in_hand) if getattr(car, "pk", None)), None)
        vehicle = car and car.vehicle
    return Scope(is_search_page, getattr(vehicle, "slug", ""), getattr(vehicle, "model", ""))
