"""Which earlier files an import is a new edition of, and which of their pages it lacks."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from procedures.imports.pairing import Page, Pairs, are_variants
from procedures.imports.status import in_review
from procedures.models import Candidate, GonePage, Import, Procedure


def present_pages(files: Collection[int]) -> QuerySet[Procedure]:
    """Those that belong to these files. A page that the shop wrote belongs to none."""
    return Procedure.objects.filter(source_page__source__in=files, is_gone=False)


def earlier_files(job: Import) -> QuerySet[Import]:
    """Those that it could be an edition of, each with its `page_count`."""
    files = Import.objects.filter(manual=job.manual, status=Import.Status.PUBLISHED).exclude(pk__in=job.sent_with())
    files = files.annotate(page_count=Count("candidates__page", filter=Q(candidates__page__is_gone=False)))
    return files.filter(page_count__gt=0).order_by("name", "pk")


def files_replaced(news: Mapping[Import, Sequence[Page]], olds: Sequence[Page], pairs: Pairs) -> dict[Import, set[int]]:
    """The ids of the earlier files that each new one is an edition of, judged by the pages that they share."""
    old_pages = {old.id: old for old in olds}
    replaced: dict[Import, set[int]] = {}
    if not news:
        return replaced
    earlier = {file.pk: file for file in earlier_files(next(iter(news)))}
    file_of = dict(present_pages(earlier).values_list("pk", "source_page__source"))
    for job, pages in news.items():
        shared: Counter[int] = Counter()
        with_namesakes = set()
        for new in pages:
            old = old_pages.get(pairs.sure.get(new.id) or pairs.choices.get(new.id, [0])[0])
            if old and old.id in file_of and (new.id in pairs.sure or not are_variants(old, new)):
                shared[file_of[old.id]] += 1
                if new.id in pairs.sure or old.title_key == new.title_key:
                    with_namesakes.add(file_of[old.id])
        if job.is_replaces_chosen:
            replaced[job] = set(job.replaces.values_list("pk", flat=True))
        else:
            replaced[job] = {
                file for file in with_namesakes if _is_edition(job, len(pages), earlier[file], shared[file])
            }
            replaced[job] |= {file.pk for file in earlier.values() if file.sha256 == job.sha256}
    return replaced


def _is_edition(job: Import, page_count: int, earlier: Import, shared: int) -> bool:
    """A bulletin corrects a few of a file's pages. A new edition has most of them, or many and the file's name."""
    had: int = vars(earlier)["page_count"]
    if job.is_older_than(earlier):
        return False
    if job.name.casefold() == earlier.name.casefold():
        return 3 * shared >= had
    return 2 * shared > had and 3 * shared >= page_count


def repeats_elsewhere(job: Import, replaced: Iterable[int]) -> QuerySet[Candidate]:
    """A subquery for a page: where it also stands in a file that stays in the manual."""
    others = list(earlier_files(job).exclude(pk__in=replaced).values_list("pk", flat=True))
    return Candidate.objects.filter(procedure=OuterRef("pk"), claim=Candidate.Claim.REPEAT, source__in=others)


def list_gone(job: Import, files: Collection[int], spoken_for: Collection[int]) -> None:
    """A page that an admin edited is kept unless they say otherwise."""
    pages = present_pages(files).filter(~Exists(repeats_elsewhere(job, files)), is_withdrawn=False)
    gone = {page: is_edit for page, is_edit in pages.values_list("pk", "live__is_edit") if page not in spoken_for}
    job.gone_pages.exclude(procedure__in=gone).delete()
    # Nobody has reviewed one that is first found gone while publishing.
    is_unseen = job.status == Import.Status.PUBLISHING and job.is_matched
    rows = (GonePage(source=job, procedure_id=page, is_kept=is_edit or is_unseen) for page, is_edit in gone.items())
    GonePage.objects.bulk_create(rows, batch_size=1000, ignore_conflicts=True)


def to_withdraw(job: Import) -> QuerySet[GonePage]:
    """What only an earlier reading of this very file made was misread, so it goes without being asked for."""
    gone = job.gone_pages.filter(is_kept=False)
    return gone if job.withdraws_gone else gone.filter(procedure__source_page__source__sha256=job.sha256)


def keep_gone_page(gone: GonePage, *, is_kept: bool) -> None:
    with in_review(gone.source):
        GonePage.objects.filter(pk=gone.pk).update(is_kept=is_kept)


def choose_files_replaced(job: Import, files: Collection[Import]) -> None:
    with in_review(job):
        job.replaces.set(files)
        Import.objects.filter(pk=job.pk).update(is_replaces_chosen=True, is_matched=False)
