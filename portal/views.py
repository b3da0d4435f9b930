"""The health check and the error pages."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe


@require_safe
@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


def problem(request: HttpRequest, status: int, heading: str, advice: str) -> HttpResponse:
    return render(request, "problem.html", {"heading": heading, "advice": advice}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "It was malformed or too large: a form takes 200 files and 20 MB of typed text. Nothing was saved."
    return HttpResponse(f"Baybook could not read that request. {advice}", content_type="text/plain", status=400)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, "Your role cannot do this", "Ask an admin, or sign in as someone who can.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 404, "There is no such page", "It may have been withdrawn, or the address may be mistyped.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem(request, 403, "That form has expired", "Nothing was saved. Go back, reload the page and try again.")
