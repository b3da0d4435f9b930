"""The real commands, between the tests' database and other installations."""

import os
import sys
from pathlib import Path
from unittest import mock

import pytest
from django.conf import settings
from django.core.management import call_command

from portal.accounts.models import LogEntry
from portal.backups.models import BackupAttempt
from procedures.models import Figure
from tests.portal.backups.looking import files, rows
from tests.serving import BAYBOOK, MANAGE, cluster_of, connect, run, serving, url_of_test_database, wait_until


@pytest.fixture
def source(shop_run, tmp_path, uploads):
    """The variables and data folder of an installation with DATABASE_URL, and with no pg_dump to be found."""
    (tmp_path / "secret-key").write_text(settings.SECRET_KEY)
    return {"DATABASE_URL": url_of_test_database(), "PATH": str(Path(sys.executable).parent)}


def test_a_backup_restored_into_an_empty_install_has_the_same_rows_photo_bytes_and_key(source, tmp_path, uploads):
    done = run(tmp_path, BAYBOOK, "backup", tmp_path / "shop.zip", **source)
    assert done.stdout.startswith("Backed up to"), done.stderr
    assert BackupAttempt.objects.get().kind == "manual"

    # Set this to a later major version's programs to try the move to it.
    programs = os.environ.get("NEWER_POSTGRES") or os.environ["BAYBOOK_POSTGRES"]
    empty = tmp_path / "empty"
    done = run(empty, BAYBOOK, "restore", "shop.zip", BAYBOOK_POSTGRES=programs)
    assert done.stdout.startswith("Restored shop.zip"), done.stderr
    with mock.patch.dict(os.environ, BAYBOOK_POSTGRES=programs), cluster_of(empty).in_use(), connect(empty) as link:
        link.execute("SET TimeZone = UTC")
        assert rows(link.cursor()) == rows()
    assert files(empty / "uploads") == files(uploads) != {}
    assert (empty / "secret-key").read_text() == settings.SECRET_KEY


def test_a_running_portal_backs_up_by_schedule_and_by_command_and_refuses_a_restore(source, tmp_path, backups):
    with serving(tmp_path, **source):
        scheduled = wait_until(BackupAttempt.objects.first)
        assert run(tmp_path, BAYBOOK, "backup", backups, **source).returncode == 0
        refused = run(tmp_path, BAYBOOK, "restore", scheduled.path, "--overwrite", **source)
    assert (refused.returncode, "Baybook is running" in refused.stderr) == (1, True)
    assert sorted(path.name.split("-")[1] for path in backups.iterdir()) == ["manual", "scheduled"]


def test_checking_a_backup_makes_no_data_folder(backup, tmp_path):
    assert "is whole" in run(tmp_path / "none", BAYBOOK, "restore", "--check", backup).stdout
    assert not (tmp_path / "none").exists()


def test_an_installation_without_data_is_not_backed_up_as_if_all_were_well(transactional_db, tmp_path):
    done = run(tmp_path, BAYBOOK, "backup", tmp_path / "shop.zip", DATABASE_URL=url_of_test_database())
    assert (done.returncode, "no data here" in done.stderr, (tmp_path / "shop.zip").exists()) == (1, True, False)


def test_a_backup_that_lacks_an_upload_fails_the_command_and_says_where_it_went(source, backup, tmp_path, uploads):
    (uploads / Figure.objects.get().file.name).unlink()
    done = run(tmp_path, BAYBOOK, "backup", backup, **source)
    assert (done.returncode, LogEntry.objects.first().action) == (1, "Backed up in part")
    assert all(said in done.stderr for said in ("shop-incomplete-1.zip", "lacks 1 upload ", "left alone")), done.stderr


def test_once_a_lost_upload_is_dismissed_backups_succeed_again(source, backup, tmp_path, uploads):
    name = Figure.objects.get().file.name
    (uploads / name).unlink()
    assert run(tmp_path, BAYBOOK, "lost-uploads", **source).stdout.startswith(f"{name}\nAn earlier backup")
    assert run(tmp_path, BAYBOOK, "lost-uploads", "--dismiss", **source).stdout.startswith(f"{name}\nDismissed")
    assert LogEntry.objects.first().details == name
    assert run(tmp_path, BAYBOOK, "backup", backup, **source).stdout.startswith(f"Backed up to {backup} ")


def test_a_missing_folder_is_not_taken_for_a_file_and_is_logged_as_a_failure(source, tmp_path):
    done = run(tmp_path, BAYBOOK, "backup", f"{tmp_path}/new/", **source)
    assert (done.returncode, "There is no folder" in done.stderr, (tmp_path / "new").exists()) == (1, True, False)
    assert LogEntry.objects.first().action == "Backup failed"


def test_migrating_by_hand_backs_up_first_too(source, tmp_path, backups):
    call_command("migrate", "upkeep", "zero", verbosity=0)
    done = run(tmp_path, *MANAGE, "migrate", **source)
    call_command("migrate", verbosity=0)
    assert "Applying upkeep" in done.stdout, done.stderr
    assert len(list(backups.glob("baybook-before-upgrade-*.zip"))) == 1
