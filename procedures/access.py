"""Who is asking. The library knows users only through Django's permission names."""

from collections.abc import Callable
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

from django.conf import settings
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponseBase
from django.utils.module_loading import import_string

if TYPE_CHECKING:
    from portal.accounts.models import User as User
else:
    from django.contrib.auth.base_user import AbstractBaseUser as User

EDIT_LIBRARY = "library.edit"

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


def admin_guard(permission: str) -> Callable[[View], View]:
    """A decorator that asks for the permission, and lets the site log what is then done."""

    def guard(view: View) -> View:
        @wraps(view)
        def watched(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            return import_string(settings.ADMIN_VIEW_WATCHER)(request, partial(view, request, *args, **kwargs))

        return cast(View, permission_required(permission, raise_exception=True)(watched))

    return guard


editors_only = admin_guard(EDIT_LIBRARY)


def signed_in(request: HttpRequest) -> User:
    """The middleware has already turned everyone else away."""
    return cast(User, request.user)


def is_htmx(request: HttpRequest) -> bool:
    return bool(getattr(request, "htmx", False))
