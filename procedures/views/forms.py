"""The plain page that most forms stand on."""

from collections.abc import Callable

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme

from procedures.edits import Clash
from procedures.forms.base import BaseEditForm
from procedures.refusals import Refused


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def is_saved(form: BaseForm, save: Callable[[], object]) -> bool:
    """Saves a valid form. A refusal is shown on the form, with what was typed."""
    if not form.is_valid():
        return False
    try:
        save()
    except Refused as refusal:
        if isinstance(refusal, Clash) and isinstance(form, BaseEditForm):
            form.show_clash(refusal)
        else:
            form.add_error(None, str(refusal))
    return not form.errors


def form_page(
    request: HttpRequest,
    form: BaseForm,
    heading: str,
    *,
    back: str,
    button: str = "Save",
    lead: str = "",
    can_remove: bool = False,
) -> HttpResponse:
    context = {
        "form": form,
        "heading": heading,
        "back": resolve_url(back),
        "button": button,
        "lead": lead,
        "can_remove": can_remove,
    }
    return render(request, "forms/page.html", context, status=400 if form.errors else 200)


def own_page(wanted: str, otherwise: str) -> str:
    """An address that came with the request is used only if it is on this site."""
    is_local = wanted.startswith("/") and wanted.isprintable() and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if is_local else resolve_url(otherwise)


def redirect_back(request: HttpRequest, otherwise: str) -> HttpResponse:
    return HttpResponseRedirect(own_page(request.POST.get("next", ""), otherwise))
