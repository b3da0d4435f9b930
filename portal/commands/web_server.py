"""The web workers, under granian."""

import os
import threading
import time
from typing import Any

from django.conf import settings
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels
from granian.server import MPServer

from portal import environment
from portal.commands.stopping import Stop

# Enough for several hundred technicians, and each takes about 100 MB.
MOST_WORKERS_UNASKED = 2
MOST_WORKERS = 64


def worker_count() -> int:
    asked = os.environ.get("BAYBOOK_WORKERS", "").strip()
    if not asked:
        return min(os.cpu_count() or 1, MOST_WORKERS_UNASKED)
    if not asked.isdecimal() or not 1 <= int(asked) <= MOST_WORKERS:
        raise environment.CannotStart(f'BAYBOOK_WORKERS must be a number from 1 to {MOST_WORKERS}, not "{asked}".')
    return int(asked)


class WebServer(MPServer):
    """Granian's own signal handlers set an Event, and so hang if the thread that they interrupt holds its lock."""

    def __init__(self, address: str, port: int, workers: int, stop: Stop) -> None:
        self._stop = stop
        super().__init__(
            "portal.commands.children:web_application",
            factory=True,
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            http=HTTPModes.http1,
            websockets=False,
            workers=workers,
            blocking_threads=settings.THREADS_A_WORKER,
            respawn_failed_workers=True,
            workers_kill_timeout=3,
            log_level=LogLevels.error,
        )

    def signal_handler_interrupt(self, *args: Any, **kwargs: Any) -> None:
        self._stop.handle(*args)

    signal_handler_reload = signal_handler_interrupt

    def serve_until_stopped(self) -> None:
        threading.Thread(target=self._pass_on_the_stop, daemon=True).start()
        try:
            self.serve()
        except SystemExit:
            # A signal to the whole group ends the workers too, which granian takes for a failure.
            if not self._stop.is_asked:
                raise

    def _pass_on_the_stop(self) -> None:
        self._stop.wait()
        # Again and again, because granian forgets one that comes while it replaces a worker.
        while True:
            super().signal_handler_interrupt()  # type: ignore[no-untyped-call]
            time.sleep(0.1)
