"""Reviewing a draft, and publishing it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from procedures.access import editors_only, signed_in
from procedures.actions import drafts
from procedures.actions.publish import count_defects
from procedures.forms.editing import PublishForm
from procedures.models import Procedure
from procedures.queries.retitling import broken_by
from procedures.refusals import Refused
from procedures.rendering.diffs import compare
from procedures.views.forms import posted


@require_http_methods(["GET", "HEAD", "POST"])
@editors_only
def publish(request: HttpRequest, procedure_id: int) -> HttpResponse:
    procedure = get_object_or_404(Procedure.objects.select_related("live", "manual"), pk=procedure_id)
    user, live = signed_in(request), procedure.live
    if drafts.bring_up_to_date(procedure, user) and live:
        who = live.author or "An import"
        messages.warning(
            request, f"{who} published revision {live.number} meanwhile. It is now merged into your draft."
        )
    draft = procedure.drafts.filter(editor=user).first()
    if draft is None or (live and not procedure.is_withdrawn and draft.source.strip() == live.source.strip()):
        messages.info(request, "You have no unpublished changes to this page.")
        return redirect(procedure if live else procedure.manual)
    form = PublishForm(posted(request), initial={"stamp": draft.stamp})
    if form.is_valid():
        try:
            revision = drafts.publish_draft(procedure, user, **form.cleaned_data)
        except Refused as refusal:
            # A tick speaks for the text that was reviewed, and for no other.
            kept = {"reason": form.cleaned_data["reason"]} if refusal.code == "stale" else request.POST.dict()
            form = PublishForm(kept | {"stamp": draft.stamp})
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"Revision {revision.number} is published.")
            return redirect(procedure)
    document, findings = drafts.examine_draft(procedure, draft.source)
    if not count_defects(findings):
        del form.fields["accepts_defects"]
    if document.held_back:
        del form.fields["is_checked"]
    context = {
        "procedure": procedure,
        "form": form,
        "findings": findings,
        "has_errors": any(finding.severity == "error" for finding in findings),
        "broken": broken_by(procedure, document),
        "diff": compare(live.source if live else "", draft.source),
    }
    return render(request, "procedures/editor/publish.html", context, status=400 if form.is_bound else 200)
