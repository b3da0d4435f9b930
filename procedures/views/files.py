"""Stored files. They go only to signed-in users, and never as something a browser would run."""

import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from procedures.access import editors_only
from procedures.extract.readers.pdf import render_page
from procedures.extract.results import UnreadableFile
from procedures.models import Candidate, Figure, Import
from procedures.stored import local_path
from procedures.views.downloads import logged_download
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


def send_file(file: FieldFile, name: str, content_type: str | None) -> FileResponse:
    """Without a type, it is a download. The type is never taken from the file's own name or bytes."""
    if not file:
        raise Http404
    try:
        opened = file.open("rb")
    except FileNotFoundError as error:
        raise Http404 from error
    return FileResponse(
        opened,
        filename="".join(filter(str.isprintable, name)),
        as_attachment=content_type is None,
        content_type=content_type or "application/octet-stream",
        headers=_INERT,
    )


@require_safe
@_never_changes
def figure(request: HttpRequest, figure_id: int) -> HttpResponseBase:
    figure = get_object_or_404(Figure, pk=figure_id)
    return send_file(figure.file, figure.name, PICTURE_TYPES.get(Path(figure.name).suffix.lower()))


@require_safe
@editors_only
def original(request: HttpRequest, import_id: int) -> HttpResponseBase:
    job = get_object_or_404(Import, pk=import_id)
    return logged_download(request, job, send_file(job.original, job.name, None))


@require_safe
@_never_changes
def source_page(request: HttpRequest, candidate_id: int, page: int) -> HttpResponse:
    candidate = visible_candidate(request, candidate_id)
    if page not in candidate.pdf_pages or not candidate.source.original:
        raise Http404
    try:
        with _pdf_of(candidate) as pdf:
            picture = render_page(pdf, page)
    except (UnreadableFile, KeyError, FileNotFoundError, zipfile.BadZipFile) as error:
        raise Http404 from error
    return HttpResponse(picture, content_type="image/jpeg", headers=_INERT)


@contextmanager
def _pdf_of(candidate: Candidate) -> Iterator[Path]:
    with local_path(candidate.source.original) as original:
        if not candidate.source_path:
            yield original
            return
        with (
            zipfile.ZipFile(original) as archive,
            archive.open(candidate.source_path) as packed,
            NamedTemporaryFile() as copy,
        ):
            shutil.copyfileobj(packed, copy)
            copy.flush()
            yield Path(copy.name)
