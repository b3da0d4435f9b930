from django import template

from portal.shop.models import Car
from procedures.core.applicability import Match
from procedures.models import Manual

register = template.Library()


@register.filter
def match(car: Car, manual: Manual) -> Match:
    return car.match(manual)
