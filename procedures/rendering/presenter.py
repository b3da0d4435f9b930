"""Show a document's text to one reader: references become links, and figures find their pictures."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString

from procedures.core.format.document import Document, Figure, Link
from procedures.core.format.references import REFERENCE, link_key, read_link, references
from procedures.core.memoize import memoize
from procedures.core.rules import tables_in
from procedures.models import Manual, Revision, VehicleModel
from procedures.queries.links import Targets, find_targets, label, live_targets, procedure_url, targets_by_title
from procedures.rendering.markup import to_html
from procedures.rendering.units import convert_html_text

# Private-use characters hold a reference's place while the Markdown around it is converted.
_OPEN, _CLOSE = "\ue000", "\ue001"
_TAG_OR_PLACE = re.compile(rf"(<(?:[^>\"]|\"[^\"]*\")*>|{_OPEN}\d+{_CLOSE})")


# Text with its references taken out: HTML, with a link wherever one goes.
_Pieces = tuple[str | Link, ...]


@memoize
def has_rules(document: Document) -> bool:
    return bool(tables_in(document))


@memoize
def _links(document: Document) -> set[Link]:
    return {link for _, link, _ in references(document)}


@memoize
def _picture_names(document: Document) -> list[str]:
    return list({block.picture for _, block in document.blocks() if isinstance(block, Figure) and block.picture})


@dataclass(frozen=True)
class Presenter:
    document: Document
    vehicle: VehicleModel
    manual: Manual
    units: str
    # The published revisions that the text is from. A later one's links come before an earlier one's.
    revisions: Sequence[Revision] = ()
    # For unpublished text, the pages that its links mean so far.
    meant: Mapping[str, Collection[int]] = field(default_factory=dict)

    @classmethod
    def of(cls, revision: Revision, vehicle: VehicleModel, units: str) -> "Presenter":
        return cls(revision.document, vehicle, revision.procedure.manual, units, [revision])

    @cached_property
    def _bound(self) -> Targets:
        if not (self.revisions and _links(self.document)):
            return targets_by_title(_links(self.document), self.vehicle, self.manual, self.meant)
        return {key: pages for one in self.revisions for key, pages in find_targets(one, self.vehicle).items()}

    @cached_property
    def targets(self) -> Targets:
        return live_targets(self._bound)

    @cached_property
    def _pictures(self) -> dict[str, int]:
        return dict(self.manual.figures.filter(name__in=_picture_names(self.document)).values_list("name", "pk"))

    def picture_url(self, figure: Figure) -> str:
        return reverse("figure", args=[self._pictures[figure.picture]]) if figure.picture in self._pictures else ""

    def link(self, link: Link) -> SafeString:
        targets = self.targets.get(link_key(link), [])
        urls = [procedure_url(self.vehicle, target.pk, section=link.section) for target in targets]
        if len(targets) == 1:
            return format_html('<a href="{}">{}</a>', urls[0], label(link, targets[0]))
        if not targets and (gone := self._bound.get(link_key(link))):
            why = procedure_url(self.vehicle, gone[0].pk)
            return format_html('{} <small>(<a href="{}">withdrawn</a>)</small>', label(link, gone[0]), why)
        if not targets:
            return format_html('<span class="unresolved">{} <small>(not in the library)</small></span>', link)
        choices = format_html_join(", ", '<a href="{}">{}</a>', ((url, n) for n, url in enumerate(urls[:9], start=1)))
        return format_html("{} <small>(several pages have this name: {})</small>", link, choices)

    def line(self, text: str) -> SafeString:
        """Plain text that may hold references."""
        return self._shown(text, escape)

    def prose(self, markdown: str) -> SafeString:
        return self._shown(markdown, _prose_html)

    def _shown(self, text: str, as_html: Callable[[str], str]) -> SafeString:
        pieces = _in_pieces(text, as_html, self.units)
        return SafeString("".join([piece if isinstance(piece, str) else self.link(piece) for piece in pieces]))


def _prose_html(markdown: str) -> str:
    html = to_html(markdown).replace("<table>", '<div class="scrolls" tabindex="0"><table>')
    return html.replace("</table>", "</table></div>")


def _in_pieces(text: str, as_html: Callable[[str], str], units: str) -> _Pieces:
    marked, links = _hold_places(text)
    places = {f"{_OPEN}{number}{_CLOSE}": link for number, link in enumerate(links)}
    # Tags are passed over whole, so a reference typed inside a link's address cannot break out of it.
    split = enumerate(_TAG_OR_PLACE.split(as_html(marked)))
    pieces = (places.get(piece, piece) if index % 2 else convert_html_text(piece, units) for index, piece in split)
    joined: list[str | Link] = []
    for is_link, group in groupby(pieces, lambda piece: isinstance(piece, Link)):
        alike = list(group)
        joined += alike if is_link else ["".join(map(str, alike))]
    return tuple(joined)


def _hold_places(text: str) -> tuple[str, list[Link]]:
    links: list[Link] = []

    def hold(match: re.Match[str]) -> str:
        links.append(read_link(match[1]))
        return f"{_OPEN}{len(links) - 1}{_CLOSE}"

    return REFERENCE.sub(hold, text.replace(_OPEN, "")), links
