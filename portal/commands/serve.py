import multiprocessing
import os
import signal
import sys
from argparse import Namespace

from django.conf import settings
from django.core.management import call_command
from django.urls import reverse
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from portal import environment
from portal.commands import addresses, site
from portal.commands.supervising import supervising

MOST_WORKERS_UNASKED = 4
MOST_WORKERS = 64


def worker_count() -> int:
    asked = os.environ.get("BAYBOOK_WORKERS", "").strip()
    if not asked:
        return min(os.cpu_count() or 1, MOST_WORKERS_UNASKED)
    if not asked.isdecimal() or not 1 <= int(asked) <= MOST_WORKERS:
        raise environment.CannotStart(f'BAYBOOK_WORKERS must be a number from 1 to {MOST_WORKERS}, not "{asked}".')
    return int(asked)


def run(arguments: Namespace) -> None:
    workers = worker_count()
    address = addresses.claim_address(arguments.host, arguments.port)
    os.environ.pop("BAYBOOK_DEBUG", None)
    os.environ["BAYBOOK_STATIC_ROOT"] = str(environment.data_folder() / "static")
    # Until the server takes the signal over, stop in good order. A fork would inherit our locks and connections.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    multiprocessing.set_start_method("spawn")
    with site.opened():
        call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=["ext", "htm*-4*"])
        _greet(address, arguments.port)
        site.release_connections()
        with supervising():
            _serve(address, arguments.port, workers)


def _serve(address: str, port: int, workers: int) -> None:
    Granian(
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
    ).serve()


def _greet(address: str, port: int) -> None:
    from portal.shop.first_start import setup_token

    url = addresses.own_url(address, port)
    lines = [
        f"Baybook{' (demo)' if settings.DEMO else ''} is at {url}",
        addresses.advice_for_tablets(address, port),
        f"Its data is in {environment.data_folder()}. Ctrl-C stops it.",
    ]
    if token := setup_token():
        lines.append(f"\nTo set up your shop, open this link. It works once:\n{url}{reverse('setup', args=[token])}")
    print("\n".join(lines), flush=True)
