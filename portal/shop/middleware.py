from typing import Any

from django.contrib.auth.middleware import AuthenticationMiddleware
from django.http import HttpRequest
from django.utils import timezone

from portal.shop.context import shop_in_use
from portal.shop.sessions import session_row, user_of


class VisitorMiddleware(AuthenticationMiddleware):
    """Finds who is asking and which edition of the library they get, and shows times in their shop's zone."""

    def __call__(self, request: HttpRequest) -> Any:
        request.user = user_of(request)
        if row := session_row(request):
            vars(request)["edition"] = vars(row)["edition"]
        shop = shop_in_use(request) if request.user.is_authenticated else None
        with timezone.override(shop.zone if shop else None):
            return self.get_response(request)
