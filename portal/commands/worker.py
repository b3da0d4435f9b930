import logging
import threading
import time
from argparse import Namespace
from contextlib import suppress

import psutil
from django.db import Error, connections

from portal.commands import site
from portal.commands.stopping import Stop
from portal.upkeep.policy import read_policy

IDLE_SECONDS = 0.4
SWEEP_SECONDS = 3600
SWOLLEN_BYTES = 200_000_000

logger = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    Stop()
    site.require_data()
    with site.opened():
        print("Waiting for manuals to import. Ctrl-C stops.", flush=True)
        work_forever()


def _start_backups() -> None:
    """In a thread, so that a backup and a long import do not wait for one another."""
    if (policy := read_policy()).hours:
        from portal.upkeep.scheduling import back_up_forever

        threading.Thread(target=back_up_forever, args=[policy], daemon=True).start()


def work_forever(*, until_swollen: bool = False) -> None:
    """Python does not give back what a large import took, so a worker that will be started again leaves instead."""
    from portal.reports.deriving import catch_up
    from portal.shop.history.uploads import discard_stale_uploads
    from procedures.importing.worker import work_on_next

    _start_backups()
    sweep_at = time.monotonic() + SWEEP_SECONDS
    while True:
        if time.monotonic() > sweep_at:
            sweep_at = time.monotonic() + SWEEP_SECONDS
            # A store that is out of reach is swept next time.
            with suppress(OSError):
                discard_stale_uploads()
        try:
            # In turns, so that counting a large history does not hold up a manual.
            catch_up(batches=5)
            if work_on_next():
                continue
        except Error as error:
            logger.warning("The import worker is waiting for the database: %s", error)
            connections.close_all()
        if until_swollen and psutil.Process().memory_info().rss > SWOLLEN_BYTES:
            return
        time.sleep(IDLE_SECONDS)
