"""Adding, moving and closing shop notes and flags."""

import uuid

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_http_methods, require_POST

from procedures.access import editors_only, signed_in
from procedures.actions.remarks import add_remark, close_remark, place_remark
from procedures.forms.editing import MoveRemarkForm, RemarkForm
from procedures.models import Remark, Revision
from procedures.views.forms import form_page, own_page, posted, redirect_back
from procedures.views.refusing import showing_refusal


@require_http_methods(["GET", "HEAD", "POST"])
@editors_only
def move(request: HttpRequest, remark_id: int) -> HttpResponse:
    remark = get_object_or_404(Remark, pk=remark_id, closed_at=None)
    live, back = remark.procedure.live or remark.revision, remark.procedure.get_absolute_url()
    form = MoveRemarkForm(posted(request), revision=live, initial={"step": remark.step_uid})
    if form.is_valid():
        place_remark(remark, live, live.step_keys.get(form.cleaned_data["step"], ""), signed_in(request))
        return redirect(back)
    return form_page(request, form, "Move a note or flag", back=back, button="Move it", lead=remark.text)


@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest, revision_id: int) -> HttpResponse:
    revision = get_object_or_404(Revision, pk=revision_id)
    step = request.GET.get("step", "")
    if step and step not in revision.document.steps:
        raise Http404
    back = own_page(request.GET.get("next", ""), revision.procedure.get_absolute_url())
    form = RemarkForm(posted(request), initial={"key": uuid.uuid4(), "kind": Remark.Kind.NOTE})
    if form.is_valid():
        kind, text, key = (form.cleaned_data[name] for name in ("kind", "text", "key"))
        add_remark(revision, step, kind, text, key=key, user=signed_in(request))
        return redirect(back)
    heading = f"{revision.document.steps[step].name}: note or flag" if step else "Note or flag this page"
    return form_page(request, form, heading, back=back, lead=revision.document.title)


@require_POST
def close(request: HttpRequest, remark_id: int) -> HttpResponse:
    remark = get_object_or_404(Remark, pk=remark_id)
    with showing_refusal(request):
        close_remark(remark, signed_in(request))
    return redirect_back(request, remark.procedure.get_absolute_url())
