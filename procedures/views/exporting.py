"""Downloading a manual as a pack."""

import tempfile

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from procedures.access import editors_only
from procedures.actions.export import export_manual
from procedures.core.format.document import slug
from procedures.models import Manual
from procedures.refusals import Refused
from procedures.views.downloads import logged_download


@require_safe
@editors_only
def export(request: HttpRequest, manual_id: int) -> HttpResponseBase:
    manual = get_object_or_404(Manual, pk=manual_id)
    packed = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    try:
        export_manual(manual, packed)
    except Refused as refusal:
        packed.close()
        messages.error(request, f"Not exported. {refusal}")
        return redirect(manual)
    packed.seek(0)
    return logged_download(
        request,
        manual,
        FileResponse(packed, as_attachment=True, filename=f"{slug(f'{manual.vehicles.first()} {manual}')}.zip"),
    )
