"""Stored files for code that needs a path, whether they lie in a folder or in a bucket."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.core.files.storage import FileSystemStorage
from django.db.models.fields.files import FieldFile


@contextmanager
def local_path(file: FieldFile) -> Iterator[Path]:
    """The file itself, or a copy that lasts for the block."""
    if isinstance(file.storage, FileSystemStorage):
        yield Path(file.path)
        return
    with file.storage.open(file.name or "") as stored, NamedTemporaryFile() as copy:
        shutil.copyfileobj(stored, copy)
        copy.flush()
        yield Path(copy.name)
