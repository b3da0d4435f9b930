"""A procedure's page. It reads only what is asked of it, so a page that is already drawn costs no query."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import F, FilteredRelation, QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.functional import cached_property

from procedures.access import User
from procedures.actions.remarks import is_remarked, remarks_by_step
from procedures.core.format.flowchart import Flowchart, flowchart
from procedures.keeping import Kept
from procedures.models import Procedure, Reference, Remark, Revision, VehicleModel
from procedures.models.revisions import bulk_of
from procedures.prepared import Slot, prepared
from procedures.queries.links import used_by
from procedures.rendering.presenter import Presenter, has_rules


class Outline(NamedTuple):
    vehicle: VehicleModel
    title: str
    has_steps: bool
    is_withdrawn: bool
    is_remarked: bool


_outlines: Kept[Outline] = Kept(most_characters=4_000_000)
_OUTLINE_CHARACTERS = 1_000


@prepared
def _live(vehicle_slug: Slot, procedure_id: Slot) -> QuerySet[Revision]:
    revisions = Revision.objects.filter(procedure=procedure_id, procedure__live=F("pk"))
    revisions = revisions.annotate(vehicle=FilteredRelation("procedure__manual__vehicles"), is_remarked=is_remarked())
    revisions = revisions.filter(vehicle__slug=vehicle_slug).defer(*bulk_of())
    return revisions.select_related("procedure__manual", "sign_off__checked_by", "vehicle")  # type: ignore[misc]


def live_revision(vehicle_slug: str, procedure_id: int) -> tuple[VehicleModel, Revision]:
    if revision := _live.first(vehicle_slug, procedure_id):
        return vars(revision)["vehicle"], revision
    raise Http404


@dataclass(frozen=True)
class ProcedurePage:
    edition: str
    vehicle_slug: str
    procedure_id: int
    reader: User
    shows_chart: bool

    @cached_property
    def outline(self) -> Outline:
        key = (self.edition, self.vehicle_slug, self.procedure_id)
        if kept := _outlines.get(key):
            return kept
        found, procedure = vars(self.revision), self.revision.procedure
        has_steps = procedure.kind != Procedure.Kind.PAGE
        outline = Outline(found["vehicle"], procedure.title, has_steps, procedure.is_withdrawn, found["is_remarked"])
        return _outlines.put(key, outline, _OUTLINE_CHARACTERS)

    @cached_property
    def stamp(self) -> Hashable:
        return self.edition, self.vehicle_slug, self.procedure_id, timezone.get_current_timezone()

    @property
    def steps_stamp(self) -> Hashable:
        """A flowchart shows the shop's fixes, so it is not kept. A remark's buttons depend on who is reading."""
        reader = (self.reader.pk, self.reader.role) if self.outline.is_remarked else ()
        return None if self.shows_chart else (self.stamp, self.reader.units, reader)

    @cached_property
    def revision(self) -> Revision:
        return live_revision(self.vehicle_slug, self.procedure_id)[1]

    @property
    def presenter(self) -> Presenter:
        return Presenter(
            self.revision.document, self.outline.vehicle, self.revision.procedure.manual, self.reader.units
        )

    @property
    def remarks(self) -> dict[str, list[Remark]]:
        return remarks_by_step(self.revision) if self.outline.is_remarked else {}

    @property
    def used_by(self) -> list[Reference]:
        return used_by(self.revision.procedure, self.outline.vehicle)

    @property
    def has_rules(self) -> bool:
        return has_rules(self.revision.document)

    @property
    def chart(self) -> Flowchart | None:
        return flowchart(self.revision.document)
