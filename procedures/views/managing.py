"""Adding and correcting vehicles, manuals and codes."""

from collections.abc import Callable
from typing import TypeVar

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from procedures.access import User, editors_only, signed_in
from procedures.actions.delete import remove_code_note, remove_manual, remove_vehicle
from procedures.actions.details import add_vehicle, save_details
from procedures.forms.base import ModelEditForm
from procedures.forms.catalogue import CodeNoteForm, ManualForm, VehicleForm
from procedures.models import CodeNote, Manual, VehicleModel
from procedures.queries.codes import codes_of
from procedures.views.forms import form_page, is_saved, posted
from procedures.views.refusing import showing_refusal

Entry = TypeVar("Entry", VehicleModel, Manual)


def removing(request: HttpRequest, remove: Callable[[], object], then: str) -> HttpResponse:
    """What a form's Remove button does."""
    with showing_refusal(request):
        remove()
        messages.success(request, "Removed.")
        return redirect(then)
    return redirect(request.path)


def _details_page(
    request: HttpRequest,
    form: ModelEditForm[Entry],
    heading: str,
    what: str,
    *,
    remove: Callable[[Entry, User], None],
    add: Callable[[Entry, User], Entry] | None = None,
    lead: str = "",
) -> HttpResponse:
    """Add, correct or remove the form's vehicle or manual. `add` stands in for saving a new one."""
    entry, user = form.instance, signed_in(request)
    if entry.pk and "remove" in request.POST:
        return removing(request, lambda: remove(entry, user), "library")
    # Taken first, because checking the form writes what was typed into the entry.
    back = entry.get_absolute_url() if entry.pk else "library"
    if add and not entry.pk and form.is_valid():
        return redirect(add(entry, user))
    if is_saved(form, lambda: save_details(form, what, user)):
        return redirect(form.instance)
    return form_page(request, form, heading, back=back, lead=lead, can_remove=bool(entry.pk))


@require_http_methods(["GET", "HEAD", "POST"])
@editors_only
def vehicle(request: HttpRequest, vehicle_id: int | None = None) -> HttpResponse:
    vehicle = VehicleModel() if vehicle_id is None else get_object_or_404(VehicleModel, pk=vehicle_id)
    heading = f"Edit the {vehicle}" if vehicle.pk else "Add a vehicle"
    form = VehicleForm(posted(request), instance=vehicle)
    return _details_page(request, form, heading, "a vehicle", remove=remove_vehicle, add=add_vehicle)


@require_http_methods(["GET", "HEAD", "POST"])
@editors_only
def manual(request: HttpRequest, manual_id: int | None = None) -> HttpResponse:
    manual = Manual() if manual_id is None else get_object_or_404(Manual, pk=manual_id)
    heading = f"Edit {manual}" if manual.pk else "Start a manual"
    initial = {} if manual.pk else {"vehicles": VehicleModel.objects.filter(slug=request.GET.get("vehicle"))}
    form = ManualForm(posted(request), instance=manual, initial=initial)
    lead = "For a model or year that is not listed, add the vehicle in the library first."
    return _details_page(request, form, heading, "a manual", remove=remove_manual, lead=lead)


@require_http_methods(["GET", "HEAD", "POST"])
@editors_only
def code_note(request: HttpRequest, vehicle_slug: str) -> HttpResponse:
    vehicle = get_object_or_404(VehicleModel, slug=vehicle_slug)
    back = reverse("codes", args=[vehicle.slug])
    note = CodeNote(vehicle=vehicle)
    for known in codes_of(vehicle, request.GET.get("code", "")):
        note = known.note or CodeNote(vehicle=vehicle, code=known.code, meaning=known.meaning)
    if note.pk and "remove" in request.POST:
        return removing(request, lambda: remove_code_note(note, signed_in(request)), back)
    heading = f"{note.code or 'A code'} on the {vehicle}"
    form = CodeNoteForm(posted(request), instance=note)
    if is_saved(form, lambda: save_details(form, "a code", signed_in(request))):
        return redirect("code", vehicle.slug, form.instance.code)
    lead = 'To give a code a procedure, list it under "codes:" at the top of that procedure.'
    return form_page(request, form, heading, back=back, lead=lead, can_remove=bool(note.pk))
