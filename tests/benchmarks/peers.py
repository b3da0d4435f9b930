"""Reading, searching and answering, beside Wagtail and DokuWiki with the same pages and number of workers."""

import asyncio
import itertools
import random
from collections import defaultdict
from contextlib import ExitStack
from statistics import median

from portal.commands.serve import worker_count
from tests.benchmarks import dokuwiki_site, pages, wagtail_site
from tests.benchmarks.baybook_site import baybook, empty_installation
from tests.benchmarks.load import Browser, WrongReply, drive
from tests.benchmarks.report import print_table, verdict

CONNECTIONS = 8
ROUNDS = 5
SECONDS = 3
# More than the quickest machine gets through, for each worker.
RUNS_EACH = 150
READ, SEARCH, ANSWER = "Read a procedure", "Search, 1,000 pages", "Answer a step, committed"
FIRST_READ = "Read a procedure for the first time since starting"
# How many times each peer's rate Baybook's should be.
TARGETS = {READ: {"DokuWiki": 1, "Wagtail": 4}, SEARCH: {"DokuWiki": 5, "Wagtail": 5}, ANSWER: {"Wagtail": 1.5}}


def work_of(site):
    to_read = itertools.cycle(random.Random(3).sample(pages.PAGES, len(pages.PAGES)))
    to_seek = itertools.cycle([(words, list(map(site.link, right))) for words, right in pages.searches()])

    async def read(browser):
        page = next(to_read)
        (await browser.ask(site.path(page))).must_hold(page.title, page.steps[-1].prose[:40], "No fault remains")

    async def search(browser):
        words, links = next(to_seek)
        (await browser.ask(site.search_path(words))).must_hold_one_of(links)

    return {READ: read, SEARCH: search} | ({ANSWER: site.answer} if hasattr(site, "answer") else {})


async def _check_closed_to_strangers(site):
    stranger = Browser(site.browsers[0].port)
    if b"No fault remains" in (await stranger.ask(site.path(pages.PAGES[0]))).body:
        raise WrongReply(f"{site.name} shows its pages without a sign-in.")
    stranger.hang_up()


async def measure(sites, workers):
    """The sites take turns within each round, so that a slow minute on the machine falls on them all."""
    rates = defaultdict(lambda: defaultdict(list))
    works = {site: work_of(site) for site in sites}
    for site, work in works.items():
        await site.sign_in(CONNECTIONS, *([RUNS_EACH * workers] if site is sites[0] else []))
        await _check_closed_to_strangers(site)
        rates[FIRST_READ][site.name].append(await drive(site.browsers, work[READ], site.roots, times=len(pages.PAGES)))
        # Baybook's and Wagtail's caches are in each worker, and a request goes to any one of them.
        await drive(site.browsers, work[READ], site.roots, times=2 * workers * len(pages.PAGES))
        for warm_up in work.values():
            await drive(site.browsers, warm_up, site.roots, seconds=1)
    for _, name, site in itertools.product(range(ROUNDS), TARGETS, sites):
        if name in works[site]:
            rates[name][site.name].append(await drive(site.browsers, works[site][name], site.roots, seconds=SECONDS))
    for site in sites:
        if ANSWER in works[site] and (lost := site.lost_answers()):
            raise WrongReply(f"{site.name} acknowledged {lost} answers that are not in its database.")
    return rates


def _rate(rates):
    return median(rate.per_second for rate in rates)


def _spread(rates):
    if not rates:
        return ""
    each = [rate.per_second for rate in rates]
    return f"{_rate(rates):,.0f}" + (f" ({min(each):,.0f}–{max(each):,.0f})" if len(rates) > 1 else "")


def report(rates, names):
    works = [*TARGETS, FIRST_READ]
    print_table(
        ["Requests a second", *names], [[work, *(_spread(rates[work][name]) for name in names)] for work in works]
    )
    times = [[work, *(rates[work][name] for name in names)] for work in TARGETS]
    print_table(
        ["Processor time a request, ms", *names],
        [
            [work, *(f"{median(rate.processor_ms for rate in one):.1f}" if one else "" for one in rest)]
            for work, *rest in times
        ],
    )
    ratios = [
        (work, peer, _rate(rates[work][names[0]]) / _rate(rates[work][peer]), target)
        for work, targets in TARGETS.items()
        for peer, target in targets.items()
        if peer in names
    ]
    rows = [
        [work, peer, f"{ratio:.2f}", f"{target}: {verdict(ratio >= target)}"] for work, peer, ratio, target in ratios
    ]
    print_table(["Work", "Against", "Times its rate", "Target"], rows)


def main():
    workers = worker_count()
    with empty_installation() as folder, ExitStack() as stack:
        sites = [stack.enter_context(baybook(folder, workers))]
        sites.append(stack.enter_context(wagtail_site.wagtail(folder, workers, CONNECTIONS)))
        versions = f"Wagtail {wagtail_site.VERSION}"
        if reason := dokuwiki_site.why_not():
            print(f"DokuWiki is not measured: {reason}")
        else:
            sites.append(stack.enter_context(dokuwiki_site.dokuwiki(folder, workers, CONNECTIONS)))
            versions += f", DokuWiki {dokuwiki_site.version()}"
        print(f"{versions}. {workers} workers, {CONNECTIONS} connections; medians of {ROUNDS} rounds of {SECONDS} s.")
        report(asyncio.run(measure(sites, workers)), [site.name for site in sites])
