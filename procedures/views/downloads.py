"""Downloads that are for admins only."""

from django.http import HttpRequest, HttpResponseBase

from procedures.access import signed_in


def logged_download(request: HttpRequest, name: object, response: HttpResponseBase) -> HttpResponseBase:
    """These take the shop's data away, so the admin log has them although they change nothing."""
    if request.method == "GET":
        signed_in(request).log_action("Downloaded a file", name, f"From {request.path}")
    return response
