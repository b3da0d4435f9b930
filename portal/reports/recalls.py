"""Which orders were done under a revision, a torque or a part. In doubt an order is listed: a missed car is worse."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import Exists, OuterRef, Q, QuerySet

from portal.bay.models import Run, RunEvent
from portal.shop.finding import MOST_WORDS
from portal.shop.models import Line, Status, WorkOrder
from procedures.core.format.document import Call, Torque, slug
from procedures.core.format.plain import block_text
from procedures.core.format.references import link_key
from procedures.models import Manual, Procedure, Revision

MOST_REVISIONS = 200


@dataclass
class UsedTorque:
    """One torque of one procedure. `places` holds each revision that has it, with its step, or "" outside the steps."""

    procedure: Procedure
    torque: Torque
    places: list[tuple[Revision, str]] = field(default_factory=list)

    def __str__(self) -> str:
        return block_text(self.torque)

    @property
    def key(self) -> str:
        return slug(str(self))

    @property
    def revision_numbers(self) -> list[int]:
        return sorted({revision.number for revision, _ in self.places})


def traceable_revisions() -> QuerySet[Revision]:
    """Old and live, of the trees and jobs for any vehicle that has had a run."""
    manuals = Manual.objects.filter(Exists(Run.objects.filter(vehicle__manuals=OuterRef("pk"))))
    revisions = Revision.objects.filter(procedure__manual__in=manuals).exclude(procedure__kind=Procedure.Kind.PAGE)
    return revisions.select_related("procedure__manual").order_by("procedure__title", "procedure", "-number")


def torques_in(revisions: Collection[Revision]) -> list[UsedTorque]:
    found: dict[tuple[int, str], UsedTorque] = {}
    for revision in revisions:
        for placed, block in revision.document.blocks():
            if isinstance(block, Torque):
                used = UsedTorque(revision.procedure, block)
                used = found.setdefault((revision.procedure_id, used.key), used)
                used.places.append((revision, placed.key if placed else ""))
    return list(found.values())


def search_revisions(text: str) -> tuple[list[Revision], list[UsedTorque], bool]:
    """The revisions with these words in their title, the torques with them, and whether there may be more."""
    # "30Nm" must find "30 N·m".
    words = re.findall(r"\d+|n(?=m\b)|[^\W\d_]+", text.casefold())[:MOST_WORDS]
    holding = traceable_revisions().filter(
        *(Q(source__icontains=word) | Q(procedure__title__icontains=word) for word in words)
    )
    revisions = list(holding[: MOST_REVISIONS + 1])

    def fits(said: str) -> bool:
        # A whole number, so that 10 N·m does not find the 106 lb in beside another torque.
        numbers = re.findall(r"\d+", said)
        return all(word in (numbers if word.isdecimal() else slug(said)) for word in words)

    titled = [one for one in revisions if fits(f"{one.procedure} {one.document.title} {' '.join(one.document.codes)}")]
    torques = [one for one in torques_in(revisions) if fits(f"{one.procedure} {one}")]
    return titled, torques, len(revisions) > MOST_REVISIONS


def runs_under(revision: Revision) -> QuerySet[Run]:
    """Even where going into it was undone: by then the technician had seen it."""
    started = Run.objects.filter(revision=revision).order_by().values("pk")
    entered, passed = RunEvent.objects.filter(entered=revision), _calls_passed(revision)
    return Run.objects.filter(pk__in=started.union(*(events.order_by().values("run") for events in (entered, passed))))


def _calls_passed(revision: Revision) -> QuerySet[RunEvent]:
    """Moves at a step that calls this job, while this revision was its latest, in runs that did not go into it."""
    job, at_a_call = revision.procedure, Q(pk__in=[])
    vehicles = job.manual.vehicles.all()
    used = job.referred_to_by.filter(Exists(RunEvent.objects.filter(revision=OuterRef("revision"))))
    for reference in used.select_related("revision").defer("revision__source"):
        for placed, block in reference.revision.document.blocks():
            if placed and isinstance(block, Call) and link_key(block.link) == reference.key:
                at_a_call |= Q(revision=reference.revision, step=placed.key)
    events = RunEvent.objects.filter(at_a_call, run__vehicle__in=vehicles, at__gte=revision.published_at)
    if successor := job.revisions.filter(number__gt=revision.number).order_by("number").first():
        events = events.filter(at__lt=successor.published_at)
    return events.filter(~Exists(RunEvent.objects.filter(run=OuterRef("run"), entered__procedure=job)))


def runs_with_torque(used: UsedTorque) -> QuerySet[Run]:
    """Signed off or not. Only a run that took another way round the torque's step is left out."""
    reached = Q(pk__in=[])
    for revision, step in used.places:
        under = Q(pk__in=runs_under(revision))
        # In a job, a step that was never answered may well have been done without the tablet.
        if step and revision.document.kind != "job":
            events = RunEvent.objects.filter(run=OuterRef("pk"))
            # A run that has not ended may be standing at the step, or on its way there.
            has_not_ended = Q(order__closed_at=None) | ~Q(Exists(events.filter(kind="conclude")))
            is_unseen = ~Q(Exists(events.filter(revision=revision)))
            under &= Q(Exists(events.filter(revision=revision, step=step))) | has_not_ended | is_unseen
        reached |= under
    return Run.objects.filter(reached)


def orders_of(runs: QuerySet[Run]) -> QuerySet[WorkOrder]:
    return WorkOrder.objects.filter(pk__in=runs.values("order")).exclude(status=Status.VOID)


def orders_with_part(text: str) -> QuerySet[WorkOrder]:
    """By a part number however it is punctuated, or by words, on a line or in the correction."""
    characters, words = re.findall(r"[^\W_]", text), text.split()[:MOST_WORDS]
    if not characters:
        return WorkOrder.objects.none()
    spaced_anyhow = r"[\W_]*".join(characters)
    on_a_line = Q(*(Q(description__icontains=word) | Q(part_number__icontains=word) for word in words))
    on_a_line |= Q(part_number__iregex=spaced_anyhow)
    in_the_correction = Q(*(Q(correction__icontains=word) for word in words))
    # Only a number is sought so in prose, where "fan" would be found in "of an".
    if any(map(str.isdigit, characters)):
        on_a_line |= Q(description__iregex=spaced_anyhow)
        in_the_correction |= Q(correction__iregex=spaced_anyhow)
    fitted = Line.objects.filter(on_a_line, is_declined=False).order_by().values("order")
    written = WorkOrder.objects.filter(in_the_correction).order_by().values("pk")
    return WorkOrder.objects.filter(pk__in=fitted.union(written)).exclude(status=Status.VOID)
