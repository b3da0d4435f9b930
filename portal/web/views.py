"""The health check and the error pages."""

import sys

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import DisallowedHost
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from portal.web.outages import NO_DATABASE, OWN_FAULT, Outage, outage_behind


@require_safe
@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error as error:
        cause = (outage_behind(error) or NO_DATABASE).heading
        return HttpResponse(f"{cause}.\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


def problem(request: HttpRequest, status: int, heading: str, advice: str) -> HttpResponse:
    return render(request, "problem.html", {"heading": heading, "advice": advice}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Django calls it a bad request when a session cannot be saved, whatever the cause.
    if outage := outage_behind(exception):
        return _explain(request, outage)
    advice = "It was malformed or too large: a form takes 200 files and 20 MB of typed text. Nothing was saved."
    if isinstance(exception, DisallowedHost):
        advice = "It names a host that is not in this server's BAYBOOK_HOSTS. Ask an admin to add the name there."
    return HttpResponse(f"Baybook could not read that request. {advice}", content_type="text/plain", status=400)


def server_error(request: HttpRequest) -> HttpResponse:
    return _explain(request, outage_behind(sys.exception()) or OWN_FAULT)


def _explain(request: HttpRequest, outage: Outage) -> HttpResponse:
    if request.path_info.startswith("/api/"):
        return JsonResponse({"code": outage.code, "detail": str(outage)}, status=outage.status)
    # Without the request, so that nothing on the page asks the database.
    return HttpResponse(render_to_string("500.html", {"outage": outage}), status=outage.status)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, "Your role cannot do this", "Ask an admin, or sign in as someone who can.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 404, "There is no such page", "It may have been withdrawn, or the address may be mistyped.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem(request, 403, "That form has expired", "Nothing was saved. Go back, reload the page and try again.")
