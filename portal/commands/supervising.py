"""What `serve` keeps alive beside the web workers."""

import logging
import multiprocessing
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess

from portal import environment, postgres
from portal.commands import children

SECONDS_BETWEEN_TRIES = 2

logger = logging.getLogger(__name__)


@contextmanager
def supervising() -> Iterator[None]:
    stopping = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=[stopping])
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def _supervise(stopping: threading.Event) -> None:
    """Keep the import worker and the private database alive."""
    cluster = postgres.private_cluster()
    worker: BaseProcess | None = None
    while not stopping.wait(1 if worker else 0):
        if cluster and not cluster.postmaster():
            try:
                cluster.start()
            except (environment.CannotStart, OSError) as error:
                logger.error("%s", error)
                stopping.wait(SECONDS_BETWEEN_TRIES)
        if worker is None or not worker.is_alive():
            worker = multiprocessing.Process(target=children.import_worker)
            worker.start()
    if worker:
        # Its work is in a transaction, and is taken up again at the next start.
        worker.kill()
        worker.join()
