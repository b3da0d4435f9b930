"""A page's HTML, as it is stored at publishing and as it is read back.

It depends only on one revision and a system of units. Where a link leads, and whether a figure has its picture, can
change afterwards, so each is stored as a tag of its own and replaced when the page is read.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from html import unescape
from importlib import metadata
from pathlib import Path
from typing import TypedDict

from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString

import procedures
from procedures.core.format.document import Document, Figure, Link
from procedures.core.format.references import references
from procedures.models import Revision, VehicleModel
from procedures.queries.links import find_targets
from procedures.rendering.presenter import BasePresenter, figure_html, has_rules, link_html, picture_ids, picture_names
from procedures.rendering.sections import RenderedSection, render_sections

UNIT_SYSTEMS = ("metric", "us")

# No text can pass for one: Markdown lets no such tag through, and an attribute's value cannot hold a quotation mark.
_TAG = '<stored-{} name="{}" detail="{}">'
_STORED_TAG = re.compile(_TAG.format("(link|figure)", '([^"]*)', '([^"]*)'))


class StoredPage(TypedDict):
    """All that the page shows of its document, so that reading it never loads the document."""

    sections: list[RenderedSection]
    codes: list[str]
    has_rules: bool
    has_links: bool
    pictures: list[str]


@dataclass(frozen=True)
class _StoringPresenter(BasePresenter):
    document: Document
    units: str
    # Markdown is the slow part, and is the same in any units.
    converted: dict[str, str]

    def link(self, link: Link) -> SafeString:
        return format_html(_TAG, "link", link.title, link.section)

    def figure(self, figure: Figure) -> SafeString:
        return format_html(_TAG, "figure", figure.picture, figure.caption)

    def prose_html(self, markdown: str) -> str:
        if markdown not in self.converted:
            self.converted[markdown] = super().prose_html(markdown)
        return self.converted[markdown]


def render_pages(document: Document, systems: tuple[str, ...] = UNIT_SYSTEMS) -> Iterator[tuple[str, StoredPage]]:
    converted: dict[str, str] = {}
    has_links = any(references(document))
    for units in systems:
        page = StoredPage(
            sections=render_sections(_StoringPresenter(document, units, converted), is_published=True),
            codes=list(document.codes),
            has_rules=has_rules(document),
            has_links=has_links,
            pictures=picture_names(document),
        )
        yield units, page


def fill_in(page: StoredPage, revision: Revision, vehicle: VehicleModel) -> None:
    """Puts in the links and figures as they are at this moment."""
    targets = find_targets(revision, vehicle) if page["has_links"] else {}
    pictures = picture_ids(revision.procedure.manual, page["pictures"])

    def present(tag: re.Match[str]) -> str:
        name, detail = unescape(tag[2]), unescape(tag[3])
        if tag[1] == "link":
            return link_html(Link(name, detail), targets, vehicle)
        return figure_html(Figure(caption=detail, picture=name), pictures)

    for section in page["sections"]:
        for part in (section, *section["steps"]):
            part["html"] = SafeString(_STORED_TAG.sub(present, part["html"]))


@cache
def renderer_version() -> str:
    """A digest of all that makes a page's HTML, so that a new release never shows what an older one rendered."""
    package = Path(procedures.__file__).parent
    # By path, since loading the templates or the routes would add much to an idle worker's memory.
    templates = Path(settings.ASSETS, "templates/procedures/parts")
    code = (path for folder in ("core", "rendering", "templatetags") for path in (package / folder).rglob("*.py"))
    digest = hashlib.sha256()
    for path in sorted([*code, *templates.glob("*.html")]):
        digest.update(path.read_bytes())
    for library in ("django", "markdown", "nh3"):
        digest.update(metadata.version(library).encode())
    return digest.hexdigest()[:16]
