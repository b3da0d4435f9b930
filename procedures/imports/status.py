"""An import's status and progress. The worker learns of a cancellation by finding the status changed."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from procedures.models import Import
from procedures.refusals import Refused

Progress = Callable[[int, int], None]

SECONDS_BETWEEN_REPORTS = 0.3


class Cancelled(Exception):
    pass


def _unchanged(job: Import) -> QuerySet[Import]:
    return Import.objects.filter(pk=job.pk, status=job.status)


def move_on(job: Import, status: Import.Status, **changes: Any) -> None:
    if not _unchanged(job).update(status=status, attempts=0, done=0, total=0, **changes):
        raise Cancelled


@contextmanager
def batch_of(job: Import) -> Iterator[None]:
    """One transaction of the worker's. A cancellation waits for it, and so finds all that there is to remove."""
    with transaction.atomic():
        if not _unchanged(job).select_for_update(no_key=True).values_list("pk"):
            raise Cancelled
        yield


@contextmanager
def in_review(job: Import) -> Iterator[None]:
    """One transaction of an admin's, who decides something about an import before it is published."""
    with transaction.atomic():
        job.refresh_from_db(from_queryset=Import.objects.select_for_update(no_key=True))
        if job.status != Import.Status.READY or job.is_working:
            raise Refused("not-ready", f"{job.name} is not waiting for review: it is {job.activity.lower()}.")
        yield


def reporter(job: Import, also: Progress | None) -> Progress:
    last_report = 0.0

    def report(done: int, total: int) -> None:
        nonlocal last_report
        if also:
            also(done, total)
        if time.monotonic() - last_report >= SECONDS_BETWEEN_REPORTS:
            last_report = time.monotonic()
            if not _unchanged(job).update(done=done, total=total):
                raise Cancelled

    return report
