"""What publishing a candidate would do to the manual as it stands."""

from collections.abc import Sequence

from django.db.models import Q

from procedures.models import Candidate, Manual, Procedure


def match_procedures(manual: Manual, candidates: Sequence[Candidate]) -> None:
    """Set each candidate's procedure and outcome, unsaved."""
    keys = [candidate.title_key for candidate in candidates]
    existing = manual.procedures.filter(Q(import_key__in=keys) | Q(title_key__in=keys))
    existing = existing.select_related("live__origin").defer("live__compiled", "live__origin__stored_lines")
    by_key = {procedure.title_key: procedure for procedure in existing}
    by_key |= {procedure.import_key: procedure for procedure in existing}
    for candidate in candidates:
        candidate.procedure = by_key.get(candidate.title_key)
        candidate.outcome = _outcome(candidate.procedure, candidate.markdown)


def _outcome(procedure: Procedure | None, markdown: str) -> Candidate.Outcome:
    if procedure is None:
        return Candidate.Outcome.NEW
    live = procedure.live
    if live and markdown in (live.source, live.origin.markdown if live.origin else None):
        return Candidate.Outcome.UNCHANGED
    is_untouched = live and live.origin and not live.is_edit and not procedure.is_withdrawn
    return Candidate.Outcome.UPDATED if is_untouched else Candidate.Outcome.CONFLICT
