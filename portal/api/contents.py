"""Manuals, their contents, and whether they apply to a car."""

from typing import Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from portal.api.library_schemas import ProcedureLink
from portal.api.paging import Paging
from portal.shop.models import Car
from procedures.models import ContentsEntry, Manual
from procedures.queries.contents import readable_in

router = Router(tags=["library"])


class ManualOut(Schema):
    id: int
    title: str
    url: str = Field(alias="get_absolute_url")
    vehicles: list[str]
    applies_to: str = Field(description="In anyone's words. It is not matched to cars.")
    engines: str
    gearboxes: str
    markets: str
    is_sample: bool

    @staticmethod
    def resolve_vehicles(manual: Manual) -> list[str]:
        return [vehicle.slug for vehicle in manual.vehicles.all()]


class EntryOut(Schema):
    title: str
    folder: int | None = Field(description="For a folder, its id. Send it as `folder` to list what it holds.")
    procedure: ProcedureLink | None

    @staticmethod
    def resolve_title(entry: ContentsEntry) -> str:
        return str(entry)

    @staticmethod
    def resolve_folder(entry: ContentsEntry) -> int | None:
        return entry.pk if entry.is_folder else None


class MatchOut(Schema):
    manual: ManualOut
    verdict: Literal["applies", "does-not-apply", "unknown"]
    explanation: str


@router.get("/manuals", response=list[ManualOut])
@paginate(Paging)
def manuals(request: HttpRequest) -> QuerySet[Manual]:
    return Manual.objects.prefetch_related("vehicles").order_by("pk")


@router.get("/manuals/{int:manual_id}/contents", response=list[EntryOut])
@paginate(Paging)
def contents(request: HttpRequest, manual_id: int, folder: int | None = None) -> QuerySet[ContentsEntry]:
    """One level of the contents, in order: the top, or what `folder` holds."""
    manual = get_object_or_404(Manual, pk=manual_id)
    return readable_in(manual, None if folder is None else get_object_or_404(manual.contents.folders(), pk=folder))


@router.get("/cars/{int:car_id}/manuals", response=list[MatchOut])
@paginate(Paging)
def manuals_for_car(request: HttpRequest, car_id: int) -> list[dict[str, object]]:
    """Each manual of the car's vehicle, and whether it applies to this car."""
    car = get_object_or_404(Car, pk=car_id)
    matches = {manual: car.match(manual) for manual in car.manuals().prefetch_related("vehicles")}
    return [
        {"manual": manual, "verdict": one.verdict, "explanation": one.explanation} for manual, one in matches.items()
    ]
