"""Search in a library of 10,000 sections, and again once it has grown to 1,000,000."""

import asyncio
import random
import re
import statistics
import sys
import time
from urllib.parse import urlencode

from tests.benchmarks import generated_library as library
from tests.benchmarks.baybook_site import browser_for, empty_installation
from tests.benchmarks.report import print_table, verdict
from tests.serving import serving

TIMES = 100
ROUNDS, SEARCHES_A_KIND = 3, 20
MOST_MILLISECONDS, MOST_SLOWING = 50, 2
A_RESULT, NO_RESULT = "/procedures/", "Nothing found"

# Published last, so that a search that stops at its first matches would miss it. Its words are the commonest.
NEEDLE = ("Engine Sensor", "Tool: KT-9900000-B, Sensor gauge\n## Step 1. Fit it\nTorque: Engine bolt, 777 Nm")
NEEDLE_SEARCHES = {
    "engine sensor": "Engine Sensor",
    "sensor engine": "Engine Sensor",
    "engine senosr": "Engine Sensor",
    "engine bolt torque": "Engine bolt",
    "p3399": "Engine Sensor",
    "kt9900000b": "KT-9900000-B Sensor gauge",
}


def searches():
    """Each is a kind, what is typed, and what the reply must hold. All are drawn from the first vehicle's pages."""
    chance = random.Random(4)
    pages = [page for manual in library.MANUALS[: library.MANUALS_A_VEHICLE] for page in manual]
    jobs, trees = [page for page in pages if page.tool], [page for page in pages if page.code]
    said = [re.findall(r"\w+", sentence.lower()) for page in pages for sentence in page.sentences]
    rare = [word for sentence in said for word in sentence if library.WORD_MARK in word]
    long_parts = [page.part for page in pages if len(page.part.split()[0]) > 5]
    for _ in range(SEARCHES_A_KIND):
        part = chance.choice(long_parts)
        yield "common word", chance.choice(library.WORKSHOP_WORDS[:60]), A_RESULT
        yield "rare word", chance.choice(rare), A_RESULT
        yield "part", chance.choice(pages).part, A_RESULT
        yield "several words", " ".join(chance.sample(chance.choice(said), 4)), A_RESULT
        yield "prefix", part[: chance.randint(3, 5)], A_RESULT
        yield "typo", part[:2] + part[3] + part[2] + part[4:], A_RESULT
        yield "code", (code := chance.choice(trees).code), f"/codes/{code}/"
        yield "tool number", (tool := chance.choice(jobs).tool), f"/tools/{tool.lower().replace('-', '')}/"
        yield "torque", f"{chance.choice(jobs).fastener} torque", 'class="passes'
        yield "no match", f"{chance.choice(pages).part.split()[-1]} {''.join(chance.sample('hjqvwyz', 6))}", NO_RESULT


def address(typed, vehicle=""):
    return f"/search/?{urlencode({'q': typed, 'vehicle': vehicle})}"


async def one_round(browser, vehicle):
    times = {}
    for kind, typed, expected in searches():
        began = time.perf_counter()
        reply = await browser.ask(address(typed, vehicle))
        times.setdefault(kind, []).append(1000 * (time.perf_counter() - began))
        reply.must_hold(expected)
    browser.hang_up()
    return times | {"all": [one for of_kind in times.values() for one in of_kind]}


def measure(browser, vehicle):
    """By kind, the median time and the 95th percentile. Each is the median of the rounds, after one to warm up."""
    rounds = [asyncio.run(one_round(browser, vehicle)) for _ in range(1 + ROUNDS)][1:]
    return {
        kind: (
            statistics.median(statistics.median(times[kind]) for times in rounds),
            statistics.median(statistics.quantiles(times[kind], n=20, method="inclusive")[-1] for times in rounds),
        )
        for kind in rounds[0]
    }


async def needles_missed(browser):
    missed = []
    for typed, title in NEEDLE_SEARCHES.items():
        listed = (await browser.ask(address(typed))).body.decode().partition('<ul class="rows">')[2]
        if title not in re.findall(r"<strong>(.*?)</strong>", listed)[:1]:
            missed.append(typed)
    browser.hang_up()
    return missed


def report(small, large, missed):
    sizes = {f"{library.BASE_SECTIONS:,}": small, f"{library.BASE_SECTIONS * TIMES:,}": large}
    columns = {f"{scope}, {size}": figures[scope] for scope in small for size, figures in sizes.items()}
    rows = [
        [kind, *("{:.1f} / {:.1f}".format(*one[kind]) for one in columns.values())] for kind in small["One vehicle"]
    ]
    print_table(["Median / p95, ms", *columns], rows)
    slowing = [
        after / before for before, after in zip(small["One vehicle"]["all"], large["One vehicle"]["all"], strict=True)
    ]
    targets = [
        *(
            (f"{scope}: p95 under {MOST_MILLISECONDS} ms", f"{one['all'][1]:.1f} ms", one["all"][1] < MOST_MILLISECONDS)
            for scope, one in large.items()
        ),
        (
            f"One vehicle: within {MOST_SLOWING} times",
            "median {:.2f}, p95 {:.2f}".format(*slowing),
            max(slowing) <= MOST_SLOWING,
        ),
        ("The best match comes first", f"{len(NEEDLE_SEARCHES) - len(missed)} of {len(NEEDLE_SEARCHES)}", not missed),
    ]
    print_table(["Target", "Measured", ""], [(target, figure, verdict(is_met)) for target, figure, is_met in targets])


def main():
    with empty_installation() as folder:
        from django.db import connection

        from procedures.models import VehicleModel
        from tests import build

        def measured():
            connection.cursor().execute("VACUUM ANALYZE")
            connection.cursor().execute("CHECKPOINT")
            return {"One vehicle": measure(browser, vehicle), "All vehicles": measure(browser, "")}

        library.publish_base()
        vehicle = VehicleModel.objects.earliest("pk").slug
        build.shop()
        with serving(folder / "data") as portal:
            browser = browser_for(build.user("technician"), portal.port)
            small = measured()
            library.multiply(TIMES)
            build.procedure(*NEEDLE, codes="P3399")
            large = measured()
            missed = asyncio.run(needles_missed(browser))
    report(small, large, missed)
    if missed:
        sys.exit(f"The best match did not come first for {missed}.")


if __name__ == "__main__":
    main()
