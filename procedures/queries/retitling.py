"""Which links a change of section headings would break. A link follows its page, but names a section by its heading."""

from dataclasses import dataclass

from procedures.core.engine.frames import find_section
from procedures.core.format.document import Document, Link
from procedures.core.format.references import link_key, references
from procedures.models import Procedure, Reference
from procedures.queries.links import MOST_USES_LISTED


@dataclass(frozen=True)
class BrokenReferences:
    procedure: Procedure
    links: list[Link]


def broken_by(procedure: Procedure, new: Document) -> list[BrokenReferences]:
    """The pages, this one among them, with links to a section that is here now and is not in `new`."""
    if procedure.live is None or procedure.is_withdrawn:
        return []
    old = procedure.live.document
    if _section_titles(old) == _section_titles(new):
        return []
    lost: dict[Procedure, dict[Link, None]] = {}
    uses = Reference.objects.live().filter(targets=procedure).select_related("procedure", "revision")
    for use in uses.order_by("procedure")[:MOST_USES_LISTED]:
        for _, link, _ in references(new if use.procedure == procedure else use.revision.document):
            was_found = link_key(link) == use.key and link.section and find_section(old, link.section)
            if was_found and not find_section(new, link.section):
                lost.setdefault(use.procedure, {})[link] = None
    return [BrokenReferences(page, list(links)) for page, links in lost.items()]


def _section_titles(document: Document) -> list[str]:
    return [section.title for section in document.sections]
