"""Resolve references. They never leave one vehicle's manuals."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from procedures.core.document import Link, slug
from procedures.models import Manual, Procedure, Reference, VehicleModel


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


def used_by(procedure: Procedure, vehicle: VehicleModel) -> QuerySet[Reference]:
    """The references that `find_targets` would lead here, and not to a better match."""
    others = Procedure.objects.for_vehicle(vehicle).exclude(pk=procedure.pk)
    nearer = others.filter(manual=OuterRef("procedure__manual")).exclude(manual=procedure.manual_id)
    by_title = Q(key=procedure.title_key) & ~Exists(nearer.filter(title_key=procedure.title_key))
    outranked = Exists(others.filter(title_key=procedure.short_key)) | Exists(
        nearer.filter(short_key=procedure.short_key)
    )
    references = Reference.objects.filter(by_title | Q(key=procedure.short_key) & ~outranked)
    references = references.filter(procedure__manual__vehicles=vehicle).exclude(procedure=procedure)
    return references.select_related("procedure").order_by("procedure__manual", "procedure__position")


def missing_references() -> QuerySet[Reference]:
    """Those that name no page in any manual of the same vehicles."""
    vehicles = VehicleModel.objects.filter(manuals=OuterRef(OuterRef("procedure__manual")))
    same_vehicle = Procedure.objects.published().filter(manual__vehicles__in=vehicles)
    by_title, by_short = same_vehicle.filter(title_key=OuterRef("key")), same_vehicle.filter(short_key=OuterRef("key"))
    return Reference.objects.filter(~Exists(by_title), ~Exists(by_short))
