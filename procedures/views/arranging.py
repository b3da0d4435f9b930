"""An admin arranges a manual's contents, one folder at a time."""

from django.contrib import messages
from django.db.models import Count, Q
from django.db.models.functions import Length
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from procedures.access import editors_only, signed_in
from procedures.actions import contents
from procedures.forms.contents import FolderForm
from procedures.models import ContentsEntry, Manual
from procedures.models.contents import arranging_url
from procedures.queries.contents import trail_of, with_trails
from procedures.views.forms import form_page, is_saved, posted, redirect_back
from procedures.views.library import usual_vehicle
from procedures.views.paging import number_in, page_of
from procedures.views.refusing import showing_refusal

ENTRIES_A_PAGE = 100
MOST_FOUND = 30
MOST_WORDS = 10


def folder_in(manual: Manual, folder_id: int | None) -> ContentsEntry | None:
    return get_object_or_404(manual.contents.folders(), pk=folder_id) if folder_id else None


def _sent_entry(request: HttpRequest, name: str) -> ContentsEntry | None:
    """Only its id. The action looks it up once the manual is locked."""
    return ContentsEntry(pk=number_in(request.POST, name) or 0) if request.POST.get(name) else None


@require_safe
@editors_only
def arrange(request: HttpRequest, manual_id: int, folder_id: int | None = None) -> HttpResponse:
    """With `?moving=`, the admin walks or searches the folders for somewhere to put that entry."""
    manual = get_object_or_404(Manual, pk=manual_id)
    folder = folder_in(manual, folder_id)
    moving = manual.contents.filter(pk=number_in(request.GET, "moving") or 0).first()
    children = manual.contents.filter(parent=folder)
    listed = children.select_related("procedure").annotate(size=Count("children")).order_by("position", "pk")
    page = page_of(request, listed, ENTRIES_A_PAGE)
    # Moving up or down is going before another entry, or to the end.
    ids = [None, *children.values_list("pk", flat=True), None, None][(page.number - 1) * ENTRIES_A_PAGE :]
    context = {
        "vehicle": usual_vehicle(manual),
        "manual": manual,
        "folder": folder,
        "trail": trail_of(folder) if folder else [],
        "page": page,
        "rows": list(zip(page, ids, ids[2:], ids[3:], strict=False)),
        "moving": moving,
        "can_take": moving and not (folder and moving.pk in folder.path),
        "carried": f"?moving={moving.pk}" if moving else "",
    }
    return render(request, "procedures/arrange.html", context | _found(manual, request.GET.get("find", "")))


def _found(manual: Manual, sought: str) -> dict[str, object]:
    words = sought.replace("\0", "").split()[:MOST_WORDS]
    if not words:
        return {}
    fits = Q(*(Q(title__icontains=word) for word in words))
    folders = manual.contents.folders().filter(fits).order_by(Length("title"), "ancestors__len", "pk")
    pages = manual.procedures.published().filter(fits).order_by(Length("title"), "pk")
    return {
        "sought": " ".join(words),
        "found_folders": with_trails(folders[:MOST_FOUND]),
        "found_pages": pages[:MOST_FOUND],
        "most_found": MOST_FOUND,
    }


@require_http_methods(["GET", "HEAD", "POST"])
@editors_only
def new_folder(request: HttpRequest, manual_id: int) -> HttpResponse:
    manual = get_object_or_404(Manual, pk=manual_id)
    parent = folder_in(manual, number_in(request.GET, "in"))
    back = arranging_url(manual.pk, parent.pk if parent else None)
    form = FolderForm(posted(request), ContentsEntry())
    if is_saved(form, lambda: contents.add_folder(manual, parent, form.cleaned_data["title"], signed_in(request))):
        return redirect(back)
    return form_page(request, form, f"A new folder in {parent or manual}", back=back, button="Add the folder")


@require_http_methods(["GET", "HEAD", "POST"])
@editors_only
def edit_folder(request: HttpRequest, entry_id: int) -> HttpResponse:
    folder = get_object_or_404(ContentsEntry.objects.folders(), pk=entry_id)
    if "remove" in request.POST:
        with showing_refusal(request):
            contents.remove_folder(folder, signed_in(request))
            messages.success(request, f"The folder {folder} is removed. Whatever it held is here.")
            return redirect(arranging_url(folder.manual_id, folder.parent_id))
        return redirect(request.path)
    form = FolderForm(posted(request), folder)
    if is_saved(form, lambda: contents.rename_folder(folder, form.edit(), signed_in(request))):
        return redirect(folder)
    lead = "Removing a folder removes no page. What it holds moves up into its place."
    return form_page(request, form, f"Edit {folder}", back=folder.get_absolute_url(), lead=lead, can_remove=True)


@require_POST
@editors_only
def add_place(request: HttpRequest, manual_id: int) -> HttpResponse:
    manual = get_object_or_404(Manual, pk=manual_id)
    procedure = get_object_or_404(manual.procedures, pk=number_in(request.POST, "procedure") or 0)
    with showing_refusal(request):
        place = contents.add_place(procedure, _sent_entry(request, "folder"), signed_in(request))
        messages.success(request, f"{procedure} is added here. It keeps its other places.")
        return redirect(place)
    return redirect_back(request, arranging_url(manual.pk, None))


@require_POST
@editors_only
def move(request: HttpRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(ContentsEntry, pk=entry_id)
    with showing_refusal(request):
        folder, before = _sent_entry(request, "folder"), _sent_entry(request, "before")
        seen_parent = number_in(request.POST, "seen_parent")
        contents.move_entry(entry, folder, signed_in(request), before=before, seen_parent=seen_parent)
        messages.success(request, f"{entry} is moved.")
        return redirect_back(request, arranging_url(entry.manual_id, folder.pk if folder else None))
    return redirect(arranging_url(entry.manual_id, entry.parent_id))


@require_POST
@editors_only
def remove_place(request: HttpRequest, entry_id: int) -> HttpResponse:
    place = get_object_or_404(ContentsEntry.objects.exclude(procedure=None), pk=entry_id)
    with showing_refusal(request):
        contents.remove_place(place, signed_in(request))
        messages.success(request, f"{place} is taken out of this folder. It keeps its other places.")
    return redirect_back(request, place.get_absolute_url())
