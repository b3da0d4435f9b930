"""Each published page as HTML, so that its first reader waits no longer than any other."""

from django.db import transaction

from procedures.core.format.document import Document
from procedures.models import Procedure, RenderedPage
from procedures.rendering.stored_pages import render_pages, renderer_version

PAGES_A_BATCH = 20


def rendered_pages_for(procedure: Procedure, document: Document) -> list[RenderedPage]:
    return [
        RenderedPage(procedure=procedure, units=units, version=renderer_version(), content=content)
        for units, content in render_pages(document)
    ]


@transaction.atomic
def render_outdated() -> bool:
    """Renders a few of the pages that another release published, and says whether there were any."""
    current = RenderedPage.objects.filter(version=renderer_version()).values("procedure")
    outdated = Procedure.objects.published().exclude(pk__in=current).order_by()
    # One that is locked is being published. The others are read only once they cannot change.
    ids = list(outdated.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True)[:PAGES_A_BATCH])
    RenderedPage.objects.filter(procedure__in=ids).delete()
    procedures = Procedure.objects.filter(pk__in=ids).select_related("live")
    RenderedPage.objects.bulk_create(
        row for one in procedures if one.live for row in rendered_pages_for(one, one.live.document)
    )
    return bool(ids)
