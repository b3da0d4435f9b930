"""Remember searches that found nothing: they say what the library lacks."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from procedures.models import MissedSearch, VehicleModel
from procedures.search.results import LONGEST_QUERY

STILL_TYPING = timedelta(seconds=20)


def record_miss(text: str, vehicle: VehicleModel | None) -> None:
    text = " ".join(text.casefold().split())[:LONGEST_QUERY]
    if len(text) < 3:
        return
    # Results come as one types, so "brak" and "brake" a moment apart are one search.
    recent = list(MissedSearch.objects.filter(vehicle=vehicle, last_at__gt=timezone.now() - STILL_TYPING))
    if any(miss.text.startswith(text) for miss in recent):
        return
    shorter = [miss.pk for miss in recent if text.startswith(miss.text) and miss.times == 1]
    MissedSearch.objects.filter(pk__in=shorter).delete()
    miss, is_new = MissedSearch.objects.get_or_create(text=text, vehicle=vehicle)
    if not is_new:
        MissedSearch.objects.filter(pk=miss.pk).update(times=F("times") + 1, last_at=timezone.now())
