"""Pages at 50,000 orders and at 500,000, over the same five years: python -m tests.benchmarks.many_orders

Both are served at once and asked in turn, so that whatever else the machine is doing slows both alike.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

from tests.serving import serving

SIZES = (50_000, 500_000)
MOST_SLOWING = 2
WARM_UPS, REPEATS, LEAST_REPEATS, SECONDS_A_PAGE = 2, 41, 5, 4
HELD_TO_THE_TARGET = {
    "Board": "/",
    "Car history": "{car}",
    "Dashboard, 12 months": "/dashboard/",
    "Dashboard, 30 days": "/dashboard/?period=30-days",
    "Dashboard, one shop": "/dashboard/?shop=1",
}
OTHERS = {
    "An open order": "{order}",
    "Finding a car": "/cars/?q={plate}",
    "All orders": "/orders/",
    "Orders with a code": "/orders/?code=P0100",
    "Orders that came back": "/orders/?figure=came-back",
    "Orders with a word": "/orders/?q={plate}",
    "Comebacks": "/comebacks/",
}


def start_loading(data, orders):
    command = [sys.executable, "-m", "tests.benchmarks.order_history", str(orders)]
    return subprocess.Popen(command, env=os.environ | {"BAYBOOK_DATA": str(data)}, stdout=subprocess.PIPE, text=True)


def loaded(process):
    printed, _ = process.communicate()
    if process.returncode:
        sys.exit("Loading the orders failed")
    return json.loads(printed.splitlines()[-1])


def milliseconds(portal, records, path):
    with closing(HTTPConnection("127.0.0.1", portal.port, timeout=60)) as connection:
        began = time.perf_counter()
        connection.request("GET", path.format(**records), headers={"Cookie": records["cookie"]})
        response = connection.getresponse()
        response.read()
        assert response.status == 200, f"{path} gave {response.status}"
        return 1000 * (time.perf_counter() - began)


def medians(sites, path):
    rounds, deadline = [], time.monotonic() + SECONDS_A_PAGE
    while len(rounds) < WARM_UPS + (REPEATS if time.monotonic() < deadline else LEAST_REPEATS):
        rounds.append([milliseconds(*site, path) for site in sites])
    return [statistics.median(times) for times in zip(*rounds[WARM_UPS:], strict=True)]


def report(sites):
    """Whether every target held."""
    print(f"{'Median, ms':24}{SIZES[0]:>10,}{SIZES[1]:>10,}{'Ratio':>8}")
    missed = []
    for name, path in (HELD_TO_THE_TARGET | OTHERS).items():
        few, many = medians(sites, path)
        if name in HELD_TO_THE_TARGET and many > MOST_SLOWING * few:
            missed.append(name)
        verdict = "MISSED" if name in missed else f"within {MOST_SLOWING}" if name in HELD_TO_THE_TARGET else ""
        print(f"{name:24}{few:10.1f}{many:10.1f}{many / few:8.2f}  {verdict}", flush=True)
    return not missed


def main():
    with tempfile.TemporaryDirectory(prefix="baybook bench ") as folder, ExitStack() as stack:
        folders = [Path(folder) / str(size) for size in SIZES]
        loading = [stack.enter_context(start_loading(*one)) for one in zip(folders, SIZES, strict=True)]
        records = [loaded(process) for process in loading]
        portals = [stack.enter_context(serving(data)) for data in folders]
        has_held = report(list(zip(portals, records, strict=True)))
    if not has_held:
        sys.exit(f"A page took more than {MOST_SLOWING} times as long.")


if __name__ == "__main__":
    main()
