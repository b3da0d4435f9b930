"""Work through waiting imports. A lock that dies with its process marks the one in hand, so a restart resumes it."""

import logging
from contextlib import suppress
from itertools import chain

from django.db import InterfaceError, OperationalError
from django.db.models import F

from procedures.extract.results import UnreadableFile
from procedures.imports.match import match_import
from procedures.imports.publish import publish_import
from procedures.imports.read import read_import
from procedures.imports.recount import recount_next
from procedures.imports.status import Cancelled, Progress, batch_of, move_on, reporter
from procedures.imports.upload import back_to_review, remove_files, storage_failure, throw_away
from procedures.locks import try_lock
from procedures.models import Import
from procedures.refusals import Refused

MOST_ATTEMPTS = 3

logger = logging.getLogger(__name__)


def work_on_next() -> bool:
    """False when there was nothing to do."""
    waiting = Import.objects.filter(status__in=[Import.Status.READING, Import.Status.PUBLISHING]).order_by("pk")
    unmatched = Import.objects.filter(status=Import.Status.READY, is_matched=False).order_by("pk")
    return any(work_on(job) for job in chain(waiting, unmatched)) or recount_next()


def work_on(job: Import, watch: Progress | None = None) -> bool:
    """Take one import to its next resting status. False when another process has it."""
    with try_lock(f"import {job.pk}") as has_lock:
        job.refresh_from_db()
        while has_lock and job.is_working:
            _attempt(job, watch)
            job.refresh_from_db()
    return has_lock


def _attempt(job: Import, watch: Progress | None) -> None:
    if job.attempts >= MOST_ATTEMPTS:
        _fail(job, f"The work on {job.name} was cut short {MOST_ATTEMPTS} times. The server may lack memory or disk.")
        return
    Import.objects.filter(pk=job.pk).update(attempts=F("attempts") + 1)
    try:
        if job.status == Import.Status.READING:
            read_import(job, reporter(job, watch))
        elif job.status == Import.Status.PUBLISHING:
            publish_import(job, reporter(job, watch))
        else:
            match_import(job)
            move_on(job, Import.Status.READY, is_matched=True)
    except Cancelled:
        # It may have stored pictures since the cancellation removed its files.
        if Import.objects.filter(pk=job.pk, status=Import.Status.CANCELLED).exists():
            remove_files(job)
    except (UnreadableFile, Refused) as error:
        _fail(job, str(error))
    except (OperationalError, InterfaceError):
        # The database went away. The import stays queued for when it is back.
        raise
    except OSError as error:
        _fail(job, storage_failure(job, error))
    except Exception:
        logger.exception("Import %s failed", job.pk)
        _fail(job, f"Baybook met a fault of its own in {job.name}. The server's log has the details.")


def _fail(job: Import, message: str) -> None:
    """A status that someone has changed meanwhile, as by cancelling, stands."""
    with suppress(Cancelled), batch_of(job):
        if job.status == Import.Status.READING:
            throw_away(job, Import.Status.FAILED, message)
        else:
            back_to_review(job, message)
