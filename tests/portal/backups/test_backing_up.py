import errno
import zipfile
from unittest import mock

import pytest
from django.db import connection

from portal.backups import archive, tables, uploads
from portal.backups.backup import back_up
from portal.bay.models import StepNote
from procedures.models import Figure
from procedures.refusals import Refused
from tests import build
from tests.portal.backups.looking import rows


def manifest_of(path):
    with archive.reading(path) as backup:
        return backup.manifest


def once_before(owner, name, event):
    """Lets `event` happen in the middle of a backup."""
    real, events = getattr(owner, name), [event]

    def interrupted(*arguments):
        if events:
            events.pop()()
        return real(*arguments)

    return mock.patch.object(owner, name, interrupted)


def test_a_backup_holds_every_table_and_upload_and_only_its_owner_can_read_it(backup):
    manifest = manifest_of(backup)
    assert set(manifest.tables) == set(connection.introspection.table_names())
    assert all(manifest.tables[table].rows == len(found) for table, found in rows().items())
    assert {name.partition("/")[0] for name in manifest.uploads} == {"figures", "photos"}
    assert backup.stat().st_mode & 0o777 == 0o600


def test_work_done_during_a_backup_is_not_held_up_and_is_wholly_outside_it(shop_run, tmp_path):
    with once_before(tables, "copy_out", lambda: build.order(customer="Late")):
        copied = back_up(tmp_path / "shop.zip").manifest.tables
    assert [copied[table].rows for table in ("shop_customer", "shop_car", "shop_workorder")] == [2, 2, 2]
    assert len(rows()["shop_workorder"]) == 3


def test_an_upload_that_is_deleted_with_its_row_during_a_backup_makes_it_begin_again(shop_run, tmp_path):
    def delete():
        Figure.objects.get().file.delete(save=False)
        Figure.objects.all().delete()

    with once_before(uploads, "copy_into", delete):
        manifest = back_up(tmp_path / "shop.zip").manifest
    assert (manifest.tables["procedures_figure"].rows, manifest.missing_uploads) == (0, [])


def test_an_upload_that_was_lost_earlier_is_named_and_the_rest_is_kept(shop_run, uploads, tmp_path):
    name = Figure.objects.get().file.name
    (uploads / name).unlink()
    back_up(tmp_path / "shop.zip")
    assert manifest_of(tmp_path / "shop.zip").missing_uploads == [name]


def test_a_backup_never_replaces_one_that_holds_an_upload_that_it_lacks(backup, uploads):
    complete, figure, photo = backup.read_bytes(), Figure.objects.get().file.name, StepNote.objects.get().photo.name
    picture = (uploads / figure).read_bytes()
    (uploads / figure).unlink()
    assert [back_up(backup).path.name for _ in range(2)] == ["shop-incomplete-1.zip"] * 2
    (uploads / figure).write_bytes(picture)
    (uploads / photo).unlink()
    assert back_up(backup).path.name == "shop-incomplete-2.zip"
    assert photo in manifest_of(backup.with_name("shop-incomplete-1.zip")).uploads
    assert backup.read_bytes() == complete


def test_a_backup_that_fails_leaves_the_earlier_one_of_its_name_and_nothing_else(backup):
    before, beside = backup.read_bytes(), set(backup.parent.iterdir())
    failing = mock.patch.object(uploads, "copy_into", side_effect=OSError(errno.EIO, "Input/output error"))
    with failing, pytest.raises(Refused, match=r"No backup was written .* Input/output error"):
        back_up(backup)
    assert (backup.read_bytes(), set(backup.parent.iterdir())) == (before, beside)


def test_a_backup_replaces_only_a_backup_and_never_goes_among_the_uploads(backup, uploads, tmp_path):
    assert back_up(backup).manifest.made_at == manifest_of(backup).made_at
    (tmp_path / "notes.txt").write_text("Mine")
    zipfile.ZipFile(tmp_path / "other.zip", "w").close()
    for path, message in [
        (tmp_path / "notes.txt", "left alone"),
        (tmp_path / "other.zip", "left alone"),
        (uploads / "shop.zip", "among the uploads"),
        (tmp_path / "absent/shop.zip", "There is no folder"),
    ]:
        with pytest.raises(Refused, match=message):
            back_up(path)
    assert (tmp_path / "notes.txt").read_text() == "Mine"


def test_a_key_that_is_kept_in_the_environment_is_not_written_into_the_backup(backup, monkeypatch):
    assert archive.SECRET_KEY in manifest_of(backup).sha256
    monkeypatch.setenv("BAYBOOK_SECRET_KEY", "k" * 50)
    assert archive.SECRET_KEY not in back_up(backup).manifest.sha256


def test_a_backup_clears_what_a_killed_one_left_but_not_one_that_is_being_written(shop_run, backups):
    (backups / ".monday.zip.k2x8abcd.unfinished").write_bytes(b"Half")
    with archive.replacing(backups / "slow.zip"):
        (backups / ".baybook-before-upgrade-20200101-000000.zip.a1b2c3d4.unfinished").write_bytes(b"Half")
        back_up(backups / "tuesday.zip")
    assert sorted(path.name for path in backups.iterdir()) == ["slow.zip", "tuesday.zip"]
