"""Resolve references. They never leave one vehicle's manuals."""

from collections.abc import Iterable

from django.db.models import Q
from django.urls import reverse

from procedures.core.document import Link, slug
from procedures.models import Manual, Procedure, VehicleModel


def find_targets(links: Iterable[Link], vehicle: VehicleModel, manual: Manual) -> dict[str, list[Procedure]]:
    """What each title's key may mean. Exact titles and the referring manual come first; a tie is left to a person."""
    keys = {slug(link.title) for link in links}
    matches = Procedure.objects.for_vehicle(vehicle).filter(Q(title_key__in=keys) | Q(short_key__in=keys))
    ranked: dict[str, dict[tuple[bool, bool], list[Procedure]]] = {}
    for procedure in matches if keys else ():
        for key in {procedure.title_key, procedure.short_key} & keys:
            rank = (procedure.title_key == key, procedure.manual_id == manual.pk)
            ranked.setdefault(key, {}).setdefault(rank, []).append(procedure)
    return {key: by_rank[max(by_rank)] for key, by_rank in ranked.items()}


def procedure_url(vehicle: VehicleModel, procedure_id: int, *, step: str = "", section: str = "") -> str:
    anchor = f"#step-{step}" if step else f"#section-{slug(section)}" if section else ""
    return reverse("procedure", args=[vehicle.slug, procedure_id]) + anchor
