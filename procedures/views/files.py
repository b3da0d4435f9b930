"""Stored files. They go only to signed-in users, and never as something a browser would run."""

from pathlib import Path

from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from procedures.access import editors_only
from procedures.importers.readers.pdf import render_page
from procedures.models import Figure, Import
from procedures.views.review import visible_candidate

PICTURE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".bmp": "image/bmp",
    ".svg": "image/svg+xml",
}
_INERT = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"}
_never_changes = cache_control(private=True, max_age=86400)


def _send(file: FieldFile, name: str, content_type: str | None) -> FileResponse:
    if not file or not file.storage.exists(file.name or ""):
        raise Http404
    return FileResponse(
        file.open("rb"),
        filename=name,
        as_attachment=content_type is None,
        content_type=content_type or "application/octet-stream",
        headers=_INERT,
    )


@require_safe
@_never_changes
def figure(request: HttpRequest, figure_id: int) -> HttpResponseBase:
    figure = get_object_or_404(Figure, pk=figure_id)
    return _send(figure.file, figure.name, PICTURE_TYPES.get(Path(figure.name).suffix.lower()))


@require_safe
@editors_only
def original(request: HttpRequest, import_id: int) -> HttpResponseBase:
    job = get_object_or_404(Import, pk=import_id)
    return _send(job.original, job.name, None)


@require_safe
@_never_changes
def source_page(request: HttpRequest, candidate_id: int, page: int) -> HttpResponse:
    candidate = visible_candidate(request, candidate_id)
    if page not in candidate.pdf_pages or candidate.member:
        raise Http404
    picture = render_page(Path(candidate.source.original.path), page)
    return HttpResponse(picture, content_type="image/png" if picture.startswith(b"\x89PNG") else "image/jpeg")
