"""On the demo: the portal's memory at rest, and the size of a step's reply and of a first page load."""

import asyncio
import re
import time
import uuid

from tests.benchmarks.baybook_site import HTMX, browser_for, empty_installation, megabytes, postgres_pid
from tests.benchmarks.report import print_table, verdict
from tests.serving import serving

LONG_RUN = 300
MOST_STEP_KB, MOST_LOAD_KB, MOST_MEGABYTES = 15, 150, 500
GZIP = ("Accept-Encoding: gzip",)
_ASSET = re.compile(rb'(?:src|href)="(/static/[^"]+)"')


class Walker:
    """Makes a run's moves over HTTP, and keeps each reply's size as sent and unpacked."""

    def __init__(self, browser, token, run):
        self.browser, self.token, self.run, self.position, self.sizes = browser, token, run, 0, []

    async def move(self, **form):
        form |= {"key": uuid.uuid4(), "position": self.position, "csrfmiddlewaretoken": self.token}
        self.position += 1
        reply = await self.browser.ask(self.run.get_absolute_url(), form, (*HTMX, *GZIP))
        reply.must_hold(f'name="position" value="{self.position}"')
        self.sizes.append((len(reply.sent), len(reply.body)))


async def first_load(browser, path):
    """The page with its styles, scripts and icon, and nothing cached."""
    page = (await browser.ask(path, headers=GZIP)).must_hold("</html>")
    assets = [(await browser.ask(asset.decode(), headers=GZIP)).must_hold() for asset in set(_ASSET.findall(page.body))]
    return sum(len(reply.sent) for reply in (page, *assets))


async def measure(port):
    from portal.bay.actions import start_run, start_unattached_run
    from procedures.models import Procedure
    from procedures.queries.links import procedure_url
    from tests import build

    user = build.user("technician")
    browser = browser_for(user, port)
    token = (await browser.ask("/")).field("csrfmiddlewaretoken")
    steps, loads = [], [await first_load(browser, "/")]
    for procedure in Procedure.objects.published().exclude(kind="page"):
        vehicle = procedure.manual.vehicles.first()
        run = start_run(build.order(str(vehicle)), procedure.pk, key=uuid.uuid4(), user=user)
        walker = Walker(browser, token, run)
        for step in procedure.live.document.steps:
            await walker.move(action="jump", step=step, reason="Looking at every step")
        steps += walker.sizes
        page = procedure_url(vehicle, procedure.pk)
        loads += [await first_load(browser, path) for path in (page, f"{page}?chart", run.get_absolute_url())]
    # Without an order, because such a run has no other page to show its path on.
    walker = Walker(
        browser, token, start_unattached_run(build.vehicle(), build.procedure().pk, key=uuid.uuid4(), user=user)
    )
    for _ in range(LONG_RUN):
        await walker.move(answer=1)
    browser.hang_up()
    return steps, walker.sizes, loads


def _step_row(name, sizes):
    sent, unpacked = (max(column) / 1000 for column in zip(*sizes, strict=True))
    return [
        name,
        f"{sent:.1f} KB ({unpacked:.1f} unpacked)",
        f"under {MOST_STEP_KB}: {verdict(unpacked < MOST_STEP_KB)}",
    ]


def main():
    with empty_installation(demo=True) as folder, serving(folder / "data", "--demo") as portal:
        steps, long_run, loads = asyncio.run(measure(portal.port))
        time.sleep(3)
        memory = megabytes([portal.process.pid, postgres_pid()])
    load = max(loads) / 1000
    rows = [
        _step_row(f"The largest reply among the demo's {len(steps)} steps", steps),
        _step_row(f"The largest reply in a run of {LONG_RUN} answers", long_run),
        [
            f"The largest of {len(loads)} first page loads",
            f"{load:.0f} KB",
            f"under {MOST_LOAD_KB}: {verdict(load < MOST_LOAD_KB)}",
        ],
        [
            "Memory at rest after that, with Postgres",
            f"{memory:.0f} MB",
            f"under {MOST_MEGABYTES}: {verdict(memory < MOST_MEGABYTES)}",
        ],
    ]
    print_table(["Size", "Measured", "Target"], rows)
