"""The backup file: a zip of tables and uploads, with a manifest that holds a checksum of each."""

import errno
import fcntl
import hashlib
import json
import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pydantic import AwareDatetime, BaseModel

from procedures.refusals import Refused
from procedures.storage import sync

FORMAT = 1
MANIFEST = "baybook-backup.json"
SECRET_KEY = "secret-key"
TABLES, UPLOADS = "tables/", "uploads/"
UNFINISHED = ".unfinished"
CHUNK = 2**20
# A backup must not be what fills the disk under the database.
ROOM_TO_LEAVE = 64 * 2**20
_LARGEST_MANIFEST = 500_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: int = FORMAT
    made_at: AwareDatetime
    baybook: str
    postgres: int
    demo: bool
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    sequences: dict[str, int]
    key_digest: str
    missing_uploads: list[str] = []
    sha256: dict[str, str] = {}

    @property
    def uploads(self) -> dict[str, str]:
        """Each upload's name in storage, and its checksum."""
        return {name.removeprefix(UPLOADS): digest for name, digest in self.sha256.items() if name.startswith(UPLOADS)}

    @property
    def summary(self) -> str:
        rows = sum(table.rows for table in self.tables.values())
        return f"rows: {rows:,}, uploads: {len(self.uploads):,}, as of {self.made_at:%Y-%m-%d %H:%M} UTC"


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(CHUNK), b"")


def digest_of(chunks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()


@dataclass
class Draft:
    file: IO[bytes]
    # Until the draft is whole, this may be changed to another name in the same folder.
    path: Path


@contextmanager
def replacing(path: Path) -> Iterator[Draft]:
    """A file that only its owner can read, and that takes its name once it is whole and on the disk."""
    clear_unfinished(path.parent)
    descriptor, unfinished = tempfile.mkstemp(UNFINISHED, f".{path.name}.", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            # Some network disks have no locks. Nothing is cleared there.
            with suppress(OSError):
                fcntl.flock(file, fcntl.LOCK_EX)
            draft = Draft(file, path)
            yield draft
            file.flush()
            os.fsync(file)
            Path(unfinished).replace(draft.path)
    finally:
        Path(unfinished).unlink(missing_ok=True)
    sync(path.parent)


def clear_unfinished(folder: Path) -> None:
    """Deletes what a killed backup left. One that is still being written holds a lock on its file."""
    for path in folder.glob(f".*.*{UNFINISHED}"):
        with suppress(OSError), path.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            path.unlink()


class Writer:
    def __init__(self, zipped: zipfile.ZipFile, draft: Draft, room_to_leave: int) -> None:
        self._zipped, self._draft, self._room_to_leave = zipped, draft, room_to_leave
        self._sha256: dict[str, str] = {}

    def add(self, name: str, chunks: Iterable[bytes]) -> None:
        # Uploads are photos, PDFs and zips, which are compressed already.
        entry = zipfile.ZipInfo(name) if name.startswith(UPLOADS) else name
        digest = hashlib.sha256()
        with self._zipped.open(entry, "w", force_zip64=True) as file:
            for chunk in chunks:
                if shutil.disk_usage(self._draft.path.parent).free < max(ROOM_TO_LEAVE, self._room_to_leave):
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                digest.update(chunk)
                file.write(chunk)
        self._sha256[name] = digest.hexdigest()

    def finish(self, manifest: Manifest, path: Path) -> None:
        self._draft.path = path
        manifest.sha256 = self._sha256
        self._zipped.writestr(MANIFEST, manifest.model_dump_json(indent=1))


@contextmanager
def writing(path: Path, room_to_leave: int = 0) -> Iterator[Writer]:
    with replacing(path) as draft, zipfile.ZipFile(draft.file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as zipped:
        yield Writer(zipped, draft, room_to_leave)


def is_backup(path: Path) -> bool:
    if not path.is_file() or not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as zipped:
        return MANIFEST in zipped.namelist()


def holds_any(path: Path, uploads: set[str]) -> bool:
    with zipfile.ZipFile(path) as zipped:
        return not {UPLOADS + name for name in uploads}.isdisjoint(zipped.namelist())


class Backup:
    """A backup of which every byte has been checked."""

    def __init__(self, zipped: zipfile.ZipFile) -> None:
        self._zipped = zipped
        self.path = Path(str(zipped.filename)).resolve()
        self.manifest = _read_manifest(zipped)
        named = {*self.manifest.sha256, *(TABLES + table for table in self.manifest.tables)}
        if absent := named - (set(zipped.namelist()) & set(self.manifest.sha256)):
            raise ValueError(f"it lacks {min(absent)}")
        for name, digest in self.manifest.sha256.items():
            if {"", ".", ".."} & set(name.split("/")):
                raise ValueError(f"{name} is not a name that Baybook gives")
            if digest_of(self.chunks(name)) != digest:
                raise ValueError(f"{name} does not match its checksum")

    def open(self, name: str) -> IO[bytes]:
        return self._zipped.open(name)

    def chunks(self, name: str) -> Iterator[bytes]:
        with self.open(name) as file:
            yield from chunks_of(file)


@contextmanager
def reading(path: Path) -> Iterator[Backup]:
    if not path.is_file():
        raise Refused("no-backup", f"There is no file {path}.")
    try:
        zipped = zipfile.ZipFile(path)
    except PermissionError:
        raise Refused("no-backup", f"This user may not read {path}.") from None
    except _DAMAGE:
        raise Refused("not-a-backup", f"{path} is not a Baybook backup, or is cut short.") from None
    with zipped:
        try:
            backup = Backup(zipped)
        except _DAMAGE as error:
            raise Refused("damaged-backup", f"{path} is damaged: {str(error).partition(chr(10))[0]}.") from error
        yield backup


def _read_manifest(zipped: zipfile.ZipFile) -> Manifest:
    if MANIFEST not in zipped.namelist() or zipped.getinfo(MANIFEST).file_size > _LARGEST_MANIFEST:
        raise Refused("not-a-backup", f"{zipped.filename} is a zip, but not a Baybook backup.")
    written = json.loads(zipped.read(MANIFEST))
    # Before anything else is looked at: a later format may have other fields.
    if isinstance(written, dict) and isinstance(written.get("format"), int) and written["format"] > FORMAT:
        raise Refused("newer-backup", f"{zipped.filename} was made by a newer Baybook. Upgrade, then restore it.")
    return Manifest.model_validate(written)
