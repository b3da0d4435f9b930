"""Keep a page checked through a change that says nothing new."""

from collections.abc import Sequence

from django.db.models import F

from procedures.core.format.identity import says_the_same
from procedures.models import Procedure, Revision, SignOff
from procedures.queries.links import bound_links


def carry_sign_offs(procedures: Sequence[Procedure]) -> None:
    """A page stays checked when its new revision changes only its title, its steps' numbers or its links' labels."""
    sign_offs = SignOff.objects.filter(
        revision__procedure__in=procedures,
        revision__number=F("revision__procedure__live__number") - 1,
        revision__procedure__live__sign_off=None,
        revision__withdrawal=None,
    )
    for sign_off in sign_offs.select_related("revision__procedure__live"):
        old, new = sign_off.revision, sign_off.revision.procedure.live
        if new and says_the_same(old.document, new.document, _targets(old), _targets(new)):
            SignOff.objects.create(revision=new, checked_by_id=sign_off.checked_by_id, checked_at=sign_off.checked_at)


def _targets(revision: Revision) -> dict[str, str]:
    return {key: " ".join(map(str, sorted(pages))) for key, pages in bound_links([revision.pk])[revision.pk].items()}
