"""Show a document's text to one reader: references become links, and figures find their pictures."""

import re
from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from procedures.core.document import Document, Figure, Link, slug
from procedures.core.references import REFERENCE, read_link, references
from procedures.links import find_targets, procedure_url
from procedures.markup import to_html
from procedures.models import Manual, Procedure, VehicleModel
from procedures.unit_display import convert_html_text

# Private-use characters hold a reference's place while the Markdown around it is converted.
_OPEN, _CLOSE = "\ue000", "\ue001"
_TAG_OR_PLACE = re.compile(rf"(<(?:[^>\"]|\"[^\"]*\")*>|{_OPEN}\d+{_CLOSE})")


@dataclass(frozen=True)
class Presenter:
    document: Document
    vehicle: VehicleModel
    manual: Manual
    units: str

    @cached_property
    def targets(self) -> dict[str, list[Procedure]]:
        return find_targets((link for _, link, _ in references(self.document)), self.vehicle, self.manual)

    @cached_property
    def _pictures(self) -> dict[str, int]:
        names = {block.picture for _, block in self.document.blocks() if isinstance(block, Figure)}
        return dict(self.manual.figures.filter(name__in=names).values_list("name", "pk"))

    def picture_url(self, figure: Figure) -> str:
        return reverse("figure", args=[self._pictures[figure.picture]]) if figure.picture in self._pictures else ""

    def link(self, link: Link) -> SafeString:
        targets = self.targets.get(slug(link.title), [])
        urls = [procedure_url(self.vehicle, target.pk, section=link.section) for target in targets]
        if len(targets) == 1:
            return format_html('<a href="{}">{}</a>', urls[0], link)
        if not targets:
            return format_html('<span class="unresolved">{} <small>(not in the library)</small></span>', link)
        choices = format_html_join(", ", '<a href="{}">{}</a>', ((url, n) for n, url in enumerate(urls[:9], start=1)))
        return format_html("{} <small>(several pages have this name: {})</small>", link, choices)

    def line(self, text: str) -> SafeString:
        """Plain text that may hold references."""
        marked, links = _hold_places(text)
        return self._fill_places(escape(marked), links)

    def prose(self, markdown: str) -> SafeString:
        marked, links = _hold_places(markdown)
        html = to_html(marked).replace("<table>", '<div class="scrolls" tabindex="0"><table>')
        return self._fill_places(html.replace("</table>", "</table></div>"), links)

    def _fill_places(self, html: str, links: list[Link]) -> SafeString:
        # Tags are passed over whole, so a reference typed inside a link's address cannot break out of it.
        shown = {f"{_OPEN}{number}{_CLOSE}": self.link(link) for number, link in enumerate(links)}
        pieces = _TAG_OR_PLACE.split(html)
        pieces[1::2] = [shown.get(piece, piece) for piece in pieces[1::2]]
        pieces[::2] = [convert_html_text(piece, self.units) for piece in pieces[::2]]
        return mark_safe("".join(pieces))


def _hold_places(text: str) -> tuple[str, list[Link]]:
    links: list[Link] = []

    def hold(match: re.Match[str]) -> str:
        links.append(read_link(match[1]))
        return f"{_OPEN}{len(links) - 1}{_CLOSE}"

    return REFERENCE.sub(hold, text.replace(_OPEN, "")), links
