"""What every request and reply goes through, whichever page it is for."""

from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.cache import patch_vary_headers
from django.utils.deprecation import MiddlewareMixin

from portal.api.access import Bearer
from portal.web.gateway.request_body import BODY_ERROR, BODY_PENDING
from portal.web.views import problem
from procedures.access import EDIT_LIBRARY
from procedures.extract.limits import MAX_UPLOAD_BYTES

_ONLY_OUR_OWN = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
LARGEST_REQUEST = 40_000_000
_ROOM_FOR_FIELDS = 1_000_000


class PageHeadersMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        response.headers.setdefault("Content-Security-Policy", _ONLY_OUR_OWN)
        # On a shared tablet, Back must not show an old step or the last user's pages.
        response.headers.setdefault("Cache-Control", "no-store")
        patch_vary_headers(response, ["HX-Request"])
        return response


class RefuseBadInputMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if error := request.META.get(BODY_ERROR):
            raise error
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > LARGEST_REQUEST:
            # Only a manual is larger than a photo, so nobody else can fill the disk with one request.
            limit = MAX_UPLOAD_BYTES if request.user.has_perm(EDIT_LIBRARY) else LARGEST_REQUEST
            if int(length) > limit + _ROOM_FOR_FIELDS:
                advice = f"One upload can hold {limit // 10**6:,} MB. Send files one at a time, or split them."
                return problem(request, 413, "That upload is too large", advice)
        # Postgres cannot hold NUL. Forms refuse it themselves; addresses are checked here.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return problem(request, 400, "That address cannot be read", "It holds a NUL character.")
        return self.get_response(request)

    def process_view(self, request: HttpRequest, *_: object) -> HttpResponse | None:
        """Before a large body is taken in, the gateway asks whether its sender may send one. No view runs for that."""
        if not request.META.get(BODY_PENDING):
            return None
        is_api = request.path_info.startswith("/api/")
        if Bearer()(request) if is_api else request.user.is_authenticated:
            return HttpResponse(status=HTTPStatus.CONTINUE)
        if is_api:
            return JsonResponse({"detail": "Unauthorized"}, status=401)
        return problem(request, 413, "That form is too large", "Nothing was saved. Sign in, then send it again.")
