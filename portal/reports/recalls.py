"""Which orders were done under a revision, a torque or a part. In doubt an order is listed: a missed car is worse."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import Exists, F, Func, OuterRef, Q, QuerySet, TextField, Value

from portal.bay.models import Run, RunEvent
from portal.shop.finding import MOST_WORDS
from portal.shop.models import Line, Status, WorkOrder
from procedures.core.document import Torque, slug
from procedures.core.plain import block_text
from procedures.models import Procedure, Revision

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


def used_revisions() -> QuerySet[Revision]:
    """Those that a run began on or went into, whether or not they are still live."""
    started, entered = Run.objects.filter(revision=OuterRef("pk")), RunEvent.objects.filter(entered=OuterRef("pk"))
    revisions = Revision.objects.filter(Exists(started) | Exists(entered)).select_related("procedure__manual")
    return revisions.order_by("procedure__title", "procedure", "-number")


def torques_in(revisions: Collection[Revision]) -> list[UsedTorque]:
    found: dict[tuple[int, str], UsedTorque] = {}
    for revision in revisions:
        for placed, block in revision.document.blocks():
            if isinstance(block, Torque):
                used = UsedTorque(revision.procedure, block)
                used = found.setdefault((revision.procedure_id, used.key), used)
                used.places.append((revision, placed.key if placed else ""))
    return list(found.values())


def search_used(text: str) -> tuple[list[Revision], list[UsedTorque], bool]:
    """The revisions with these words in their title, the torques with them, and whether there may be more."""
    words = slug(re.sub(r"(?i)(?<![a-z])nm\b", " n m", text)).split("-")[:MOST_WORDS]
    holding = used_revisions().filter(
        *(Q(source__icontains=word) | Q(procedure__title__icontains=word) for word in words)
    )
    revisions = list(holding[: MOST_REVISIONS + 1])

    def fits(said: str) -> bool:
        return all(word in slug(said) for word in words)

    titled = [one for one in revisions if fits(f"{one.procedure} {one.document.title} {' '.join(one.document.codes)}")]
    torques = [one for one in torques_in(revisions) if fits(f"{one.procedure} {one}")]
    return titled, torques, len(revisions) > MOST_REVISIONS


def runs_under(revisions: Collection[Revision]) -> QuerySet[Run]:
    """Even where going into it was undone: by then the technician had seen it."""
    started = Run.objects.filter(revision__in=revisions).order_by().values("pk")
    return Run.objects.filter(
        pk__in=started.union(RunEvent.objects.filter(entered__in=revisions).order_by().values("run"))
    )


def runs_with_torque(used: UsedTorque) -> QuerySet[Run]:
    """Signed off or not. Only a run that took another way round the torque's step is left out."""
    reached = Q(pk__in=[])
    for revision, step in used.places:
        # In a job, a step that was never answered may well have been done without the tablet.
        if step and revision.document.kind != "job":
            at_step = RunEvent.objects.filter(run=OuterRef("pk"), revision=revision, step=step)
            # A run that has no outcome may be standing at the step, or on its way there.
            concluded = RunEvent.objects.filter(run=OuterRef("pk"), kind="conclude")
            reached |= Q(pk__in=runs_under([revision])) & (
                Exists(at_step) | ~Exists(concluded) | Q(order__closed_at=None)
            )
        else:
            reached |= Q(pk__in=runs_under([revision]))
    return Run.objects.filter(reached)


def orders_of(runs: QuerySet[Run]) -> QuerySet[WorkOrder]:
    return WorkOrder.objects.filter(pk__in=runs.values("order")).exclude(status=Status.VOID)


def orders_with_part(text: str) -> QuerySet[WorkOrder]:
    """By a part number however it is punctuated, or by words on a line or in the correction."""
    bare, words = re.sub(r"[\W_]", "", text), text.split()[:MOST_WORDS]
    if not bare:
        return WorkOrder.objects.none()
    lines = Line.objects.filter(is_declined=False).alias(bare_number=_bare("part_number"))
    described = Q(*(Q(description__icontains=word) | Q(part_number__icontains=word) for word in words))
    fitted = lines.filter(Q(bare_number__icontains=bare) | described).order_by().values("order")
    written = WorkOrder.objects.filter(*(Q(correction__icontains=word) for word in words)).order_by().values("pk")
    return WorkOrder.objects.filter(pk__in=fitted.union(written)).exclude(status=Status.VOID)


def _bare(name: str) -> Func:
    return Func(F(name), Value(r"[\W_]"), Value(""), Value("g"), function="regexp_replace", output_field=TextField())
