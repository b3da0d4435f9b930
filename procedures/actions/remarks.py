"""Shop notes and flags."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from procedures.access import EDIT_LIBRARY, User
from procedures.core.format.plain import step_label
from procedures.models import Procedure, Remark, Revision
from procedures.refusals import Refused


@transaction.atomic
def add_remark(revision: Revision, step: str, kind: str, text: str, *, key: UUID, user: User) -> Remark:
    """`revision` is the one that its author was reading, which in a run may be an old one."""
    details = {"kind": kind, "procedure": revision.procedure, "revision": revision, "text": text, "author": user}
    return Remark.objects.get_or_create(key=key, defaults=details | _place(revision, step))[0]


@transaction.atomic
def place_remark(remark: Remark, revision: Revision, step: str, user: User) -> None:
    """An admin says where it belongs."""
    place = _place(revision, step)
    Remark.objects.filter(pk=remark.pk).update(**place)
    user.log_action("Moved a note or flag", remark.procedure, f"To {place['step_label'] or 'the whole page'}")


def _place(revision: Revision, step: str) -> dict[str, str]:
    if not step:
        return {"step": "", "step_uid": "", "step_label": ""}
    if step not in revision.step_ids:
        raise Refused("no-such-step", "That step is not in this procedure.")
    # The lock waits for a publication that is moving this page's remarks.
    live_id = Procedure.objects.select_for_update(no_key=True).get(pk=revision.procedure_id).live_id
    live, uid = Revision.objects.only("step_ids").get(pk=live_id or revision.pk), revision.step_ids[step]
    label = step_label(revision.document.steps[step])
    return {"step": live.step_keys.get(uid, ""), "step_uid": uid, "step_label": label}


def move_remarks(procedures: Sequence[Procedure]) -> None:
    """To where their steps stand in revisions that have just gone live."""
    live = {procedure.pk: procedure.live for procedure in procedures if procedure.live}
    remarks = list(Remark.objects.filter(procedure__in=live, closed_at=None).exclude(step_uid=""))
    for remark in remarks:
        remark.step = live[remark.procedure_id].step_keys.get(remark.step_uid, "")
    Remark.objects.bulk_update(remarks, ["step"])


def close_remark(remark: Remark, user: User) -> None:
    if remark.author != user and not user.has_perm(EDIT_LIBRARY):
        raise Refused("not-yours", "Only its author or an admin can remove this.")
    Remark.objects.filter(pk=remark.pk, closed_at=None).update(closed_by=user, closed_at=timezone.now())
