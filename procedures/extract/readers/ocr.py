"""Read a scanned page with Tesseract, where that is installed."""

import os
import resource
import shutil
import subprocess
import sys
from contextlib import suppress
from typing import NamedTuple

from procedures.extract.limits import MAX_PDF_PAGE_MEMORY
from procedures.extract.pages import UnreadableSource

# Tesseract's own confidence in a word, out of 100. Print that it reads upside down gets far less.
_SURE = 70
_LEAST_SURE_SHARE = 0.6
_LONG_WORD = 8


class TimedOut(Exception):
    """Tesseract passed its limit on time or memory."""


class Reading(NamedTuple):
    lines: list[str]
    # The share of its letters and digits that stand in words which Tesseract is sure of.
    sure_share: float

    @property
    def is_upright(self) -> bool:
        return self.sure_share >= _LEAST_SURE_SHARE / 2

    @property
    def is_legible(self) -> bool:
        return self.sure_share >= _LEAST_SURE_SHARE


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def read_scan(picture: bytes, page: int, seconds: float) -> Reading:
    # Its own threads make it slower on the few cores of a shop's server.
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    command, pipe = ["tesseract", "stdin", "stdout", "-c", "tessedit_create_tsv=1"], subprocess.PIPE
    try:
        child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment)
    except OSError as error:
        raise UnreadableSource(f"is a scan, and Tesseract could not be started: {error.strerror}.") from None
    with child:
        try:
            _limit_memory(child.pid)
            table, errors = child.communicate(picture, timeout=seconds)
        except subprocess.TimeoutExpired:
            raise TimedOut from None
        finally:
            child.kill()
    if child.returncode < 0:
        raise TimedOut
    if child.returncode:
        cause = " ".join(errors.decode(errors="replace").split())[:200]
        raise UnreadableSource(f"is a scan, and Tesseract failed on page {page}: {cause}")
    return _reading(table.decode(errors="replace"))


def _limit_memory(process_id: int) -> None:
    if sys.platform == "linux":
        # This fails if a lower limit is in force already.
        with suppress(OSError):
            resource.prlimit(process_id, resource.RLIMIT_CORE, (0, 0))
            resource.prlimit(process_id, resource.RLIMIT_DATA, (MAX_PDF_PAGE_MEMORY, MAX_PDF_PAGE_MEMORY))


def _reading(table: str) -> Reading:
    """The table has a row for each paragraph (level 3), line (4) and word (5)."""
    lines: list[str] = []
    letters = sure = 0
    for row in table.split("\n"):
        match row.split("\t"):
            case ["3" | "4", *_]:
                lines.append("")
            case ["5", *_, confidence, word] if lines:
                lines[-1] = f"{lines[-1]} {word}".strip()
                # A row of dots in a table comes out as one very long word.
                letters += (count := min(sum(map(str.isalnum, word)), _LONG_WORD))
                sure += count if float(confidence) >= _SURE else 0
    return Reading(lines, sure / max(letters, 1))
