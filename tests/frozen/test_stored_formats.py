"""Shops hold files like these for good. If a test here fails, mend the code, not the sample."""

import zipfile

from portal.backups.upgrade import pending_migrations
from portal.bay.logs import read_log
from portal.bay.models import Run, StepNote
from portal.shop.models import WorkOrder
from procedures.models import Manual
from tests import build
from tests.frozen.samples import BACKUP, MANUAL
from tests.portal.backups.looking import restore_file
from tests.procedures.imports.desk import Desk
from tests.small_shop import AWKWARD_NOTE


def test_the_frozen_backup_restores_into_a_shop_that_can_be_read_and_worked_in(transactional_db, uploads, monkeypatch):
    # So that the sample's key does not replace the one that the other tests use.
    monkeypatch.setenv("BAYBOOK_SECRET_KEY", "k" * 50)
    restore_file(BACKUP, overwrite=False)
    assert pending_migrations() == []
    assert sorted((order.concern, order.is_open) for order in WorkOrder.objects.all()) == [
        ("Fan is loud", True),
        ("Runs hot", False),
    ]
    run, note = Run.objects.get(), StepNote.objects.get()
    assert (read_log(run).walk.position, note.text) == (2, AWKWARD_NOTE)

    client = build.client_for(build.user("technician"))
    assert "Replaced the fan motor" in client.get(run.order.get_absolute_url()).text
    assert "Fan does not run" in client.get(run.get_absolute_url()).text
    assert "Fan shroud" in client.get("/search/", {"q": "shroud bolt"}).text
    assert client.get(f"/photos/{note.pk}/").getvalue() == zipfile.ZipFile(BACKUP).read(f"uploads/{note.photo.name}")
    assert build.order().pk == 3


def test_the_frozen_export_imports_as_the_manual_that_it_was(transactional_db, admin, uploads):
    Desk(admin, uploads).load(MANUAL.read_bytes(), MANUAL.name, vehicle="")
    manual, pack = Manual.objects.get(), zipfile.ZipFile(MANUAL)
    pages = [pack.read(name).decode() for name in sorted(pack.namelist()) if name.endswith(".md")]
    assert (manual.title, str(manual.vehicles.get()), len(pages)) == ("Cooling", build.VEHICLE, 2)
    assert list(manual.procedures.values_list("live__source", flat=True)) == pages
    assert manual.figures.get(name="shroud.png").read() == pack.read("figures/shroud.png")
