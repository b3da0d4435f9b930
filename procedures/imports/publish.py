"""Publish a reviewed import, and settle its clashes with an admin's edits."""

from django.db import transaction

from procedures.access import User
from procedures.actions.drafts import withdraw
from procedures.actions.publish import Publication, lock_manual, next_position, publish
from procedures.chunks import in_chunks
from procedures.imports.match import left_over, match_procedures
from procedures.imports.status import Progress, move_on
from procedures.models import Candidate, Import, Manual, Procedure
from procedures.refusals import Refused


def request_publication(job: Import, user: User | None) -> None:
    """The worker does the rest. Asking twice is harmless."""
    ready = Import.objects.filter(pk=job.pk, status=Import.Status.READY)
    ready.update(status=Import.Status.PUBLISHING, published_by=user, attempts=0, done=0, total=0, failure="")
    job.refresh_from_db()
    if job.status not in (Import.Status.PUBLISHING, Import.Status.PUBLISHED):
        raise Refused("not-ready", f"{job.name} cannot be published: it is {job.get_status_display().lower()}.")


@transaction.atomic
def publish_import(job: Import, progress: Progress) -> None:
    manual = Manual.objects.get(imports=job)
    lock_manual(manual)
    first_position = next_position(manual)
    ids = list(job.candidates.values_list("pk", flat=True))
    for chunk in in_chunks(ids):
        candidates = list(Candidate.objects.filter(pk__in=chunk))
        progress(candidates[0].position - 1, len(ids))
        # Matched afresh: an admin may have edited since the file was read.
        match_procedures(job, manual, candidates)
        publications = []
        for candidate in candidates:
            candidate.procedure = candidate.procedure or Procedure(
                manual=manual, position=first_position + candidate.position, import_key=candidate.title_key
            )
            if candidate.outcome in (Candidate.Outcome.NEW, Candidate.Outcome.UPDATED):
                publications.append(Publication(candidate.procedure, candidate.markdown, origin=candidate))
        publish(publications, reason=f"Imported from {job.name}", author=job.published_by)
        Candidate.objects.bulk_update(candidates, ["outcome", "procedure"])
        for candidate in candidates:
            if candidate.procedure and candidate.procedure.import_key != candidate.title_key:
                Procedure.objects.filter(pk=candidate.procedure.pk).update(import_key=candidate.title_key)
    for procedure in left_over(job).select_related("live"):
        reason = f"It was misread, and a new reading of {job.name} replaces it."
        withdraw(procedure, reason, job.published_by, seen_live=procedure.live.number if procedure.live else 0)
        # Its title may now be another page's, which the next file must find.
        Procedure.objects.filter(pk=procedure.pk).update(import_key="")
    move_on(job, Import.Status.PUBLISHED)


@transaction.atomic
def take_imported(candidate: Candidate, user: User, *, over_revision: int) -> None:
    """Publish the newer file's text over the admin's edit, which stays in the history."""
    procedure = _lock_conflict(candidate)
    if (procedure.live.number if procedure.live else 0) != over_revision:
        raise Refused("stale", "Someone published this procedure while you were comparing. Compare them again.")
    publication = Publication(procedure, candidate.markdown, origin=candidate)
    publish([publication], reason=f"Imported from {candidate.source.name}, over an edit", author=user)
    Candidate.objects.filter(pk=candidate.pk).update(outcome=Candidate.Outcome.UPDATED)


@transaction.atomic
def keep_edit(candidate: Candidate) -> None:
    _lock_conflict(candidate)
    Candidate.objects.filter(pk=candidate.pk).update(outcome=Candidate.Outcome.KEPT)


def _lock_conflict(candidate: Candidate) -> Procedure:
    if candidate.procedure:
        lock_manual(candidate.procedure.manual)
    candidate.refresh_from_db()
    is_open = candidate.outcome == Candidate.Outcome.CONFLICT and candidate.source.status == Import.Status.PUBLISHED
    if not is_open or not candidate.procedure_id:
        raise Refused("no-conflict", "There is nothing to settle here now.")
    return Procedure.objects.get(pk=candidate.procedure_id)
