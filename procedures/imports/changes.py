"""What a candidate changes in the page that it was matched with."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import zip_longest

from django.db.models import QuerySet

from procedures.chunks import in_chunks
from procedures.core.format.document import Document, Torque
from procedures.core.format.ids import read_ids, without_ids
from procedures.core.format.parse import parse
from procedures.core.format.plain import document_text
from procedures.core.format.references import REFERENCE, link_key, links_in
from procedures.core.measures.angles import torques_and_angles
from procedures.extract.results import Folders, Place
from procedures.imports.match_keys import printed_title, without_figure_pages
from procedures.imports.pairing import Pairs
from procedures.imports.status import batch_of
from procedures.models import Candidate, GonePage, Import, Procedure
from procedures.models.imports import name_places
from procedures.queries.contents import former_paths
from procedures.queries.links import bound_links

Claim, Outcome = Candidate.Claim, Candidate.Outcome

_RECORDED = (
    *("outcome", "procedure_id", "choices", "claim"),
    *("compared_with_id", "former_title", "former_place", "torque_changes"),
)
_LABEL_SETTING = re.compile(r"^(?:title|system):.*\n", re.M | re.I)


def pages_with_texts() -> QuerySet[Procedure]:
    pages = Procedure.objects.select_related("live__origin__source", "source_page__source")
    return pages.defer("live__compiled", "live__origin__stored_lines", "source_page__stored_lines")


def record_changes(job: Import, pairs: Pairs, expected: Collection[int]) -> None:
    """`expected` are the pages of the files that it is an edition of."""
    listed = list(job.candidates.values_list("pk", "title_key"))
    named = {key: pairs.sure.get(pk) for pk, key in listed}
    for chunk in in_chunks(pk for pk, _ in listed):
        pages = pages_with_texts().in_bulk([pairs.sure[pk] for pk in chunk if pk in pairs.sure])
        links = bound_links([page.live_id for page in pages.values() if page.live_id])
        candidates = list(job.candidates.filter(pk__in=chunk).defer("stored_lines", "stored_findings"))
        places = {pairs.sure[one.pk]: [Place(**at) for at in one.places] for one in candidates if one.pk in pairs.sure}
        moved_from = former_paths(places)
        with batch_of(job):
            for candidate in candidates:
                before = [getattr(candidate, field) for field in _RECORDED]
                page = pages.get(pairs.sure.get(candidate.pk, 0))
                _describe(candidate, page, pairs.choices.get(candidate.pk, []))
                if page:
                    _compare(candidate, page, links[page.live_id or 0], named)
                    candidate.former_place = _former_place(candidate, page, moved_from.get(page.pk, ()))
                    candidate.claim = _claim(candidate, page, expected)
                if before != [getattr(candidate, field) for field in _RECORDED]:
                    candidate.save(update_fields=_RECORDED)


def _describe(candidate: Candidate, page: Procedure | None, choices: list[int]) -> None:
    candidate.procedure, candidate.outcome = page, Outcome.UNSURE if choices else Outcome.NEW
    candidate.choices = candidate.choices if candidate.is_answered else choices
    candidate.compared_with_id, candidate.claim = None, Claim.OWN
    candidate.former_title, candidate.former_place, candidate.torque_changes = "", "", []


def _former_place(candidate: Candidate, page: Procedure, moved_from: Iterable[Folders]) -> str:
    if page.source_page and not page.source_page.places:
        # An earlier version of Baybook read it, and kept only its system.
        return page.source_page.system if candidate.system not in ("", page.source_page.system) else ""
    return name_places(moved_from)


def _claim(candidate: Candidate, page: Procedure, expected: Collection[int]) -> Candidate.Claim:
    if page.source_page is None or candidate.source.is_older_than(page.source_page.source):
        return Claim.NONE
    if read_ids(candidate.markdown)[1].page and not read_ids(page.source_page.markdown)[1].page:
        return Claim.NONE
    is_back = page.is_gone and not _is_gone_since(candidate.source, page)
    return Claim.OWN if page.pk in expected or is_back else Claim.REPEAT


def _last_absence(page: Procedure) -> GonePage | None:
    return page.absences.filter(source__status=Import.Status.PUBLISHED).select_related("source").last()


def _is_gone_since(job: Import, page: Procedure) -> bool:
    absence = _last_absence(page)
    return bool(absence and job.is_older_than(absence.source))


def _compare(
    candidate: Candidate, page: Procedure, targets: Mapping[str, Collection[int]], named: Mapping[str, int | None]
) -> None:
    job, live = candidate.source, page.live
    if live is None:
        candidate.outcome = Outcome.CONFLICT
        return
    title = printed_title(candidate.title, candidate.system, job.name)
    origin_name = live.origin.source.name if live.origin else ""
    # An admin's edit clashes only with a file that has changed since the edit was made from it.
    versions = [(printed_title(page.title, page.system, origin_name), page.system, live.source)]
    if origin := live.origin:
        versions.append((printed_title(origin.title, origin.system, origin_name), origin.system, origin.markdown))
    is_free = may_replace(job, page)
    is_same = any(
        old_title == title and (is_free or system == candidate.system) and _same_text(text, candidate, targets, named)
        for old_title, system, text in versions
    )
    if is_same and not (page.is_withdrawn and is_free):
        candidate.outcome = Outcome.UNCHANGED
    else:
        candidate.outcome, candidate.compared_with_id = Outcome.UPDATED if is_free else Outcome.CONFLICT, live.pk
        candidate.former_title = "" if title in (version[0] for version in versions) else page.title
        candidate.torque_changes = torque_changes(parse(live.source).document, parse(candidate.markdown).document)


def may_replace(job: Import, page: Procedure) -> bool:
    """Whether the file's text may go over the page's without an admin's choice."""
    live = page.live
    # A file that was left in review, or is read again, must not quietly bring back a value that a later one corrected.
    if not live or not live.origin or live.is_edit or job.is_older_than(live.origin.source):
        return False
    if not page.is_withdrawn:
        return True
    # One that an edition withdrew comes back with a later edition. One that an admin withdrew does not.
    absence = _last_absence(page)
    return bool(page.is_gone and absence and not absence.is_kept and not job.is_older_than(absence.source))


def _same_text(
    old: str, candidate: Candidate, targets: Mapping[str, Collection[int]], named: Mapping[str, int | None]
) -> bool:
    """Links are the same if they lead to the same pages, whatever those are called in this edition."""
    old, (new, ids) = without_ids(old), read_ids(candidate.markdown)
    if _without_labels(old) != _without_labels(new):
        return False
    for was, now in zip(links_in(old), links_in(new), strict=False):
        key, had = link_key(now), targets.get(link_key(was))
        names_a_page = key in named and key not in ids.links and key not in candidate.ambiguous_links
        is_same = named[key] in had if names_a_page and had else key == link_key(was)
        if not is_same or was.section != now.section:
            return False
    return True


def _without_labels(text: str) -> str:
    return without_figure_pages(REFERENCE.sub("[[]]", _LABEL_SETTING.sub("", text, count=2)))


def torque_changes(old: Document, new: Document) -> list[list[str]]:
    """Each is a fastener, its old torque and its new one. A torque that was added or dropped lacks one of the two."""
    before, after = _torques(old), _torques(new)
    changes = [
        [fastener, *pair] for fastener in before | after for pair in _differing(before[fastener], after[fastener])
    ]
    # A fastener that is only renamed has no new torque.
    dropped, added = [was for _, was, now in changes if not now], [now for _, was, now in changes if not was]
    if dropped == added:
        changes = [change for change in changes if all(change[1:])]
    return changes or [["In the text", *pair] for pair in _differing(_figures(old), _figures(new))]


def _torques(document: Document) -> defaultdict[str, list[str]]:
    torques: defaultdict[str, list[str]] = defaultdict(list)
    for _, block in document.blocks():
        if isinstance(block, Torque):
            torques[block.fastener or "Fastener not named"].append(", then ".join(block.passes))
    return torques


def _figures(document: Document) -> list[str]:
    """Those in answers, notices and tables too."""
    lines = document_text(document).splitlines()
    return [one.printed for line in lines for one in torques_and_angles(line) if one.unit.dimension == "torque"]


def _differing(old: list[str], new: list[str]) -> Iterable[tuple[str, str]]:
    if len(old) == len(new):
        return [(was, now) for was, now in zip(old, new, strict=True) if was != now]
    lost, gained = Counter(old) - Counter(new), Counter(new) - Counter(old)
    return zip_longest(lost.elements(), gained.elements(), fillvalue="")
