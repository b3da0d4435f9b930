"""Named Postgres locks, for races that have no row to lock."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection


def _ask(function: str, name: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [name])
        return cursor.fetchone()[0] is True


def lock_until_commit(name: str) -> None:
    _ask("pg_advisory_xact_lock", name)


@contextmanager
def try_lock(name: str) -> Iterator[bool]:
    """Whether the lock was free. Postgres drops it if this process dies."""
    has_lock = _ask("pg_try_advisory_lock", name)
    try:
        yield has_lock
    finally:
        if has_lock:
            with suppress(Error):
                _ask("pg_advisory_unlock", name)


@contextmanager
def wait_for_lock(name: str) -> Iterator[None]:
    while True:
        with try_lock(name) as has_lock:
            if has_lock:
                yield
                return
        time.sleep(0.1)
