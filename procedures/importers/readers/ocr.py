"""Read a scanned page with Tesseract, where that is installed."""

import os
import shutil
import subprocess

from procedures.importers.pages import Refusal

SECONDS_A_PAGE = 120


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def read_scan(picture: bytes, page: int) -> str:
    # Its own threads make it slower on the few cores of a shop's server.
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    command = ["tesseract", "stdin", "stdout"]
    try:
        done = subprocess.run(command, input=picture, capture_output=True, timeout=SECONDS_A_PAGE, env=environment)
    except subprocess.TimeoutExpired:
        return ""
    except OSError as error:
        raise Refusal(f"is a scan, and Tesseract could not be started: {error.strerror}.") from None
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())[:200]
        raise Refusal(f"is a scan, and Tesseract failed on page {page}: {cause}")
    return done.stdout.decode(errors="replace")
