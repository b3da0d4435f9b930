"""An import's status and progress. The worker learns of a cancellation by finding the status changed."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.db import connections

from procedures.models import Import

Progress = Callable[[int, int], None]

SECONDS_BETWEEN_REPORTS = 0.3


class Cancelled(Exception):
    pass


def move_on(job: Import, status: Import.Status, **changes: Any) -> None:
    if not Import.objects.filter(pk=job.pk, status=job.status).update(
        status=status, attempts=0, done=0, total=0, **changes
    ):
        raise Cancelled


@contextmanager
def reporting(job: Import, also: Progress | None) -> Iterator[Progress]:
    """On a connection of its own, because nobody could see what the import's transaction wrote."""
    last_report = 0.0

    def report(done: int, total: int) -> None:
        nonlocal last_report
        if also:
            also(done, total)
        if time.monotonic() - last_report < SECONDS_BETWEEN_REPORTS:
            return
        last_report = time.monotonic()
        with connection.cursor() as cursor:
            statement = f"UPDATE {Import._meta.db_table} SET done = %s, total = %s WHERE id = %s RETURNING status"
            cursor.execute(statement, [done, total, job.pk])
            if cursor.fetchone() not in (None, (job.status,)):
                raise Cancelled

    with closing(connections.create_connection("default")) as connection:
        yield report
