"""Backups at an interval. Every worker looks, and whichever gets the lock does it."""

import logging
import threading
import time
from contextlib import suppress
from datetime import timedelta
from typing import Literal

from django.db import connection
from django.utils import timezone

from portal.backups import tables
from portal.backups.archive import clear_unfinished
from portal.backups.backup import back_up_to_folder
from portal.backups.models import BackupAttempt
from portal.backups.policy import Policy
from procedures.locks import try_lock

LOOK_SECONDS = 60
AFTER_A_FAILURE = timedelta(minutes=30)
# A backup is recorded when it ends, so one that is in hand must not look overdue.
TIME_TO_FINISH = timedelta(hours=2)

logger = logging.getLogger(__name__)


def _last_scheduled() -> BackupAttempt | None:
    # A clock that was once wrong must not put backups off for years.
    return BackupAttempt.objects.filter(kind=BackupAttempt.Kind.SCHEDULED, started_at__lte=timezone.now()).first()


def back_up_if_due(policy: Policy) -> BackupAttempt | None:
    with try_lock("scheduled backup") as has_lock:
        if not has_lock:
            return None
        last = _last_scheduled()
        if last and timezone.now() - last.started_at < (AFTER_A_FAILURE if last.failure else policy.interval):
            return None
        # After a lost disk, backups of the empty new installation must not push out those that are needed.
        if not tables.holds_data(tables.own_link()):
            return None
        attempt = back_up_to_folder(policy, BackupAttempt.Kind.SCHEDULED)
        if attempt.failure:
            logger.error("The scheduled backup failed. %s", attempt.failure)
        elif attempt.missing_uploads:
            logger.error("%s is incomplete. %s", attempt.path, attempt.shortfall)
        attempt.save()
        return attempt


def back_up_forever(policy: Policy, in_hand: threading.Lock) -> None:
    """The process takes `in_hand` before it leaves of its own accord, and so never cuts a backup short."""
    with suppress(OSError):
        clear_unfinished(policy.folder)
    while True:
        try:
            with in_hand:
                back_up_if_due(policy)
        except Exception as error:
            logger.error("The scheduled backup will be tried again: %s", error)
        connection.close()
        time.sleep(LOOK_SECONDS)


def standing(policy: Policy) -> Literal["failed", "unscheduled", "waiting", "overdue", "incomplete", "good"]:
    last = _last_scheduled() if policy.hours else BackupAttempt.objects.first()
    if last and last.failure:
        return "failed"
    if not policy.hours:
        return "unscheduled"
    if last is None:
        return "waiting"
    if timezone.now() - last.started_at > policy.interval + TIME_TO_FINISH:
        return "overdue"
    return "incomplete" if last.missing_uploads else "good"
