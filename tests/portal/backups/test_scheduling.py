import shutil
import zipfile
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from portal.backups import tables
from portal.backups.losses import dismiss, find_lost
from portal.backups.models import BackupAttempt
from portal.backups.policy import read_policy
from portal.backups.schedule import back_up_if_due
from portal.environment import CannotStart
from procedures.models import Figure


def look(after=timedelta(0)):
    BackupAttempt.objects.update(started_at=F("started_at") - after)
    return back_up_if_due(read_policy())


def leave(folder, *names):
    for name in names:
        (folder / name).touch()


def test_a_backup_is_taken_when_due_and_not_before(shop_run, backups):
    assert look().size == next(backups.iterdir()).stat().st_size
    assert look(after=timedelta(hours=23)) is None
    assert not look(after=timedelta(hours=1)).failure


@pytest.fixture
def own_folder(shop_run, monkeypatch, uploads):
    monkeypatch.delenv("BAYBOOK_BACKUP_FOLDER")
    monkeypatch.setenv("BAYBOOK_DATA", str(uploads.parent / "data"))
    (uploads.parent / "data").mkdir()
    return uploads.parent / "data" / "backups"


def test_with_no_settings_backups_go_into_the_data_folder_and_hold_no_earlier_one(own_folder):
    first, second = look().path, look(after=timedelta(days=1)).path
    assert {str(path) for path in own_folder.iterdir()} == {first, second}
    assert zipfile.ZipFile(first).namelist() == zipfile.ZipFile(second).namelist()


@pytest.mark.parametrize(
    ("gigabytes", "is_upload_lost", "days_left", "fails"),
    [(9, False, "123", False), (5.5, False, "23", False), (3.5, False, "3", True), (5.5, True, "123", True)],
)
def test_in_the_data_folder_old_backups_give_way_to_the_shops_work(
    own_folder, uploads, monkeypatch, gigabytes, is_upload_lost, days_left, fails
):
    own_folder.mkdir()
    leave(own_folder, *(f"baybook-scheduled-2020010{day}-000000.zip" for day in "123"))
    if is_upload_lost:
        (uploads / Figure.objects.get().file.name).unlink()

    def earlier():
        return "".join(sorted(path.name[25] for path in own_folder.glob("*-2020*")))

    # Each of them counts as a gigabyte.
    monkeypatch.setattr(
        shutil, "disk_usage", lambda _: SimpleNamespace(total=1e11, free=(gigabytes - len(earlier())) * 1e9)
    )
    assert ("The disk is full, or nearly" in look().failure, earlier()) == (fails, days_left)


def test_only_the_oldest_scheduled_backups_and_the_scraps_of_a_crash_are_deleted(shop_run, backups, monkeypatch):
    monkeypatch.setenv("BAYBOOK_BACKUP_KEEP", "2")
    kept = ["baybook-scheduled-20200102-000000.zip", "baybook-before-upgrade-20190101-000000.zip", "mine.zip"]
    leave(backups, *kept, "baybook-scheduled-20200101-000000.zip", f".{kept[0]}.a1b2.unfinished")
    newest = look().path
    assert {str(path) for path in backups.iterdir()} == {newest, *(str(backups / name) for name in kept)}


def test_no_backup_is_deleted_while_it_may_hold_the_only_copy_of_an_upload(shop_run, uploads, backups, monkeypatch):
    monkeypatch.setenv("BAYBOOK_BACKUP_KEEP", "1")
    leave(backups, "baybook-scheduled-20200101-000000.zip")
    (uploads / Figure.objects.get().file.name).unlink()
    assert (look().missing_uploads, len(list(backups.iterdir()))) == (1, 2)


def test_a_dismissed_upload_is_no_shortfall_unless_it_is_put_back_and_lost_again(shop_run, uploads, backups):
    figure, day = uploads / Figure.objects.get().file.name, timedelta(days=1)
    figure.unlink()
    dismiss(find_lost())
    assert look().missing_uploads == 0
    figure.write_bytes(b"Found")
    look(after=day)
    figure.unlink()
    assert look(after=day).missing_uploads == 1


def test_an_empty_installation_takes_no_backups(transactional_db, backups):
    assert (look(), list(backups.iterdir())) == (None, [])


def test_a_named_folder_that_is_missing_is_a_failure_and_is_tried_again_in_half_an_hour(shop_run, backups):
    backups.rmdir()
    assert f"There is no folder {backups}" in look().failure
    assert not backups.exists()
    backups.mkdir()
    assert look(after=timedelta(minutes=20)) is None
    assert not look(after=timedelta(minutes=10)).failure


def test_a_worker_leaves_the_backup_to_another_that_is_at_it(shop_run):
    with tables.new_link() as other:
        other.execute("SELECT pg_advisory_lock(hashtextextended('scheduled backup', 0))")
        assert look() is None
        other.execute("SELECT pg_advisory_unlock_all()")
    assert look()


@pytest.mark.parametrize(
    ("variables", "hours"),
    [({}, 24), ({"HOURS": "0"}, 0), ({"FOLDER": "/b"}, 24), ({"HOURS": " 6 "}, 6), ({"FOLDER": "/b", "HOURS": "0"}, 0)],
)
def test_backups_are_daily_unless_an_interval_is_named(monkeypatch, variables, hours):
    for name, value in variables.items():
        monkeypatch.setenv(f"BAYBOOK_BACKUP_{name}", value)
    assert read_policy().hours == hours


def test_the_demo_has_no_schedule_and_keeps_out_of_the_shops_folder(backups, monkeypatch):
    monkeypatch.setenv("BAYBOOK_DEMO", "1")
    assert (read_policy().hours, read_policy().folder.parent.name) == (0, "demo")


@pytest.mark.parametrize(("name", "value"), [("HOURS", "daily"), ("HOURS", "-1"), ("HOURS", "1.5"), ("KEEP", "0")])
def test_a_setting_that_cannot_be_read_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"BAYBOOK_BACKUP_{name}", value)
    with pytest.raises(CannotStart, match=f"BAYBOOK_BACKUP_{name} must be a whole number"):
        read_policy()


@pytest.mark.parametrize(
    ("attempts", "shown"),
    [
        ([], "No scheduled backup has finished yet"),
        ([(25, "")], "running on schedule"),
        ([(27, "")], "overdue"),
        ([(30, ""), (1, "The <disk> is full")], "The last scheduled backup failed"),
        ([(1, "The <disk> is full")], "The &lt;disk&gt; is full"),
        ([(2, "The disk is full"), (1, "")], "running on schedule"),
    ],
)
def test_admins_see_how_backups_stand(admin, backups, attempts, shown):
    for hours, failure in attempts:
        started = timezone.now() - timedelta(hours=hours)
        BackupAttempt.objects.create(kind="scheduled", started_at=started, failure=failure)
    assert shown in admin.get("/backups/").text


def test_the_page_says_when_the_folder_is_on_the_disk_of_the_data_or_is_gone(admin, backups, tmp_path, monkeypatch):
    monkeypatch.setenv("BAYBOOK_DATA", str(tmp_path))
    BackupAttempt.objects.create(kind="scheduled")
    assert "same disk as the data" in admin.get("/backups/").text
    backups.rmdir()
    page = admin.get("/backups/").text
    assert ("There is no folder" in page, "running on schedule" in page, "same disk" in page) == (True, False, False)
    # Another file system, wherever the tests run.
    monkeypatch.setenv("BAYBOOK_BACKUP_FOLDER", "/dev")
    assert "same disk" not in admin.get("/backups/").text


@pytest.mark.parametrize(
    ("hours", "fields", "shown"),
    [
        (1, {"failure": "No room"}, "backup failed"),
        (27, {}, "is overdue"),
        (1, {"missing_uploads": 2}, "lacks uploads"),
    ],
)
def test_the_board_warns_admins_and_costs_others_no_query(admin, manager, backups, hours, fields, shown):
    BackupAttempt.objects.create(kind="scheduled", started_at=timezone.now() - timedelta(hours=hours), **fields)
    assert shown in admin.get("/").text
    with CaptureQueriesContext(connection) as queries:
        assert "See the backups" not in manager.get("/").text
    assert not any("upkeep_" in str(query["sql"]) for query in queries)
    BackupAttempt.objects.create(kind="scheduled")
    assert "See the backups" not in admin.get("/").text


def test_admins_are_told_when_nothing_is_scheduled_and_others_are_kept_out(admin, manager, monkeypatch):
    assert "on another disk" in admin.get("/backups/").text
    monkeypatch.setenv("BAYBOOK_BACKUP_HOURS", "0")
    assert "No backups are scheduled" in admin.get("/backups/").text
    assert manager.get("/backups/").status_code == 403
