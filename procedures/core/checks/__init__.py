"""Everything that can be found wrong with a document by reading it."""

from collections.abc import Container, Iterator

from procedures.core.checks import answers, graph, torques, values
from procedures.core.format.document import Document, slug
from procedures.core.format.exits import with_all_exits
from procedures.core.format.findings import Finding, by_urgency
from procedures.core.format.references import references


def check(document: Document) -> list[Finding]:
    document = with_all_exits(document)
    found = (finding for kind in (graph, answers, values, torques) for finding in kind.check(document))
    return by_urgency([*_emptiness(document), *found])


def check_references(document: Document, known_titles: Container[str]) -> list[Finding]:
    """One finding for each title that is not among `known_titles`, which are slugs."""
    unresolved: dict[str, Finding] = {}
    for placed, link, line in references(document):
        if slug(link.title) not in known_titles:
            message = f'"{link.title}" is not in the library.'
            unresolved.setdefault(
                slug(link.title), Finding("unresolved-reference", message, placed.key if placed else None, line)
            )
    return list(unresolved.values())


def _emptiness(document: Document) -> Iterator[Finding]:
    if not document.steps and not any(document.blocks()):
        yield Finding("empty", "This section has a heading and nothing under it.", line=document.line)
