"""Resolve references. They never leave their own manual and one vehicle's others."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse

from procedures.core.format.document import Link, slug
from procedures.models import Manual, Procedure, Reference, VehicleModel

MOST_USES_LISTED = 100


def _named(keys: set[str], vehicle: VehicleModel, manual: Manual) -> QuerySet[Procedure]:
    # The referring manual may have been moved to another vehicle while a run follows it.
    within = Q(manual__in=Manual.objects.filter(vehicles=vehicle)) | Q(manual=manual)
    return Procedure.objects.published().filter(within, Q(title_key__in=keys) | Q(short_key__in=keys))


def find_targets(links: Iterable[Link], vehicle: VehicleModel, manual: Manual) -> dict[str, list[Procedure]]:
    """What each title's key may mean. Exact titles and the referring manual come first; a tie is left to a person."""
    keys = {slug(link.title) for link in links}
    ranked: dict[str, dict[tuple[bool, bool], list[Procedure]]] = {}
    for procedure in _named(keys, vehicle, manual) if keys else ():
        for key in {procedure.title_key, procedure.short_key} & keys:
            rank = (procedure.title_key == key, procedure.manual_id == manual.pk)
            ranked.setdefault(key, {}).setdefault(rank, []).append(procedure)
    return {key: by_rank[max(by_rank)] for key, by_rank in ranked.items()}


def find_withdrawn(links: Iterable[Link], vehicle: VehicleModel) -> dict[str, Procedure]:
    """The withdrawn page that each title's key named, by its whole title if possible. Never a target to follow."""
    keys = {slug(link.title) for link in links}
    withdrawn = Procedure.objects.filter(is_withdrawn=True, manual__vehicles=vehicle)
    named = list(withdrawn.filter(Q(title_key__in=keys) | Q(short_key__in=keys)))
    return {one.short_key: one for one in named} | {one.title_key: one for one in named}


def procedure_url(vehicle: VehicleModel, procedure_id: int, *, step: str = "", section: str = "") -> str:
    anchor = f"#step-{step}" if step else f"#section-{slug(section)}" if section else ""
    return reverse("procedure", args=[vehicle.slug, procedure_id]) + anchor


def used_by(procedure: Procedure, vehicle: VehicleModel) -> list[Reference]:
    """The first references that `find_targets` would lead here, and not to a better match."""
    procedure_id, manual_id, vehicle_id = procedure.pk, procedure.manual_id, vehicle.pk
    title_key, short_key = procedure.title_key, procedure.short_key
    others = Procedure.objects.for_vehicle(vehicle).exclude(pk=procedure_id)
    nearer = others.filter(manual=OuterRef("procedure__manual")).exclude(manual=manual_id)
    by_title = Q(key=title_key) & ~Exists(nearer.filter(title_key=title_key))
    outranked = Exists(others.filter(title_key=short_key)) | Exists(nearer.filter(short_key=short_key))
    references = Reference.objects.filter(by_title | Q(key=short_key) & ~outranked)
    references = references.filter(procedure__manual__vehicles=vehicle_id).exclude(procedure=procedure_id)
    listed = references.select_related("procedure").only("step", "procedure__title", "procedure__kind")
    return list(listed.order_by("procedure__manual", "procedure__position")[:MOST_USES_LISTED])


def missing_references() -> QuerySet[Reference]:
    """Those that name no page in any manual of the same vehicles."""
    vehicles = VehicleModel.objects.filter(manuals=OuterRef(OuterRef("procedure__manual")))
    same_vehicle = Procedure.objects.published().filter(manual__vehicles__in=vehicles)
    by_title, by_short = same_vehicle.filter(title_key=OuterRef("key")), same_vehicle.filter(short_key=OuterRef("key"))
    return Reference.objects.filter(~Exists(by_title), ~Exists(by_short))
