"""Find cars from whatever the person at the counter has to hand."""

import re

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Replace

from portal.shop.models import Car

MOST_WORDS = 8


def find_cars(text: str) -> QuerySet[Car]:
    """Every word must be in the plate, VIN, owner, phone or model. Spaces and dashes in a plate do not count."""
    cars = Car.objects.select_related("owner", "vehicle").order_by("-pk")
    cars = cars.alias(bare_plate=Replace(Replace("plate", Value(" ")), Value("-")))
    for word in text[:200].split()[:MOST_WORDS]:
        fields = ("vin", "owner__name", "owner__phone", "description", "vehicle__make", "vehicle__model")
        matches = Q(*((f"{field}__icontains", word) for field in fields), _connector=Q.OR)
        matches |= Q(bare_plate__icontains=word.replace("-", "") or word)
        cars = cars.filter(matches | Q(vehicle__year=word) if re.fullmatch(r"[12]\d{3}", word) else matches)
    return cars
