"""Count a text against the source lines that its page was imported from."""

from procedures.core.format.document import Document
from procedures.core.format.findings import Finding
from procedures.core.format.parse import parse
from procedures.extract.counting import count
from procedures.models import Candidate


def count_again(candidate: Candidate, document: Document) -> list[Finding]:
    lines = candidate.source_lines
    # A file in the procedure format was taken as it was, and has no other source.
    if not parse("\n".join(line.text for line in lines)).errors:
        return []
    beside = candidate.source.candidates.filter(
        source_path=candidate.source_path, position__in=[candidate.position - 1, candidate.position + 1]
    )
    near = {one.position - candidate.position: one.source_lines for one in beside}
    return count(document, lines, before=near.get(-1, ()), after=near.get(1, ()))


def unmended(candidate: Candidate, document: Document) -> list[Finding]:
    """An admin's own change may differ from the source on purpose, so only what the import got wrong counts."""
    lines = {finding.line for finding in _reasons(candidate)}
    return [finding for finding in count_again(candidate, document) if finding.line in lines]


def not_countable_again(candidate: Candidate) -> list[Finding]:
    """The reasons that its lines alone do not show, such as a lost picture or a page that could not be read."""
    found = {finding.message for finding in count_again(candidate, parse(candidate.markdown).document)}
    return [finding for finding in _reasons(candidate) if finding.message not in found]


def _reasons(candidate: Candidate) -> list[Finding]:
    return [finding for finding in candidate.findings if finding.kind == "held-back"]
