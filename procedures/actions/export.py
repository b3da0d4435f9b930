"""Write a manual's published procedures out as a pack."""

import re
from collections.abc import Iterator
from typing import IO

from procedures.chunks import in_chunks
from procedures.core.format.identity import step_ids_by_line
from procedures.core.format.ids import Ids, write_ids
from procedures.extract.packs import Manifest, PackVehicle, write_pack
from procedures.models import Manual, Procedure
from procedures.queries.contents import whole_contents
from procedures.queries.links import bound_links
from procedures.refusals import Refused

_PICTURE = re.compile(r"\]\(([^()\s]+)\)")


def export_manual(manual: Manual, target: IO[bytes]) -> None:
    """Shop notes, drafts, history and the pictures that only they show stay behind."""
    vehicles = tuple(
        PackVehicle(one.make, one.model, one.year, one.engine, one.gearbox, one.market) for one in manual.vehicles.all()
    )
    published = Procedure.objects.published().filter(manual=manual).select_related("live")
    pages = [page for chunk in in_chunks(published.defer("live__compiled").iterator()) for page in _pages(chunk)]
    if not pages:
        raise Refused("nothing-published", "This manual has no published page to export.")
    shown = {name for _, source in pages for name in _PICTURE.findall(source)}
    manifest = Manifest(manual.title, vehicles, manual.applies_to, manual.is_sample, *manual.features.values())
    write_pack(target, manifest, whole_contents(manual), pages, _figures(manual, shown))


def _pages(procedures: list[Procedure]) -> Iterator[tuple[str, str]]:
    """Each one's title, and its text with the ids of the page, its steps and the pages that it links to."""
    bound = bound_links([procedure.live_id or 0 for procedure in procedures])
    linked = {page for links in bound.values() for pages in links.values() for page in pages}
    uids = dict(Procedure.objects.filter(pk__in=linked).values_list("pk", "uid"))
    for procedure in procedures:
        if live := procedure.live:
            links = {key: uids[pages[0]] for key, pages in bound[live.pk].items() if len(pages) == 1}
            ids = Ids(procedure.uid, step_ids_by_line(live.source, live.step_ids), links)
            yield procedure.title, write_ids(live.source, ids)


def _figures(manual: Manual, names: set[str]) -> Iterator[tuple[str, bytes]]:
    for figure in sorted(manual.figures.filter(name__in=names), key=str):
        try:
            yield figure.name, figure.read()
        except FileNotFoundError:
            advice = "Restore it, or replace it in the pages that show it."
            raise Refused("figure-lost", f"The picture {figure} is gone from the server's uploads. {advice}") from None
