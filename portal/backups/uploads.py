"""Uploads into a backup and out of it. Only through Django's storage, so that a folder and a bucket work alike."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import FileField
from psycopg.sql import SQL, Identifier

from portal.backups import tables
from portal.backups.archive import UPLOADS, Backup, Writer, chunks_of, digest_of
from portal.commands.sharing import STORE_MARK
from procedures.storage import deferred_sync


def stored_names(folder: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    # The mark tells one store from another, so it must not travel.
    yield from (folder + name for name in sorted(files) if folder + name != STORE_MARK)
    for name in sorted(folders):
        yield from stored_names(f"{folder}{name}/")


def names_in_rows(link: tables.Link) -> set[str]:
    present = tables.list_tables(link)
    names = set()
    for model in apps.get_models():
        table = model._meta.db_table
        for field in model._meta.local_fields:
            if isinstance(field, FileField) and field.column in present.get(table, []):
                query = SQL("SELECT {0} FROM {1} WHERE {0} <> ''").format(Identifier(field.column), Identifier(table))
                names |= {name for (name,) in link.execute(query)}
    return names


def copy_into(writer: Writer) -> set[str]:
    """The names of the uploads that were copied. One that is deleted meanwhile is not among them."""
    copied = set()
    for name in stored_names():
        try:
            file = default_storage.open(name)
        except FileNotFoundError:
            continue
        with file:
            writer.add(UPLOADS + name, chunks_of(file))
        copied.add(name)
    return copied


def compare(backup: Backup) -> tuple[list[str], list[str]]:
    """The backup's uploads that storage lacks, and those that it holds with other bytes."""
    stored = set(stored_names())
    absent, different = [], []
    for name, digest in backup.manifest.uploads.items():
        if name not in stored:
            absent.append(name)
            continue
        with default_storage.open(name) as file:
            if digest_of(chunks_of(file)) != digest:
                different.append(name)
    return absent, different


@contextmanager
def put_in_place(backup: Backup, absent: list[str], different: list[str]) -> Iterator[None]:
    """Storage has no transactions, so if the block fails, each change is undone here."""
    with tempfile.TemporaryDirectory() as aside, ExitStack() as undo:
        with deferred_sync():
            for number, name in enumerate([*absent, *different]):
                if number < len(absent):
                    undo.callback(default_storage.delete, name)
                else:
                    kept = Path(aside, str(number))
                    with default_storage.open(name) as file, kept.open("wb") as copy:
                        shutil.copyfileobj(file, copy)
                    undo.callback(_put_back, name, kept)
                with backup.open(UPLOADS + name) as file:
                    _store(name, file)
        yield
        undo.pop_all()


def _put_back(name: str, kept: Path) -> None:
    with kept.open("rb") as file:
        _store(name, file)


def _store(name: str, file: IO[bytes]) -> None:
    default_storage.delete(name)
    if (given := default_storage.save(name, File(file))) != name:
        default_storage.delete(given)
        raise OSError(f"The storage would not keep {name} under that name")
