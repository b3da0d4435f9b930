from django import template

from portal.shop.models import Car
from procedures.core.applicability import Match
from procedures.models import Manual

register = template.Library()


@register.filter
def match(car: Car, manual: Manual) -> Match:
    return car.match(manual)


@register.filter
def rules_out(car: Car, manual: Manual) -> bool:
    return car.match(manual).is_ruled_out
