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
ROUNDS = 7
SECONDS = 2
# Each round of first reads has pages of its own. Those that are left over warm up the programs.
PAGES_A_ROUND = 125
# More than the quickest machine gets through, for each worker.
RUNS_EACH = 150
FIRST_READ, READ = "First read of a page", "Read again"
SEARCH, ANSWER = "Search, 1,000 pages", "Answer a step, committed"
FASTER = "the faster"
# How many times a peer's rate Baybook's should be.
TARGETS = {FIRST_READ: (FASTER, 1.25), READ: ("Wagtail", 2), SEARCH: (FASTER, 3), ANSWER: ("Wagtail", 1.25)}
UNDISTURBED, AFTER_NOTE, AFTER_PUBLISH = "Nothing has changed", "After a note", "After a publish"
# Rounds differ by about this much when nothing has changed.
NOISE = 0.1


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


async def _first_reads(works, rates):
    """No page is asked for twice, by anyone, until these rounds are over."""
    for site, work in works.items():
        await drive(site.browsers, work[READ], site.roots, times=len(pages.PAGES) - ROUNDS * PAGES_A_ROUND)
    for _, (site, work) in itertools.product(range(ROUNDS), works.items()):
        rates[FIRST_READ][site.name].append(await drive(site.browsers, work[READ], site.roots, times=PAGES_A_ROUND))


async def _reads_after_changes(site, read, rates):
    changes = {UNDISTURBED: lambda: None, AFTER_NOTE: site.add_note, AFTER_PUBLISH: site.publish_again}
    for _, (name, change) in itertools.product(range(ROUNDS), changes.items()):
        change()
        rates[name][site.name].append(await drive(site.browsers, read, site.roots, times=2 * PAGES_A_ROUND))


async def measure(sites, workers):
    """The sites take turns within each round, so that a slow minute on the machine falls on them all."""
    rates = defaultdict(lambda: defaultdict(list))
    works = {site: work_of(site) for site in sites}
    for site in sites:
        await site.sign_in(CONNECTIONS, *([RUNS_EACH * workers] if site is sites[0] else []))
        await _check_closed_to_strangers(site)
    await _first_reads(works, rates)
    for site, work in works.items():
        # Wagtail's cache is in each worker, and a request goes to any one of them.
        await drive(site.browsers, work[READ], site.roots, times=2 * workers * len(pages.PAGES))
        for warm_up in work.values():
            await drive(site.browsers, warm_up, site.roots, seconds=1)
    for _, name, site in itertools.product(range(ROUNDS), (READ, SEARCH, ANSWER), sites):
        if name in works[site]:
            rates[name][site.name].append(await drive(site.browsers, works[site][name], site.roots, seconds=SECONDS))
    await _reads_after_changes(sites[0], works[sites[0]][READ], rates)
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


def _processor_ms(rates):
    return f"{median(rate.processor_ms for rate in rates):.1f}" if rates else ""


def _against_target(work, rates, ours):
    ratios = {name: _rate(rates[ours]) / _rate(theirs) for name, theirs in rates.items() if theirs and name != ours}
    peer, target = TARGETS[work]
    ratio = min(ratios.values()) if peer == FASTER else ratios[peer]
    return ratios, f"{target} times {peer}: {verdict(ratio >= target)}"


def report(rates, names):
    ours, *peers = names
    for heading, cell in (("Requests a second", _spread), ("Processor time a request, ms", _processor_ms)):
        print_table([heading, *names], [[work, *(cell(rates[work][name]) for name in names)] for work in TARGETS])
    rows = []
    for work in TARGETS:
        ratios, outcome = _against_target(work, rates[work], ours)
        rows.append([work, *(f"{ratios[peer]:.2f}" if peer in ratios else "" for peer in peers), outcome])
    print_table(["Baybook's rate, in times that of", *peers, "Target"], rows)
    usual = rates[UNDISTURBED][ours]
    rows = [[UNDISTURBED, _spread(usual), _processor_ms(usual), ""]]
    for change in (AFTER_NOTE, AFTER_PUBLISH):
        after = rates[change][ours]
        outcome = verdict(_rate(after) >= (1 - NOISE) * _rate(usual))
        rows.append([change, _spread(after), _processor_ms(after), f"no slower, within {NOISE:.0%}: {outcome}"])
    print_table(["Reading other pages", "Requests a second", "Processor time, ms", "Target"], rows)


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
        print(f"{versions}. {workers} workers, {CONNECTIONS} connections; medians of {ROUNDS} rounds.")
        report(asyncio.run(measure(sites, workers)), [site.name for site in sites])
