import random
import shutil
import zipfile
from unittest import mock

import pytest
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader

from portal.accounts.models import LogEntry
from portal.backups import archive
from portal.backups.backup import back_up
from portal.backups.models import BackupAttempt
from portal.backups.restore import check_fit
from portal.bay.models import RunEvent
from portal.shop.models import WorkOrder
from procedures.models import Figure
from procedures.refusals import Refused
from tests import build
from tests.frozen.samples import BACKUP
from tests.portal.backups.looking import alter, files, restore_file, rows, schema


def test_overwriting_brings_back_rows_files_numbers_and_triggers_and_keeps_what_it_replaced(backup, uploads, backups):
    before = rows(), files(uploads), schema()
    later = build.order(customer="After the backup")
    (uploads / Figure.objects.get().file.name).write_bytes(b"scribbled over")
    shutil.rmtree(uploads / "photos")

    restore_file(backup)
    assert (rows(), files(uploads), schema()) == before
    assert build.order().pk == later.pk
    with pytest.raises(DatabaseError):
        RunEvent.objects.update(step="changed")
    (kept,) = backups.glob("baybook-before-restore-*.zip")
    assert b"After the backup" in zipfile.ZipFile(kept).read("tables/shop_customer")


def test_a_restore_is_logged_and_never_prunes_the_file_that_it_restores(backup, backups, monkeypatch):
    monkeypatch.setenv("BAYBOOK_BACKUP_KEEP", "1")
    wanted = backup.rename(backups / "baybook-before-restore-20200102-000000.zip")
    (backups / "baybook-before-restore-20200101-000000.zip").touch()
    backup.symlink_to(wanted)
    restore_file(backup)
    (replaced,) = set(backups.iterdir()) - {wanted}
    entry = LogEntry.objects.first()
    assert (wanted.exists(), entry.action, entry.subject) == (True, "Restored a backup", str(wanted))
    assert str(replaced) in entry.details


@pytest.mark.parametrize(("name", "kind"), [("a.zip", "manual"), ("baybook-scheduled-20200102.zip", "scheduled")])
def test_a_restored_shop_names_the_restored_file_as_its_last_good_backup(shop_run, tmp_path, monkeypatch, name, kind):
    monkeypatch.setenv("BAYBOOK_SKIP_BACKUP", "1")
    BackupAttempt.objects.create(kind="scheduled", path="older.zip")
    written = back_up(tmp_path / name)
    restore_file(written.path)
    last = build.client_for(build.user("admin", "ada")).get("/backups/").context["last_good"]
    assert (last.path, last.kind, last.started_at) == (str(written.path), kind, written.manifest.made_at)


def test_data_is_not_overwritten_unless_told(backup):
    build.order(customer="After the backup")
    with pytest.raises(Refused, match="--overwrite"):
        restore_file(backup, overwrite=False)
    assert WorkOrder.objects.count() == 3


def test_a_restore_that_fails_at_its_last_upload_changes_nothing(backup, uploads):
    build.order(customer="After the backup")
    figure = Figure.objects.get().file.name
    (uploads / figure).write_bytes(b"a newer picture")
    shutil.rmtree(uploads / "photos")
    before, real, failures = (rows(), files(uploads)), default_storage.save, [OSError("The store went away")]

    def save(name, content):
        if name == figure and failures:
            raise failures.pop()
        return real(name, content)

    with mock.patch.object(default_storage, "save", save), pytest.raises(Refused, match="Nothing was restored: The st"):
        restore_file(backup)
    assert (rows(), files(uploads)) == before


def test_rows_that_do_not_hold_together_change_nothing(backup):
    def lose_the_cars(entries, manifest):
        entries["tables/shop_car"], manifest["tables"]["shop_car"]["rows"] = b"", 0

    alter(backup, lose_the_cars, mend_checksums=True)
    before = rows()
    with pytest.raises(Refused, match=r"Nothing was restored: .* foreign key"):
        restore_file(backup)
    assert rows() == before


def test_nothing_is_overwritten_if_it_cannot_be_backed_up_first(backup, backups):
    backups.rmdir()
    build.order(customer="After the backup")
    with pytest.raises(Refused, match="BAYBOOK_SKIP_BACKUP=1"):
        restore_file(backup)
    assert WorkOrder.objects.count() == 3


def test_every_migration_can_run_inside_the_one_transaction_of_a_restore_or_an_upgrade():
    assert [name for name, migration in MigrationLoader(None).disk_migrations.items() if not migration.atomic] == []


def test_the_database_has_nothing_with_rows_of_its_own_but_plain_tables(db):
    kinds = "SELECT relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind IN ('m', 'p', 'f')"
    assert connection.connection.execute(kinds).fetchall() == []


def check(path):
    with archive.reading(path) as backup:
        check_fit(backup.manifest)
        return backup.manifest


@pytest.fixture
def sample(tmp_path):
    return shutil.copy(BACKUP, tmp_path / "sample.zip")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda entries, _: entries.update({"tables/shop_car": b""}), "tables/shop_car does not match its checksum"),
        (lambda entries, _: entries.pop("tables/shop_car"), "lacks tables/shop_car"),
        (lambda _, manifest: manifest["sha256"].pop("tables/shop_car"), "lacks tables/shop_car"),
        (lambda _, manifest: manifest.pop("tables"), "is damaged"),
        (lambda _, manifest: manifest.update(format=2, tables="elsewhere"), "newer Baybook"),
        (lambda _, manifest: manifest["migrations"].append(["shop", "9999_later"]), "newer Baybook.*shop.9999_later"),
        (lambda _, manifest: manifest.update(demo=True), "Restore it with --demo"),
    ],
)
def test_a_backup_that_is_altered_or_does_not_fit_is_refused_by_its_cause(sample, change, message):
    alter(sample, change)
    with pytest.raises(Refused, match=message):
        check(sample)


@pytest.mark.parametrize("name", ["uploads/../secret-key", "uploads//photo.jpg"])
def test_an_upload_that_would_land_outside_the_storage_is_refused(sample, name):
    alter(sample, lambda entries, _: entries.update({name: b"x"}), mend_checksums=True)
    with pytest.raises(Refused, match="not a name that Baybook gives"):
        check(sample)


def test_what_is_not_a_whole_backup_is_refused(sample, tmp_path):
    zipfile.ZipFile(tmp_path / "other.zip", "w").close()
    sample.write_bytes(sample.read_bytes()[:-200])
    for path, message in [(sample, "cut short"), (tmp_path / "other.zip", "not a Baybook"), (tmp_path, "no file")]:
        with pytest.raises(Refused, match=message):
            check(path)


def test_a_changed_byte_is_refused_or_is_one_that_does_not_matter(sample):
    whole, expected, chance, refused = sample.read_bytes(), check(sample), random.Random(1), 0
    for _ in range(300):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] ^= chance.randrange(1, 256)
        sample.write_bytes(damaged)
        try:
            with archive.reading(sample) as backup:
                assert backup.manifest == expected
        except Refused:
            refused += 1
    assert refused > 150
