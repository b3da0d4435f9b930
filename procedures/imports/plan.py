"""What a matched import publishes: which pages, under which titles, and where their links lead."""

from collections.abc import Collection, Iterator, Mapping

from django.db.models import F

from procedures.actions.links import Links
from procedures.actions.publish import Publication
from procedures.chunks import in_chunks
from procedures.core.format.document import slug
from procedures.core.format.front_matter import with_title
from procedures.core.format.ids import read_ids, without_ids
from procedures.core.format.references import link_key, links_in, with_titles
from procedures.extract.linking import Titles
from procedures.imports.changes import may_replace, pages_with_texts
from procedures.imports.gone import to_withdraw
from procedures.imports.match_keys import printed_title
from procedures.models import Candidate, Import, Manual, Procedure
from procedures.queries.links import bound_links

Outcome = Candidate.Outcome


def publications(job: Import, manual: Manual, page_ids: Mapping[int, int]) -> Iterator[dict[int, Publication | None]]:
    """A chunk at a time, by candidate. None is for one that needs no new revision. `page_ids` covers new pages too."""
    named = {key: page_ids[pk] for pk, key in job.candidates.values_list("pk", "title_key")}
    kept = _titles_of_namesakes(job)
    held = _titles_that_stay(job, manual) | set(map(slug, kept.values()))
    titles = Titles({*held, *named})
    gone = set(job.gone_pages.values_list("procedure", flat=True))
    used_ids = set(manual.procedures.values_list("uid", flat=True))
    for chunk in in_chunks(page_ids):
        candidates = list(job.candidates.filter(pk__in=chunk).defer("stored_lines"))
        pages = pages_with_texts().in_bulk([one.procedure_id for one in candidates if one.procedure_id])
        had = bound_links([page.live_id for page in pages.values() if page.live_id])
        planned: dict[int, Publication | None] = dict.fromkeys(chunk)
        for candidate in candidates:
            page = pages.get(candidate.procedure_id or 0)
            if page and not may_replace(job, page):
                continue
            if candidate.pk in kept:
                source = _under_title(candidate, kept[candidate.pk])
            else:
                source = under_free_title(candidate, titles) if candidate.title_key in held else candidate.markdown
            # An unchanged page may still have another "(2)" in its links, or be filed elsewhere.
            if (
                candidate.outcome == Outcome.UNCHANGED
                and page
                and page.live
                and page.live.source == without_ids(source)
            ):
                continue
            page = page or _new_page(manual, page_ids[candidate.pk], source, used_ids)
            links = links_for(candidate, source, named, had[page.live_id or 0], gone)
            planned[candidate.pk] = Publication(page, source, origin=candidate, links=links)
        yield planned


def _new_page(manual: Manual, page_id: int, source: str, used_ids: set[str]) -> Procedure:
    page = Procedure(pk=page_id, manual=manual)
    if (uid := read_ids(source)[1].page) and uid not in used_ids:
        page.uid = uid
        used_ids.add(uid)
    return page


def _titles_that_stay(job: Import, manual: Manual) -> set[str]:
    """Those of the pages that stay live and are not this file's to retitle."""
    staying = manual.procedures.filter(is_withdrawn=False).exclude(absences__in=to_withdraw(job))
    matched = staying.filter(candidates__source=job)
    held = set(staying.exclude(pk__in=matched).values_list("title_key", flat=True))
    for chunk in in_chunks(matched.values_list("pk", flat=True)):
        pages = pages_with_texts().defer("live__source", "live__origin__markdown").filter(pk__in=chunk)
        held.update(page.title_key for page in pages if not may_replace(job, page))
    return held


def _titles_of_namesakes(job: Import) -> dict[int, str]:
    """By candidate. A page keeps the "(2)" that people know it by, wherever the file now has it among its namesakes."""
    retitled = job.candidates.filter(procedure__is_withdrawn=False).exclude(procedure__title=F("title"))
    titles = {}
    for chunk in in_chunks(retitled.values_list("pk", flat=True)):
        candidates = list(job.candidates.filter(pk__in=chunk).defer("stored_lines"))
        pages = pages_with_texts().in_bulk([one.procedure_id for one in candidates])
        for candidate in candidates:
            page = pages[candidate.procedure_id]
            # A title that comes with an id was typed by a person, "(2)" and all.
            if not page.live or not page.live.origin or read_ids(candidate.markdown)[1].page:
                continue
            printed = printed_title(page.title, candidate.system, page.live.origin.source.name)
            if printed == printed_title(candidate.title, candidate.system, job.name):
                titles[candidate.pk] = page.title
    return titles


def under_free_title(candidate: Candidate, titles: Titles) -> str:
    """Its text, with the next free number in its title."""
    return _under_title(
        candidate, titles.claim(printed_title(candidate.title, candidate.system, candidate.source.name))
    )


def _under_title(candidate: Candidate, title: str) -> str:
    """Its links to its own headings get the title too."""
    return with_titles(with_title(candidate.markdown, title), {candidate.title_key: title})


def links_for(candidate: Candidate, source: str, named: Mapping[str, int], had: Links, gone: Collection[int]) -> Links:
    """`named` is the page that each of the file's titles became. `had` is where the live revision's links lead."""
    text, ids = read_ids(source)
    links: dict[str, Collection[int]] = {}
    for printed, link in zip(links_in(without_ids(candidate.markdown)), links_in(text), strict=True):
        key = link_key(printed)
        kept = [page for page in had.get(key, ()) if page not in gone]
        if key not in named:
            links[key] = had.get(key, ())
        elif key in candidate.ambiguous_links and kept:
            # The file does not say which namesake it means, so one that was inserted must not take the link.
            links[link_key(link)] = kept
        else:
            links[link_key(link)] = [named[key]]
    # One that was written with an id is bound by that, once every page is live.
    return {key: pages for key, pages in links.items() if key not in ids.links}
