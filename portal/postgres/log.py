"""Keep Postgres's log within bounds."""

import os
from contextlib import suppress
from pathlib import Path

LARGEST_LOG_BYTES = 5_000_000


def rotate_log(log: Path) -> None:
    """Postgres has the file open for appending, so it is emptied rather than renamed. Its end is kept beside it."""
    with suppress(OSError):
        if log.stat().st_size <= LARGEST_LOG_BYTES:
            return
        with log.open("r+b") as file:
            file.seek(-LARGEST_LOG_BYTES, os.SEEK_END)
            end = file.read(LARGEST_LOG_BYTES)
            # First, because the log may be what has filled the disk.
            file.truncate(0)
        log.with_name(f"{log.name}.1").write_bytes(end)
