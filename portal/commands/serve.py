import ipaddress
import multiprocessing
import os
from argparse import Namespace

from django.conf import settings
from django.core.management import call_command
from django.urls import reverse

from portal import environment
from portal.backups.policy import read_policy
from portal.commands import addresses, site
from portal.commands.stopping import Stop
from portal.commands.supervising import supervising
from portal.commands.web_server import WebServer, worker_count


def run(arguments: Namespace) -> None:
    stop, workers = Stop(), worker_count()
    address = addresses.claim_address(arguments.host, arguments.port)
    os.environ.pop("BAYBOOK_DEBUG", None)
    os.environ["BAYBOOK_STATIC_ROOT"] = str(environment.data_folder() / "static")
    os.environ[environment.ON_NETWORK_VARIABLE] = "0" if ipaddress.ip_address(address).is_loopback else "1"
    # A fork would inherit our locks and connections.
    multiprocessing.set_start_method("spawn")
    with site.opened():
        call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=["ext", "htm*-4*"])
        _greet(address, arguments.port)
        site.release_connections()
        stop.no_longer_interrupt()
        with supervising():
            WebServer(address, arguments.port, workers, stop).serve_until_stopped()


def _greet(address: str, port: int) -> None:
    from portal.accounts import demo_access
    from portal.shop.first_start import setup_token

    url = addresses.own_url(address, port)
    page = demo_access.link_path() if demo_access.needs_link() else ""
    lines = [
        f"Baybook{' (demo)' if settings.DEMO else ''} is at {url}{page}",
        addresses.advice_for_tablets(address, port, page),
        f"Its data is in {environment.data_folder()}. Ctrl-C stops it.",
    ]
    if (policy := read_policy()).hours and not policy.is_folder_named:
        lines.append("Backups are kept there too. To survive a lost disk, set BAYBOOK_BACKUP_FOLDER to another disk.")
    if page:
        lines.append("Anyone who has that link can sign in to the demo as an admin. Nobody can without it.")
    if token := setup_token():
        # The whole site's routes would stay loaded in this process, which serves none of them.
        path = reverse("setup", urlconf="portal.shop.urls", args=[token])
        lines.append(f"\nTo set up your shop, open this link. It works once:\n{url}{path}")
    print("\n".join(lines), flush=True)
