"""Which earlier files an import is a new edition of, and which of their pages it lacks."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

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


def files_replaced(
    files: Sequence[Import], olds: Sequence[Page], news: Sequence[Page], pairs: Pairs
) -> dict[Import, set[int]]:
    """The ids of the earlier files that each of `files`, sent together, is an edition of."""
    if not files:
        return {}
    earlier = list(earlier_files(files[0]))
    jobs = {job.pk: job for job in files}
    job_of = {pk: jobs[job] for pk, job in Candidate.objects.filter(source__in=files).values_list("pk", "source")}
    file_of = dict(present_pages([file.pk for file in earlier]).values_list("pk", "source_page__source"))
    shared: defaultdict[int, Counter[Import]] = defaultdict(Counter)
    certain = set()
    for old, new, is_certain in _shared_pages([old for old in olds if old.id in file_of], news, pairs):
        shared[file_of[old.id]][job_of[new.id]] += 1
        certain.update([file_of[old.id]] if is_certain else [])
    sizes = Counter(job_of.values())
    replaced = {job: {file.pk for file in earlier if file.sha256 == job.sha256} for job in files}
    for file in earlier:
        if file.pk in certain and (job := _successor(file, shared[file.pk], sizes)) and not job.is_older_than(file):
            replaced[job].add(file.pk)
    return replaced | {job: set(job.replaces.values_list("pk", flat=True)) for job in files if job.is_replaces_chosen}


def _shared_pages(olds: Sequence[Page], news: Sequence[Page], pairs: Pairs) -> Iterator[tuple[Page, Page, bool]]:
    """With whether more than a likeness of wording joins the two."""
    old_pages = {old.id: old for old in olds}
    for new in news:
        old = old_pages.get(pairs.sure.get(new.id) or pairs.choices.get(new.id, [0])[0])
        if old and (new.id in pairs.sure or not are_variants(old, new)):
            yield old, new, new.id in pairs.sure or old.title_key == new.title_key


def _successor(earlier: Import, shared: Counter[Import], sizes: Counter[Import]) -> Import | None:
    """A bulletin corrects a few of a file's pages. A new edition has most of them, or many and the file's name."""
    had: int = vars(earlier)["page_count"]
    for job, count in shared.most_common():
        if 3 * count >= had and job.name.casefold() == earlier.name.casefold():
            return job
    # It may have been split into several files.
    heirs = [job for job, count in shared.most_common() if 3 * count >= sizes[job]]
    return heirs[0] if 2 * sum(shared[job] for job in heirs) > had else None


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
