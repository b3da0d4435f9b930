"""Who is asking. The library knows users only through Django's permission names."""

from typing import TYPE_CHECKING, cast

from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest

if TYPE_CHECKING:
    from portal.accounts.models import User as User
else:
    from django.contrib.auth.base_user import AbstractBaseUser as User

EDIT_LIBRARY = "library.edit"

editors_only = permission_required(EDIT_LIBRARY, raise_exception=True)


def signed_in(request: HttpRequest) -> User:
    """The middleware has already turned everyone else away."""
    return cast(User, request.user)


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))
