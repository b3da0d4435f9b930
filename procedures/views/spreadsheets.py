"""Any list as a CSV file, at the list's own address with `?csv`."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, tzinfo
from decimal import Decimal
from itertools import chain
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from procedures.chunks import in_chunks

# The apostrophe is here too, so that taking one off always gives back what was written.
_ESCAPED = ("=", "+", "-", "@", "'")


def wants_csv(request: HttpRequest) -> bool:
    return "csv" in request.GET


def csv_response(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> StreamingHttpResponse:
    """`rows` is read while the reply is sent, so it may be as long as it likes."""
    content = _lines(chain([header], rows), timezone.get_current_timezone())
    disposition = content_disposition_header(True, f"{name}.csv") or ""
    headers = {"Content-Type": "text/csv; charset=utf-8", "Content-Disposition": disposition}
    return StreamingHttpResponse(content, headers=headers)


def csv_of(name: str, listed: QuerySet[Any, Any], /, **columns: str) -> StreamingHttpResponse:
    """Each of `columns` is a heading, with underscores for spaces, and the lookup that fills it."""
    rows = listed.prefetch_related(None).values_list(*columns.values()).iterator()
    return csv_response(name, [heading.replace("_", " ").capitalize() for heading in columns], rows)


def escape_formula(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(_ESCAPED) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text[:1] == "'" and text[1:].lstrip().startswith(_ESCAPED) else text


def _lines(rows: Iterable[Sequence[object]], zone: tzinfo) -> Iterator[str]:
    # Without this mark, Excel reads UTF-8 as the local code page.
    yield "\ufeff"
    for chunk in in_chunks(rows):
        text = io.StringIO()
        # Text is always quoted, so that a spreadsheet that splits at semicolons cannot find a formula inside it.
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([_cell(one, zone) for one in row] for row in chunk)
        yield text.getvalue()


def _cell(value: object, zone: tzinfo) -> object:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case int() | float() | Decimal():
            return value
        case datetime():
            return value.astimezone(zone).isoformat(" ", "seconds")
    return escape_formula(str(value))
