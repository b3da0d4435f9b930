"""Uploads in a folder. A file is on the disk, with its name, before any row or reply says that it is saved."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage

from procedures.chunks import in_chunks

# Syncs that wait together share one write of the file system's journal.
_SYNCS_AT_ONCE = 16

_unsynced: ContextVar[set[Path] | None] = ContextVar("unsynced", default=None)


class SyncedStorage(FileSystemStorage):
    def _save(self, name: str, content: "File[bytes]") -> str:
        saved: str = super()._save(name, content)  # type: ignore[misc]
        path = Path(self.path(saved))
        # Any folder on the way may be new, the uploads folder itself included.
        paths = [path, *path.parents[: len(Path(saved).parts) + 1]]
        if (later := _unsynced.get()) is not None:
            later.update(paths)
        else:
            for one in paths:
                sync(one)
        return saved


@contextmanager
def deferred_sync() -> Iterator[None]:
    """For thousands of files. They are synced when the block ends, which must be before their rows are committed."""
    paths: set[Path] = set()
    token = _unsynced.set(paths)
    try:
        yield
    finally:
        _unsynced.reset(token)
    with ThreadPoolExecutor(_SYNCS_AT_ONCE) as threads:
        for chunk in in_chunks(paths):
            list(threads.map(sync, chunk))


def sync(path: Path) -> None:
    # A file that has been deleted again has nothing to lose.
    with suppress(FileNotFoundError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
