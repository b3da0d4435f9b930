"""Freeze procedures' text as revisions, and record who has checked them."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from django.db import transaction
from django.db.models import Max

from procedures.access import User
from procedures.core import rules
from procedures.core.checks import check
from procedures.core.format.compiled import compile_document
from procedures.core.format.document import Document, slug
from procedures.core.format.findings import Finding, by_urgency
from procedures.core.format.front_matter import held_back_lines
from procedures.core.format.parse import parse
from procedures.indexes.rebuild import reindex
from procedures.locks import lock_until_commit
from procedures.models import Candidate, Manual, Procedure, Revision, SignOff
from procedures.refusals import Refused

_LISTED_FIELDS = [
    *("live", "is_withdrawn", "title", "title_key", "short_key"),
    *("system", "kind", "defect_count", "is_held_back"),
]
_HELD_BACK = "This line stops anyone running it. Mend what it names, then delete it. A step starts with ## Step 3."


@dataclass(frozen=True)
class Publication:
    """New text for a procedure, which may itself be unsaved."""

    procedure: Procedure
    source: str
    origin: Candidate | None = None
    is_edit: bool = False


def examine(source: str) -> tuple[Document, list[Finding]]:
    parsed = parse(source)
    held_back = [Finding("held-back", _HELD_BACK, line=line) for line in held_back_lines(source)]
    findings = [*parsed.errors, *held_back, *check(parsed.document), *rules.check(parsed.document)]
    return parsed.document, by_urgency(findings)


def count_defects(findings: list[Finding]) -> int:
    return sum(finding.severity == "defect" for finding in findings)


def lock_manual(manual: Manual) -> None:
    """One change to a manual at a time, so that titles, positions and revision numbers cannot collide."""
    lock_until_commit(f"change manual {manual.pk}")


def next_position(manual: Manual) -> int:
    return (manual.procedures.aggregate(last=Max("position"))["last"] or 0) + 1


@transaction.atomic
def publish(publications: Sequence[Publication], *, reason: str, author: User | None) -> list[Revision]:
    """The caller has called `lock_manual`. An error in any text refuses them all."""
    procedures = [publication.procedure for publication in publications]
    revisions = [_revision(publication, reason, author) for publication in publications]
    Procedure.objects.bulk_create([procedure for procedure in procedures if procedure.pk is None])
    Revision.objects.bulk_create(revisions)
    for procedure, revision in zip(procedures, revisions, strict=True):
        procedure.live, procedure.is_withdrawn = revision, False
    # An upsert, because bulk_update's CASE grows with the square of the rows.
    Procedure.objects.bulk_create(procedures, update_conflicts=True, unique_fields=["pk"], update_fields=_LISTED_FIELDS)
    reindex(procedures)
    return revisions


def _revision(publication: Publication, reason: str, author: User | None) -> Revision:
    procedure, origin = publication.procedure, publication.origin
    if origin and not publication.is_edit:
        # The importer has checked this text already, and knows more: what it inferred or could not read.
        document, findings = parse(publication.source).document, origin.findings
    else:
        document, findings = examine(publication.source)
    if error := next((finding for finding in findings if finding.severity == "error"), None):
        raise Refused("has-errors", f"{document.title or procedure}, line {error.line}: {error.message}")
    procedure.title, procedure.system, procedure.kind = document.title, document.system, document.kind
    procedure.title_key, procedure.short_key = slug(document.title), slug(document.title.partition(":")[0])
    procedure.defect_count, procedure.is_held_back = count_defects(findings), bool(document.held_back)
    return Revision(
        procedure=procedure,
        number=procedure.live.number + 1 if procedure.live else 1,
        source=publication.source,
        compiled=compile_document(document),
        stored_findings=[asdict(finding) for finding in findings],
        origin=origin,
        is_edit=publication.is_edit,
        reason=reason[:500],
        author=author,
    )


@transaction.atomic
def mark_checked(revision: Revision, user: User) -> None:
    """Only the text that technicians see can be marked."""
    lock_manual(revision.procedure.manual)
    procedure = Procedure.objects.get(pk=revision.procedure_id)
    if procedure.live_id != revision.pk:
        raise Refused("stale", f"Not marked: {procedure} has changed since you opened it. Check it as it is now.")
    if procedure.is_withdrawn:
        raise Refused("withdrawn", f"Not marked: {procedure} has been withdrawn from the library.")
    if procedure.is_held_back:
        raise Refused("held-back", f"{procedure} is held back, so it cannot be checked. Mend it or vouch for it.")
    SignOff.objects.get_or_create(revision=revision, defaults={"checked_by": user})
