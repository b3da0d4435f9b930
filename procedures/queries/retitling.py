"""Which references a change of titles would break.

An old title is not kept as another name for its page: "Front brakes" may have become "Rear brakes".
"""

from dataclasses import dataclass

from procedures.core.engine.frames import find_section
from procedures.core.format.document import Document, Link, slug
from procedures.core.format.references import references
from procedures.models import Procedure
from procedures.queries.links import used_by


@dataclass(frozen=True)
class BrokenReferences:
    procedure: Procedure
    links: list[Link]


def broken_by(procedure: Procedure, new: Document) -> list[BrokenReferences]:
    """The pages, this one among them, with references that lead here now and would not once `new` is published."""
    if procedure.live is None or procedure.is_withdrawn:
        return []
    old = procedure.live.document
    if (old.title, _section_titles(old)) == (new.title, _section_titles(new)):
        return []
    ids = {use.procedure_id for vehicle in procedure.manual.vehicles.all() for use in used_by(procedure, vehicle)}
    others = Procedure.objects.filter(pk__in=ids).select_related("live")
    documents = {procedure: new} | {other: other.live.document for other in others if other.live}
    found = (BrokenReferences(page, _lost_links(document, old, new)) for page, document in documents.items())
    return [broken for broken in found if broken.links]


def _section_titles(document: Document) -> list[str]:
    return [section.title for section in document.sections]


def _lost_links(referring: Document, old: Document, new: Document) -> list[Link]:
    links = dict.fromkeys(link for _, link, _ in references(referring))
    return [link for link in links if _names(link, old) and not _names(link, new)]


def _names(link: Link, document: Document) -> bool:
    is_its_title = slug(link.title) in (slug(document.title), slug(document.title.partition(":")[0]))
    return is_its_title and (not link.section or find_section(document, link.section) is not None)
