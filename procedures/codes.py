"""A vehicle's trouble codes: those its manuals diagnose, and those the shop has added."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from django.db.models import F
from django.urls import reverse

from procedures.models import CodeNote, CodeUse, Procedure, VehicleModel


@dataclass
class Code:
    vehicle: VehicleModel
    code: str
    meaning: str = ""
    procedures: list[Procedure] = field(default_factory=list)
    note: CodeNote | None = None

    def get_absolute_url(self) -> str:
        return reverse("code", args=[self.vehicle.slug, self.code])


def codes_of(vehicle: VehicleModel, only: str | None = None) -> list[Code]:
    return codes_among([vehicle], None if only is None else [only])


def codes_among(vehicles: Sequence[VehicleModel] | None, only: Collection[str] | None = None) -> list[Code]:
    """By vehicle, then by code; None is all of them. The maker's meaning comes before the shop's."""
    by_id = {vehicle.pk: vehicle for vehicle in (VehicleModel.objects.all() if vehicles is None else vehicles)}
    chosen = {} if only is None else {"code__in": only}
    codes: dict[int, dict[str, Code]] = {pk: {} for pk in by_id}
    uses = CodeUse.objects.annotate(vehicle_id=F("procedure__manual__vehicles")).filter(vehicle_id__in=by_id, **chosen)
    for use in uses.select_related("procedure").order_by("procedure__kind", "procedure__position", "procedure"):
        code = codes[use.vehicle_id].setdefault(use.code, Code(by_id[use.vehicle_id], use.code))
        code.meaning = code.meaning or use.meaning
        code.procedures.append(use.procedure)
    for note in CodeNote.objects.filter(vehicle__in=by_id, **chosen):
        code = codes[note.vehicle_id].setdefault(note.code, Code(by_id[note.vehicle_id], note.code))
        code.meaning, code.note = code.meaning or note.meaning, note
    return [named[name] for named in codes.values() for name in sorted(named)]
