"""The run screen: one step at a time."""

import uuid
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from portal.bay.actions import record_move
from portal.bay.forms import MoveForm
from portal.bay.logs import RunLog
from portal.bay.models import Run
from portal.shop.context import take_in_hand
from procedures.access import is_htmx, signed_in
from procedures.core.document import Section, ToProcedure, slug
from procedures.models import Procedure
from procedures.presenting import Presenter
from procedures.refusals import Refused


@require_http_methods(["GET", "HEAD", "POST"])
def run(request: HttpRequest, run_id: int) -> HttpResponse:
    runs = Run.objects.select_related(
        "order__car__vehicle", "order__customer", "vehicle", "revision__sign_off", "revision__procedure__manual"
    )
    run = get_object_or_404(runs.defer("revision__source"), pk=run_id)
    if request.method != "POST":
        take_in_hand(request, run.order)
        return _show(request, run)
    if not request.user.has_perm("runs.write"):
        raise PermissionDenied
    form = MoveForm(request.POST)
    try:
        if not form.is_valid():
            raise Refused("illegal-move", str(next(iter(form.errors.values()))[0]))
        key, position = form.cleaned_data["key"], form.cleaned_data["position"]
        record_move(run, form.move(), key=key, position=position, user=signed_in(request))
    except Refused as refusal:
        run.order.refresh_from_db()
        return _show(request, run, refusal)
    return _show(request, run) if is_htmx(request) else redirect(run)


def _show(request: HttpRequest, run: Run, refusal: Refused | None = None) -> HttpResponse:
    log = RunLog(run, list(run.events.select_related("user")))
    manual = run.revision.procedure.manual
    presenter = Presenter(run.revision.document, run.vehicle, manual)
    context: dict[str, Any] = {
        "run": run,
        "order": run.order,
        "revision": run.revision,
        "manual": manual,
        "log": log,
        "walk": log.walk,
        "presenter": presenter,
        "key": uuid.uuid4(),
        "can_answer": run.order.is_open and request.user.has_perm("runs.write"),
        "openings": _openings(log),
        "onward": _onward(log, presenter),
        "refusal": refusal,
        "typed": request.POST if refusal else {},
    }
    status = 200 if refusal is None else 400 if refusal.code == "illegal-move" else 409
    return render(request, "bay/run.html#run" if is_htmx(request) else "bay/run.html", context, status=status)


def _openings(log: RunLog) -> list[Section]:
    """The sections whose opening words, warnings among them, the technician is passing at this step."""
    here, sections = log.walk.placed.section, log.walk.document.sections
    if log.walk.status != "asking" or (log.last and log.last.placed.section is here):
        return []
    passed = sections[: sections.index(here)] if log.last is None else ()
    return [section for section in (*passed, here) if section.blocks]


def _onward(log: RunLog, presenter: Presenter) -> list[Procedure]:
    """The procedures that the last answer sends the technician on to."""
    target = log.last.branch.target if log.last and log.last.branch else None
    targets = presenter.targets.get(slug(target.link.title), []) if isinstance(target, ToProcedure) else []
    return [procedure for procedure in targets if procedure.kind != Procedure.Kind.PAGE]
