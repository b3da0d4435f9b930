"""Keeping on the record what a technician entered, when it arrived too late or in no state to count."""

import hashlib
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid5

from django.core.files.base import ContentFile
from django.db import transaction

from portal.accounts.models import User
from portal.bay.logs import RunLog
from portal.bay.models import StepNote
from procedures.core.engine.facts import facts_named
from procedures.core.engine.frames import Frame, torque_passes
from procedures.core.engine.moves import OUTCOMES
from procedures.locks import lock_until_commit

_ACTIONS = {
    "jump": "Go to another step",
    "skip": "Skip this step",
    "not-applicable": "Not applicable",
    "enter": "Go into another procedure",
    "leave": "Come back early",
    "end": "End the run",
    "undo": "Undo",
    "take-over": "Take the run over",
    "accept": "Use the corrected values",
    "keep": "Keep the old values",
}
_TYPED = {"reading": "Reading", "applied": "Applied", "repaired": "Repaired", "step": "Next step", "reason": "Reason"}


@dataclass(frozen=True)
class Submission:
    """What one form said. `frame` is the step that it was drawn for."""

    form_key: UUID
    frame: Frame
    text: str
    photo: bytes = b""

    @property
    def key(self) -> UUID:
        return uuid5(self.form_key, f"not applied {hashlib.sha256(self.photo).hexdigest()} {self.text}")


def move_submission(log: RunLog, sent: dict[str, Any]) -> Submission:
    """`sent` is a MoveForm's cleaned data."""
    frame = log.frame_after(sent["position"])
    typed = (f"{label}: {sent[name]}" for name, label in _TYPED.items() if sent[name])
    return Submission(sent["key"], frame, "\n".join(filter(None, [_pressed(frame, sent), *typed])))


def _pressed(frame: Frame, sent: dict[str, Any]) -> str:
    branches, passes = frame.placed.step.branches, torque_passes(frame.placed)
    if sent["answer"] is not None and sent["answer"] < len(branches):
        branch = branches[sent["answer"]]
        return f"Answer: {branch.label or 'Done'}" + (f" ({branch.when})" if branch.when else "")
    if sent["outcome"]:
        return f"Outcome: {OUTCOMES[sent['outcome']]}"
    if sent["action"] == "tighten" and (sent["index"] or 0) < len(passes):
        torque, printed = passes[sent["index"] or 0]
        return f"Sign-off: {torque.fastener or 'the torque'} at {printed}"
    if sent["action"] == "tell" and (wording := facts_named(frame.document).get(sent["fact"])):
        return f"The car is {'with' if sent['holds'] else 'without'} {wording}"
    return _ACTIONS.get(sent["action"], "")


def why_not_applied(submission: Submission) -> str:
    """Empty unless it is on the record as not applied, in which case it must never count later."""
    return StepNote.objects.filter(key=submission.key).values_list("why_not_applied", flat=True).first() or ""


@transaction.atomic
def keep_not_applied(log: RunLog, submission: Submission, why: str, user: User) -> None:
    """Even on a closed order, where it changes nothing that was recorded."""
    lock_until_commit(f"not applied {submission.key}")
    if why_not_applied(submission):
        return
    frame = submission.frame
    note = StepNote(run=log.run, key=submission.key, kind=StepNote.Kind.NOTE, text=submission.text, user=user)
    note.visit, note.step_name, note.why_not_applied = frame.arrived_at, frame.step_name, why
    if submission.photo:
        note.photo.save(f"photos/{log.run.pk}/{submission.key}.jpg", ContentFile(submission.photo), save=False)
    note.save()
