"""Take a backup while the portal serves."""

import errno
import hashlib
import os
import shutil
import sys
import time
from contextlib import closing
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from portal.backups import archive, tables, uploads
from portal.backups.archive import Manifest
from portal.backups.losses import find_lost, still_dismissed
from portal.backups.models import BackupAttempt
from portal.backups.policy import Policy, read_policy
from portal.web.outages import outage_behind
from procedures.locks import wait_for_lock
from procedures.refusals import Refused

MOST_TRIES = 3
# Enough for the largest manual to be uploaded and read.
LARGEST_RESERVE = 3 * 10**9
SKIP_VARIABLE = "BAYBOOK_SKIP_BACKUP"


class Written(NamedTuple):
    path: Path
    manifest: Manifest
    # The lost uploads that nobody has dismissed.
    lacking: set[str]


class _UploadDeleted(Exception):
    """Between the snapshot of the tables and the copying of the uploads."""


def key_is_in_environment() -> bool:
    return bool(os.environ.get("BAYBOOK_SECRET_KEY", "").strip())


def key_digest() -> str:
    return hashlib.sha256(f"backup {settings.SECRET_KEY}".encode()).hexdigest()


def cause_of(error: Exception) -> str:
    if isinstance(error, OSError):
        return "The disk is full, or nearly" if error.errno == errno.ENOSPC else error.strerror or str(error)
    outage = outage_behind(error)
    return outage.heading if outage else str(error).strip().rstrip(".")


def dated_path(folder: Path, kind: str) -> Path:
    """A name that no file has yet."""
    while os.path.lexists(path := folder / f"baybook-{kind}-{timezone.now():%Y%m%d-%H%M%S}.zip"):
        time.sleep(0.1)
    return path


def back_up(path: Path, room_to_leave: int = 0) -> Written:
    """The file is written whole or not at all. It replaces an earlier backup, but nothing else."""
    if path.is_relative_to(Path(settings.MEDIA_ROOT).resolve()):
        raise Refused("backup-in-uploads", f"{path} is among the uploads, which a backup holds. Choose another folder.")
    try:
        if not path.parent.is_dir():
            advice = "Mount its disk, correct the name, or make the folder."
            raise Refused("backup-failed", f"No backup was written. There is no folder {path.parent}. {advice}")
        if path.exists() and not archive.is_backup(path):
            raise Refused("not-a-backup", f"{path} exists and is not a Baybook backup, so it was left alone.")
        for _ in range(MOST_TRIES):
            try:
                return _write(path, room_to_leave)
            except _UploadDeleted:
                continue
    except Refused:
        raise
    except Exception as error:
        # The disk, the database and the storage's own library each have their kinds of error.
        raise Refused("backup-failed", f"No backup was written to {path}: {cause_of(error)}.") from error
    raise Refused("backup-failed", f"No backup was written: uploads were deleted during each of {MOST_TRIES} tries.")


def _write(path: Path, room_to_leave: int) -> Written:
    with archive.writing(path, room_to_leave) as writer:
        # A file is stored before its row is committed, so by copying files last, every row has its file.
        manifest, needed = _copy_tables(writer)
        missing = needed - uploads.copy_into(writer)
        if missing and missing - uploads.names_in_rows(tables.own_link()):
            raise _UploadDeleted
        # Lost before now. That is no reason to keep nothing else.
        manifest.missing_uploads = sorted(missing)
        if not key_is_in_environment():
            writer.add(archive.SECRET_KEY, [settings.SECRET_KEY.encode()])
        lacking = missing - still_dismissed(missing)
        written = Written(_sparing(path, lacking), manifest, lacking)
        writer.finish(manifest, written.path)
    return written


def _sparing(wanted: Path, lost: set[str]) -> Path:
    """`wanted`, or a name beside it if the file there may hold the only copy of an upload."""
    path, numbers = wanted, count(1)
    while path.exists() and (not archive.is_backup(path) or archive.holds_any(path, lost)):
        path = wanted.with_stem(f"{wanted.stem}-incomplete-{next(numbers)}")
    return path


def _copy_tables(writer: archive.Writer) -> tuple[Manifest, set[str]]:
    with tables.new_link() as link:
        with wait_for_lock("migrate"):
            columns = tables.begin_snapshot(link)
        made_at, copied = timezone.now(), {}
        for table, names in columns.items():
            cursor = link.cursor()
            with closing(tables.copy_out(cursor, table, names)) as rows:
                writer.add(archive.TABLES + table, rows)
            copied[table] = archive.Table(columns=names, rows=cursor.rowcount)
        applied = "SELECT app, name FROM django_migrations ORDER BY id"
        manifest = Manifest(
            made_at=made_at,
            baybook=version("baybook"),
            postgres=link.info.server_version // 10_000,
            demo=settings.DEMO,
            migrations=link.execute(applied).fetchall() if "django_migrations" in columns else [],
            tables=copied,
            sequences={name: last for name, last in tables.list_sequences(link).items() if last is not None},
            key_digest=key_digest(),
        )
        return manifest, uploads.names_in_rows(link)


def attempt_backup(path: Path, kind: str, room_to_leave: int = 0) -> BackupAttempt:
    """How it went, not yet saved: before an upgrade, its table may not be there."""
    attempt = BackupAttempt(kind=kind, path=str(path))
    try:
        written = back_up(path, room_to_leave)
        attempt.path, attempt.size = str(written.path), written.path.stat().st_size
        attempt.missing_uploads = len(written.lacking)
    except Refused as refusal:
        attempt.failure = str(refusal)
    return attempt


def back_up_to_folder(policy: Policy, kind: str, spare: Path | None = None) -> BackupAttempt:
    """The oldest of its kind go, but only once the new one is whole. The caller's lock keeps others of the kind out."""
    path, of_the_kind = dated_path(policy.folder, kind), f"baybook-{kind}-????????-??????.zip"
    room_to_leave = 0
    try:
        # A named folder may be on a disk that is not mounted. Made anew, it would lie on the wrong one.
        if not policy.is_folder_named:
            policy.folder.mkdir(mode=0o700, exist_ok=True)
        if not policy.is_folder_named and kind == BackupAttempt.Kind.SCHEDULED:
            room_to_leave = _make_room(policy.folder, sorted(policy.folder.glob(of_the_kind)))
    except OSError as error:
        failure = f"Backups cannot be kept in {policy.folder}: {cause_of(error)}."
        return BackupAttempt(kind=kind, path=str(path), failure=failure)
    attempt = attempt_backup(path, kind, room_to_leave)
    # Older backups may hold the only copy of an upload that is missing now.
    if not attempt.failure and not attempt.missing_uploads:
        for old in sorted(set(policy.folder.glob(of_the_kind)) - {path}, reverse=True)[policy.keep - 1 :]:
            if old.resolve() != spare:
                old.unlink()
    return attempt


def _make_room(folder: Path, earlier: list[Path]) -> int:
    """Backups that nobody asked for must not crowd out the shop's work. Returns how many bytes must stay free.

    The oldest give way, but never the newest, nor any while an upload is lost.
    """
    archive.clear_unfinished(folder)
    reserve = min(LARGEST_RESERVE, shutil.disk_usage(folder).total // 10)
    needed = reserve + (earlier[-1].stat().st_size if earlier else 0)

    def lacks_room() -> bool:
        return shutil.disk_usage(folder).free < needed

    if lacks_room() and (lost := find_lost()) == still_dismissed(lost):
        for old in earlier[:-1]:
            if lacks_room():
                old.unlink()
    if lacks_room():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    return reserve


def back_up_first(kind: str, refusal: str, spare: Path | None = None) -> BackupAttempt | None:
    """Before a change to all the data, which must not go ahead without. None if told to do without."""
    if os.environ.get(SKIP_VARIABLE) == "1":
        return None
    print("Backing up first...", file=sys.stderr)
    attempt = back_up_to_folder(read_policy(), kind, spare)
    if attempt.failure:
        way_on = f"Mend that, or set BAYBOOK_BACKUP_FOLDER to another folder. {SKIP_VARIABLE}=1 goes on with no backup."
        raise Refused("backup-failed", f"{refusal} {attempt.failure}\n{way_on}")
    print(f"The data as it was is in {attempt.path}", file=sys.stderr)
    if attempt.missing_uploads:
        print(attempt.shortfall, file=sys.stderr)
    return attempt
