"""A procedure's revisions: diffs, going back, vouching and withdrawing."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from procedures.access import editors_only, signed_in
from procedures.actions import drafts
from procedures.forms.editing import ReasonForm, VouchForm
from procedures.models import Procedure, Revision
from procedures.queries.retitling import broken_by
from procedures.rendering.diffs import compare
from procedures.rendering.presenter import Presenter
from procedures.views.downloads import logged_download
from procedures.views.forms import form_page, posted
from procedures.views.library import usual_vehicle
from procedures.views.paging import page_of
from procedures.views.refusing import showing_refusal
from procedures.views.spreadsheets import csv_of, wants_csv


@require_safe
@editors_only
def history(request: HttpRequest, procedure_id: int) -> HttpResponseBase:
    procedure = get_object_or_404(Procedure, pk=procedure_id, live__isnull=False)
    revisions = procedure.revisions.select_related("author", "sign_off", "withdrawal__user").defer("source", "compiled")
    if wants_csv(request):
        columns = {"revision": "number", "reason": "reason", "author": "author__name", "published": "published_at"}
        return logged_download(
            request,
            procedure,
            csv_of("revisions", revisions.order_by("-number"), **columns, checked="sign_off__checked_at"),
        )
    context = {"procedure": procedure, "page": page_of(request, revisions.order_by("-number"))}
    return render(request, "procedures/editor/history.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@editors_only
def revision(request: HttpRequest, revision_id: int) -> HttpResponse:
    revision = get_object_or_404(Revision.objects.select_related("procedure__live", "author"), pk=revision_id)
    procedure, user = revision.procedure, signed_in(request)
    form = ReasonForm(posted(request), initial={"seen_live": procedure.live.number if procedure.live else 0})
    if form.is_valid():
        with showing_refusal(request):
            restored = drafts.revert(revision, user=user, **form.cleaned_data)
            messages.success(request, f"That text is published again, as revision {restored.number}.")
            return redirect(procedure)
        return redirect("history", procedure.pk)
    previous = procedure.revisions.filter(number=revision.number - 1).first()
    context = {
        "procedure": procedure,
        "shown": revision,
        "previous": previous,
        "diff": compare(previous.source, revision.source) if previous else None,
        "form": form if procedure.is_withdrawn or revision != procedure.live else None,
        "broken": broken_by(procedure, revision.document),
        "presenter": Presenter.of(revision, usual_vehicle(procedure.manual), user.units),
    }
    return render(request, "procedures/editor/revision.html", context, status=400 if form.errors else 200)


@require_http_methods(["GET", "HEAD", "POST"])
@editors_only
def vouch(request: HttpRequest, procedure_id: int) -> HttpResponse:
    procedure = get_object_or_404(Procedure, pk=procedure_id)
    if procedure.live is None:
        raise Http404
    form = VouchForm(posted(request), initial={"seen_live": procedure.live.number})
    if form.is_valid():
        reason, seen_live = form.cleaned_data["reason"], form.cleaned_data["seen_live"]
        with showing_refusal(request):
            drafts.vouch(procedure, reason, signed_in(request), seen_live=seen_live)
            messages.success(request, f"{procedure} is no longer held back.")
        return redirect(procedure)
    reasons = " ".join(procedure.live.document.held_back)
    lead = f"Technicians will follow it exactly as it stands, on your word. The count found this: {reasons}"
    back = procedure.get_absolute_url()
    return form_page(request, form, f"Vouch for {procedure}", back=back, button="Vouch for it", lead=lead)


@require_http_methods(["GET", "HEAD", "POST"])
@editors_only
def withdraw(request: HttpRequest, procedure_id: int) -> HttpResponse:
    procedure = get_object_or_404(Procedure, pk=procedure_id)
    if procedure.live is None:
        raise Http404
    form = ReasonForm(posted(request), initial={"seen_live": procedure.live.number})
    if form.is_valid():
        with showing_refusal(request):
            drafts.withdraw(procedure, user=signed_in(request), **form.cleaned_data)
        return redirect("history", procedure.pk)
    lead = "It leaves the library and search. Its history and past runs stay, and you can bring it back."
    back = procedure.get_absolute_url()
    return form_page(request, form, f"Withdraw {procedure}", back=back, button="Withdraw", lead=lead)
