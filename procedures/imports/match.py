"""What publishing a candidate would do to the manual as it stands."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet

from procedures.models import Candidate, Import, Manual, Procedure


def match_procedures(job: Import, manual: Manual, candidates: Sequence[Candidate]) -> None:
    """Set each candidate's procedure and outcome, unsaved."""
    keys = [candidate.title_key for candidate in candidates]
    paths = [candidate.source_path for candidate in candidates if candidate.source_path]
    of_same_pages = Q(live__origin__source__sha256=job.sha256, live__origin__source_path__in=paths)
    existing = manual.procedures.filter(Q(import_key__in=keys) | Q(title_key__in=keys) | of_same_pages)
    existing = existing.select_related("live__origin__source").defer("live__compiled")
    # A better reading of one zip can hand out "(2)" and "(3)" differently, so its pages are known by their paths.
    pages = {procedure: _page_in(job, procedure) for procedure in existing}
    by_page = {page: procedure for procedure, page in pages.items() if page}
    by_key = {procedure.title_key: procedure for procedure in existing}
    by_key |= {procedure.import_key: procedure for procedure in existing}
    for candidate in candidates:
        namesake = by_key.get(candidate.title_key)
        candidate.procedure = by_page.get(_page(candidate)) or (None if namesake and pages[namesake] else namesake)
        candidate.outcome = _outcome(job, candidate.procedure, candidate.markdown)


def _page(candidate: Candidate) -> str:
    """The path of the zip's page that it opens. A page's later procedures have only their titles."""
    return candidate.source_path if candidate.stored_lines and candidate.stored_lines[0][0] == 1 else ""


def _page_in(job: Import, procedure: Procedure) -> str:
    origin = procedure.live.origin if procedure.live else None
    return _page(origin) if origin and origin.source.sha256 == job.sha256 else ""


def _outcome(job: Import, procedure: Procedure | None, markdown: str) -> Candidate.Outcome:
    if procedure is None:
        return Candidate.Outcome.NEW
    live = procedure.live
    if live and markdown in (live.source, live.origin.markdown if live.origin else None):
        return Candidate.Outcome.UNCHANGED
    if not live or not live.origin or live.is_edit or procedure.is_withdrawn:
        return Candidate.Outcome.CONFLICT
    # A file that was left in review, or is read again, must not quietly bring back a figure that a later one corrected.
    later = live.origin.source
    is_outdated = later.arrival > job.arrival and later.sha256 != job.sha256
    return Candidate.Outcome.CONFLICT if is_outdated else Candidate.Outcome.UPDATED


def goes_back(job: Import) -> bool:
    """Whether this file was published before, and would now replace pages that another has replaced since."""
    was_published = Import.objects.filter(manual=job.manual, sha256=job.sha256, status=Import.Status.PUBLISHED).exists()
    replacing = job.candidates.filter(outcome=Candidate.Outcome.UPDATED)
    return was_published and replacing.exclude(procedure__live__origin__source__sha256=job.sha256).exists()


def left_over(job: Import) -> QuerySet[Procedure]:
    """Unedited pages that an earlier reading of this very file made and this one does not, such as half of a job."""
    earlier = Procedure.objects.published().filter(manual=job.manual, live__origin__source__sha256=job.sha256)
    is_read_again = Exists(job.candidates.filter(procedure=OuterRef("pk")))
    return earlier.filter(~is_read_again, live__is_edit=False)
