"""The token in forms. It is Django's, made with one draw of random bytes where Django makes 32.

Each draw lets another thread in, which under load costs more than drawing a page.
"""

import secrets

from django.http import HttpRequest
from django.middleware.csrf import CSRF_ALLOWED_CHARS, get_token

_LETTERS = len(CSRF_ALLOWED_CHARS)


def masked_token(request: HttpRequest) -> str:
    """Different in every reply, so that a reply's compressed length gives nothing away."""
    secret = request.META.get("CSRF_COOKIE")
    if secret is None:
        return get_token(request)
    mask = secrets.token_bytes(len(secret))
    masked = (CSRF_ALLOWED_CHARS.index(letter) + shift for letter, shift in zip(secret, mask, strict=True))
    return "".join([CSRF_ALLOWED_CHARS[number % _LETTERS] for number in (*mask, *masked)])


def token_context(request: HttpRequest) -> dict[str, object]:
    """A browser that has no secret yet is left to Django, which gives it one if the page has a form."""
    return {"csrf_token": masked_token(request)} if "CSRF_COOKIE" in request.META else {}
