"""Write a manual's published procedures out as a pack."""

import re
from collections.abc import Iterator
from typing import IO

from procedures.extract.packs import Manifest, PackVehicle, write_pack
from procedures.models import Manual, Procedure
from procedures.refusals import Refused

_PICTURE = re.compile(r"\]\(([^()\s]+)\)")


def export_manual(manual: Manual, target: IO[bytes]) -> None:
    """Shop notes, drafts, history and the pictures that only they show stay behind."""
    vehicles = tuple(PackVehicle(vehicle.make, vehicle.model, vehicle.year) for vehicle in manual.vehicles.all())
    published = Procedure.objects.published().filter(manual=manual).values_list("title", "live__source")
    pages = [(title, source or "") for title, source in published]
    if not pages:
        raise Refused("nothing-published", "This manual has no published page to export.")
    shown = {name for _, source in pages for name in _PICTURE.findall(source)}
    manifest = Manifest(manual.title, vehicles, manual.applies_to, manual.is_sample)
    write_pack(target, manifest, pages, _figures(manual, shown))


def _figures(manual: Manual, names: set[str]) -> Iterator[tuple[str, bytes]]:
    for figure in sorted(manual.figures.filter(name__in=names), key=str):
        try:
            yield figure.name, figure.read()
        except FileNotFoundError:
            advice = "Restore it, or replace it in the pages that show it."
            raise Refused("figure-lost", f"The picture {figure} is gone from the server's uploads. {advice}") from None
