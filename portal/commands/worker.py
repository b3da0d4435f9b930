import logging
import time
from argparse import Namespace

from django.db import Error, connections

from portal.commands import site

IDLE_SECONDS = 0.4

logger = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    with site.opened():
        print("Waiting for manuals to import. Ctrl-C stops.", flush=True)
        work_forever()


def work_forever() -> None:
    from procedures.importing.worker import work_on_next

    while True:
        try:
            if work_on_next():
                continue
        except Error as error:
            logger.warning("The import worker is waiting for the database: %s", error)
            connections.close_all()
        time.sleep(IDLE_SECONDS)
