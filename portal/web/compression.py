from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware


class CompressPagesMiddleware(GZipMiddleware):
    """A bay's Wi-Fi is often poor. Files are left alone: they are packed already, and a download needs its length."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_page = not response.streaming and response.get("Content-Type", "").startswith(("text/", "application/json"))
        return super().process_response(request, response) if is_page else response
