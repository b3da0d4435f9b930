from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from portal.accounts.addresses import client_address
from procedures.access import is_htmx


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        if request.user.is_authenticated:
            request.user.address = client_address(request)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> Any:
        # htmx would follow a redirect and put the sign-in page inside the step. A reload leads there and back.
        if is_htmx(request):
            return HttpResponse(status=401, headers={"HX-Refresh": "true"})
        # An address that only takes a POST is nowhere to come back to.
        if request.method == "POST":
            return redirect_to_login("/")
        return super().handle_no_permission(request, view_func)
