"""Shop notes and flags."""

from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from procedures.access import EDIT_LIBRARY, User
from procedures.models import Remark, Revision
from procedures.refusals import Refused


def add_remark(revision: Revision, step: str, kind: str, text: str, *, key: UUID, user: User) -> Remark:
    if step and step not in revision.document.steps:
        raise Refused("no-such-step", "That step is not in this procedure.")
    details = {"kind": kind, "procedure": revision.procedure, "revision": revision, "step": step, "text": text}
    return Remark.objects.get_or_create(key=key, defaults=details | {"author": user})[0]


def close_remark(remark: Remark, user: User) -> None:
    if remark.author != user and not user.has_perm(EDIT_LIBRARY):
        raise Refused("not-yours", "Only its author or an admin can remove this.")
    Remark.objects.filter(pk=remark.pk, closed_at=None).update(closed_by=user, closed_at=timezone.now())


def open_flags() -> QuerySet[Remark]:
    return Remark.objects.filter(kind=Remark.Kind.FLAG, closed_at=None)


def is_remarked(procedure: str = "procedure") -> Exists:
    """An annotation that spares most pages the query for their remarks."""
    return Exists(Remark.objects.filter(procedure=OuterRef(procedure), closed_at=None))


def remarks_by_step(revision: Revision) -> dict[str, list[Remark]]:
    """Those on a step that a later revision removed go to the top of the page, rather than vanish."""
    grouped: dict[str, list[Remark]] = {}
    for remark in Remark.objects.filter(procedure=revision.procedure_id, closed_at=None).select_related("author"):
        grouped.setdefault(remark.step if remark.step in revision.document.steps else "", []).append(remark)
    return grouped
