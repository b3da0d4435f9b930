"""Load a manual that ships with Baybook."""

import tomllib
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from procedures.models import Manual, Procedure, VehicleModel
from procedures.publishing import Publication, lock_manual, publish
from procedures.vehicles import find_or_add_vehicle


@transaction.atomic
def load_sample_manual(folder: Path) -> Manual:
    manifest = tomllib.loads((folder / "manual.toml").read_text("utf-8"))
    manual = Manual.objects.create(title=manifest["title"], applies_to=manifest["applies_to"], is_sample=True)
    manual.vehicles.set(find_or_add_vehicle(VehicleModel(**vehicle)) for vehicle in manifest["vehicles"])
    lock_manual(manual)
    for picture in sorted(folder.glob("figures/*")):
        stored = default_storage.save(f"figures/{manual.pk}/{picture.name}", ContentFile(picture.read_bytes()))
        manual.figures.create(name=picture.name, file=stored)
    publications = [
        Publication(Procedure(manual=manual, position=position), page.read_text("utf-8"))
        for position, page in enumerate(sorted(folder.glob("*.md")), start=1)
    ]
    publish(publications, reason="Sample library", author=None)
    return manual
