"""An admin's answers to "Which page is this?"."""

from django.db.models import QuerySet

from procedures.access import User
from procedures.imports.status import in_review
from procedures.models import Candidate, Import, Procedure
from procedures.refusals import Refused


def open_questions(job: Import) -> QuerySet[Candidate]:
    return job.candidates.filter(outcome=Candidate.Outcome.UNSURE, is_answered=False)


def free_choices(candidate: Candidate) -> list[Procedure]:
    """The likeliest first, without those that another answer has taken."""
    job = candidate.source
    others = Candidate.objects.filter(source__in=[job, *job.sent_with()], procedure__in=candidate.choices)
    taken = set(others.exclude(pk=candidate.pk).values_list("procedure", flat=True))
    pages = Procedure.objects.select_related("live", "source_page").in_bulk(candidate.choices)
    return [pages[page] for page in candidate.choices if page in pages and page not in taken]


def answer(candidate: Candidate, page_id: int | None, user: User) -> None:
    """None says that it is a new page. An answer can be changed until the import is published."""
    with in_review(candidate.source):
        choices = Candidate.objects.filter(pk=candidate.pk).values_list("choices", flat=True).first()
        candidate.choices = choices or []
        if not choices:
            raise Refused("no-question", f"There is no question about {candidate} any more.")
        if page_id and page_id not in [page.pk for page in free_choices(candidate)]:
            raise Refused("page-taken", "Another page of this import has been matched with that one. Choose again.")
        Candidate.objects.filter(pk=candidate.pk).update(procedure=page_id, is_answered=True)
        said = f"It is {Procedure.objects.get(pk=page_id)}" if page_id else "It is a new page"
        user.log_action("Matched an imported page", candidate, f"In {candidate.source}", said)
        _match_again_if_done(candidate.source)


def answer_all_new(job: Import, user: User) -> None:
    with in_review(job):
        if count := open_questions(job).update(procedure=None, is_answered=True):
            user.log_action("Matched an imported page", job, f"The {count:,} that were in question are new pages")
        _match_again_if_done(job)


def _match_again_if_done(job: Import) -> None:
    if not open_questions(job).exists():
        match_again(job)


def match_again(job: Import) -> None:
    """Has the worker bring its review up to date, and those of the files that were sent with it."""
    Import.objects.filter(pk__in=[job.pk, *job.sent_with().values_list("pk", flat=True)]).filter(
        status=Import.Status.READY
    ).update(is_matched=False)
