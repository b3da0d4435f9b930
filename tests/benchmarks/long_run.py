"""A move in a run of 1,000 beside one in a run of 100, on the page and in the API."""

import asyncio
import itertools
import time
import uuid
from collections import defaultdict
from statistics import median

from tests.benchmarks.baybook_site import HTMX, browser_for, empty_installation
from tests.benchmarks.report import print_table, verdict
from tests.serving import serving

SHORT, LONG = 100, 1_000
ROUNDS = 15
PAGE, BRIEF, WHOLE = "On the page", "In the API, with `events_after`", "In the API, with the whole log"
WAYS = (PAGE, BRIEF, WHOLE)
# Round and round the tree: the fuse is good, the motor is replaced, and the fan still does not run.
LOOP = (0, 0, 1)


class LoopingRun:
    def __init__(self, procedure, user, length):
        from portal.bay.actions import record_move, start_run
        from procedures.core.engine.moves import Answer
        from tests import build

        self.run, self.position = start_run(build.order(), procedure.pk, key=uuid.uuid4(), user=user), 0
        # So that the timed moves lie evenly on both sides of `length`.
        for _ in range(length - ROUNDS * len(WAYS) // 2):
            move = self.next_move()
            record_move(self.run, Answer(move["answer"]), key=move["key"], position=move["position"], user=user)

    def next_move(self):
        move = {"answer": LOOP[self.position % len(LOOP)], "key": uuid.uuid4(), "position": self.position}
        self.position += 1
        return move


async def _send(browser, way, looping, token):
    move = looping.next_move()
    if way == PAGE:
        reply = await browser.ask(f"/runs/{looping.run.pk}/", move | {"csrfmiddlewaretoken": browser.token}, HTMX)
        return reply.must_hold(f'name="position" value="{looping.position}"')
    path = f"/api/v1/runs/{looping.run.pk}/moves" + (f"?events_after={move['position']}" if way == BRIEF else "")
    reply = await browser.ask(path, move | {"key": str(move["key"])}, [f"Authorization: Bearer {token}"], as_json=True)
    return reply.must_hold(f'"position": {looping.position}, "status"')


async def measure(browser, runs, token):
    """The milliseconds and kilobytes of each reply. The two runs take turns."""
    replies = defaultdict(list)
    for looping in [*runs.values()] * 5:
        browser.token = (await browser.ask(f"/runs/{looping.run.pk}/")).field("csrfmiddlewaretoken")
    for _, way, (length, looping) in itertools.product(range(ROUNDS), WAYS, runs.items()):
        began = time.perf_counter()
        reply = await _send(browser, way, looping, token)
        replies[way, length].append((1000 * (time.perf_counter() - began), len(reply.body) / 1000))
    browser.hang_up()
    return replies


def report(replies):
    rows = []
    for way in WAYS:
        short, long = (median(ms for ms, _ in replies[way, length]) for length in (SHORT, LONG))
        size = median(kilobytes for _, kilobytes in replies[way, LONG])
        target = "" if way == WHOLE else f"within 2: {verdict(long <= 2 * short)}"
        rows.append([way, f"{short:.1f}", f"{long:.1f}", f"{long / short:.2f}", f"{size:,.1f}", target])
    print_table(["A move, median ms", f"At {SHORT}", f"At {LONG:,}", "Ratio", f"Reply at {LONG:,}, kB", "Target"], rows)


def main():
    with empty_installation() as folder:
        from portal.accounts.tokens import issue_token
        from tests import build

        user, procedure = build.user("technician"), build.procedure()
        runs = {length: LoopingRun(procedure, user, length) for length in (SHORT, LONG)}
        token = issue_token(user, "Benchmark")
        with serving(folder / "data", BAYBOOK_WORKERS="1", BAYBOOK_BACKUP_HOURS="0") as portal:
            report(asyncio.run(measure(browser_for(user, portal.port), runs, token)))
