"""Run the import's count over what an earlier version of Baybook imported without one."""

from dataclasses import asdict, replace

from django.db import transaction

from procedures.actions.publish import Publication, count_defects, lock_manual, publish
from procedures.core.format.findings import Finding, by_urgency
from procedures.core.format.front_matter import with_reasons_to_hold_back
from procedures.core.format.parse import parse
from procedures.extract.counting import reasons
from procedures.models import Candidate, Procedure
from procedures.queries.unmended import count_again, unmended

# Few enough that an admin who publishes in the same manual hardly waits.
AT_A_TIME = 50
REASON = "Held back: it does not match a count of its source"


@transaction.atomic
def recount_next() -> bool:
    """False when none was left. Each lot is saved by itself, so a restart loses nothing."""
    waiting = Candidate.objects.filter(is_counted=False).order_by("source", "position")
    first = waiting.select_related("source__manual").first()
    if first is None:
        return False
    if first.source.manual:
        lock_manual(first.source.manual)
    candidates = list(waiting.filter(source=first.source)[:AT_A_TIME])
    for candidate in candidates:
        if findings := count_again(candidate, parse(candidate.markdown).document):
            _hold_back(candidate, findings)
    Candidate.objects.filter(pk__in=[candidate.pk for candidate in candidates]).update(is_counted=True)
    return True


def _hold_back(candidate: Candidate, findings: list[Finding]) -> None:
    candidate.markdown = with_reasons_to_hold_back(candidate.markdown, reasons(findings))
    all_findings = by_urgency([*findings, *candidate.findings])
    candidate.stored_findings = [asdict(finding) for finding in all_findings]
    candidate.kind, candidate.is_held_back, candidate.defect_count = "page", True, count_defects(all_findings)
    candidate.save()
    procedure = Procedure.objects.published().filter(live__origin=candidate).select_related("live").first()
    if procedure is None or procedure.live is None:
        return
    publication = Publication(procedure, candidate.markdown, origin=candidate)
    if procedure.live.is_edit:
        if not (left := unmended(candidate, procedure.live.document)):
            return
        source = with_reasons_to_hold_back(procedure.live.source, reasons(left))
        publication = replace(publication, source=source, is_edit=True)
    publish([publication], reason=REASON, author=None)
