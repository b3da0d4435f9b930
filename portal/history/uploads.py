"""A file between its upload and its import, kept where every server can reach it."""

import secrets
from contextlib import suppress
from datetime import timedelta

from django.core.files import File
from django.core.files.storage import default_storage

from portal.shop import clock

FOLDER = "history-uploads"
KEPT_FOR = timedelta(hours=6)


def keep_upload(file: "File[bytes]") -> str:
    """Its token, which starts with the time so that no store need be asked for a file's age."""
    token = f"{clock.now().timestamp():.0f}-{secrets.token_hex(16)}"
    default_storage.save(f"{FOLDER}/{token}", file)
    return token


def is_stale(token: str) -> bool:
    made = token.partition("-")[0]
    return made.isdecimal() and int(made) < (clock.now() - KEPT_FOR).timestamp()


def read_upload(token: str) -> bytes | None:
    with suppress(FileNotFoundError), default_storage.open(f"{FOLDER}/{token}") as file:
        return bytes(file.read())
    return None


def discard_upload(token: str) -> None:
    default_storage.delete(f"{FOLDER}/{token}")


def discard_stale_uploads() -> None:
    with suppress(FileNotFoundError):
        for token in filter(is_stale, default_storage.listdir(FOLDER)[1]):
            discard_upload(token)
