"""The plain page that most forms stand on."""

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def form_page(
    request: HttpRequest, form: BaseForm, heading: str, *, back: str, button: str = "Save", lead: str = ""
) -> HttpResponse:
    context = {"form": form, "heading": heading, "back": resolve_url(back), "button": button, "lead": lead}
    return render(request, "forms/page.html", context, status=400 if form.errors else 200)


def redirect_back(request: HttpRequest, otherwise: str) -> HttpResponse:
    """To the form's `next`, if that is one of our own pages."""
    wanted = request.POST.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return HttpResponseRedirect(wanted if is_ours else resolve_url(otherwise))
