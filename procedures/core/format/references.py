"""[[Title > Section]] references inside text."""

import re
from collections.abc import Iterator, Mapping

from procedures.core.format.document import (
    Block,
    Call,
    Document,
    Link,
    Notice,
    PlacedStep,
    Table,
    Text,
    ToProcedure,
    slug,
)

REFERENCE = re.compile(r"\[\[([^\[\]\n]{1,400})\]\]")


def read_link(inside: str) -> Link:
    title, _, section = " ".join(inside.split()).partition(" > ")
    return Link(title, section)


def write_link(link: Link) -> str:
    # Brackets would end the reference early. Titles are matched by their words, so the link still resolves.
    return "[[" + " ".join(str(link).replace("[", "(").replace("]", ")").split()) + "]]"


def link_key(link: Link) -> str:
    """The same however the title is capitalised or punctuated."""
    return slug(link.title)[:400]


def with_titles(text: str, titles: Mapping[str, str]) -> str:
    """Each link whose key is in `titles` gets that title. Others stay as they were typed."""

    def retitle(match: re.Match[str]) -> str:
        link = read_link(match[1])
        return write_link(Link(titles[link_key(link)], link.section)) if link_key(link) in titles else match[0]

    return REFERENCE.sub(retitle, text)


def links_in(text: str) -> list[Link]:
    return [read_link(match[1]) for match in REFERENCE.finditer(text)]


def without_brackets(text: str) -> str:
    return REFERENCE.sub(r"\1", text) if "[[" in text else text


def references(document: Document) -> Iterator[tuple[PlacedStep | None, Link, int]]:
    """Every link in a document, with its step and line."""
    for placed, block in document.blocks():
        yield from ((placed, link, block.line) for link in _block_links(block))
    for placed in document.placed_steps():
        step = placed.step
        for text in (step.title, step.question, step.measure, step.expected):
            yield from ((placed, link, step.line) for link in links_in(text))
        for branch in step.branches:
            yield from ((placed, link, branch.line) for link in links_in(branch.action))
            if isinstance(branch.target, ToProcedure):
                yield placed, branch.target.link, branch.line


def _block_links(block: Block) -> list[Link]:
    if isinstance(block, Call):
        return [block.link]
    return links_in(block.markdown) if isinstance(block, Text | Table | Notice) else []
