"""A refusal, for a view that redirects whether or not its action went through."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest

from procedures.refusals import Refused


@contextmanager
def showing_refusal(request: HttpRequest) -> Iterator[None]:
    """A refusal ends the block, and stands at the top of the next page."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))
