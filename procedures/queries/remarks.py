"""The notes and flags that are open."""

from django.db.models import QuerySet

from procedures.models import Remark, Revision


def open_flags() -> QuerySet[Remark]:
    return Remark.objects.filter(kind=Remark.Kind.FLAG, closed_at=None)


def remarks_by_step(revision: Revision) -> dict[str, list[Remark]]:
    """Those on a step that this revision lacks go to the top of the page, rather than vanish."""
    grouped: dict[str, list[Remark]] = {}
    for remark in Remark.objects.filter(procedure=revision.procedure_id, closed_at=None).select_related("author"):
        grouped.setdefault(revision.step_keys.get(remark.step_uid, ""), []).append(remark)
    return grouped
