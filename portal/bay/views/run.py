"""The run screen: one step at a time."""

import uuid
from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_http_methods, require_POST

from portal.accounts.access import run_writers_only
from portal.bay.actions import decimal_mark_for, moved_on, record_move, restart_run
from portal.bay.forms import JottingForm, MoveForm, cleaned
from portal.bay.jottings import jot, read_photo
from portal.bay.judging import judge_reading
from portal.bay.logs import RunLog, load_run, read_log
from portal.bay.models import Run
from portal.bay.screen import Screen
from portal.csrf import masked_token
from portal.shop.context import take_in_hand
from procedures.access import is_htmx, signed_in
from procedures.core.moves import OUTCOMES, Answer
from procedures.editions import edition_of
from procedures.refusals import Refused

ENTRIES_SHOWN = 10
_HIDDEN = '<input type="hidden" name="{}" value="{}">'


class _Typed(dict[str, Any]):
    """A template takes far longer over a name that is missing than over one that is empty."""

    def __missing__(self, name: str) -> str:
        return ""


@require_http_methods(["GET", "HEAD", "POST"])
def run(request: HttpRequest, run_id: int) -> HttpResponse:
    if request.method != "POST":
        run = load_run(run_id)
        if run.order:
            take_in_hand(request, run.order)
        return _show(request, read_log(run))
    if not request.user.has_perm("runs.write"):
        raise PermissionDenied
    if "check" in request.POST:
        return _show(request, read_log(load_run(run_id)), judging=True)
    # Only its id is needed: a move reads its run under the lock.
    run = Run(pk=run_id)
    return _attempt(request, run, lambda: _move(request, run))


def _move(request: HttpRequest, run: Run) -> RunLog:
    form = MoveForm(request.POST)
    move = form.move(run)
    # 1,800 is two different numbers, so a reading counts only once the technician has seen how it was read.
    if isinstance(move, Answer) and move.reading and move.reading != request.POST.get("judged", "").strip():
        raise Refused("unseen-reading", "")
    return record_move(
        run, move, key=form.cleaned_data["key"], position=form.cleaned_data["position"], user=signed_in(request)
    )


@require_POST
@run_writers_only
def jotting(request: HttpRequest, run_id: int) -> HttpResponse:
    run = load_run(run_id)

    def save() -> RunLog:
        sent = cleaned(JottingForm(request.POST, request.FILES))
        photo = read_photo(sent["photo"]) if sent["photo"] else b""
        details = {"text": sent["text"], "photo": photo, "number": sent["number"] or 0}
        jot(run, sent["kind"], visit=sent["visit"], key=sent["key"], user=signed_in(request), **details)
        return read_log(load_run(run_id))

    return _attempt(request, run, save)


@require_POST
@run_writers_only
def restart(request: HttpRequest, run_id: int) -> HttpResponse:
    run = load_run(run_id)
    try:
        sent = cleaned(MoveForm(request.POST))
        return redirect(restart_run(run, key=sent["key"], position=sent["position"], user=signed_in(request)))
    except Refused as refusal:
        return _show(request, read_log(load_run(run_id)), refusal)


def _attempt(request: HttpRequest, run: Run, change: Callable[[], RunLog]) -> HttpResponse:
    try:
        log = change()
    except Refused as refusal:
        return _show(request, read_log(load_run(run.pk)), refusal)
    return _show(request, log) if is_htmx(request) else redirect(run)


def _show(request: HttpRequest, log: RunLog, refusal: Refused | None = None, *, judging: bool = False) -> HttpResponse:
    run = log.run
    screen = Screen(log, signed_in(request).units, edition_of(request))
    # What was typed belongs to the step it was typed at, and must not turn up in another's boxes.
    is_same_step = request.POST.get("position", str(log.walk.position)) == str(log.walk.position)
    if not is_same_step and (judging or (refusal and refusal.code == "unseen-reading")):
        refusal = moved_on(log)
    typed = _Typed(request.POST.items() if (refusal or judging) and is_same_step else ())
    judgement = None
    if screen.takes_reading and log.walk.status == "asking" and (typed["reading"] or (judging and is_same_step)):
        try:
            judgement = judge_reading(screen.frame, typed["reading"][:100], decimal_mark_for(run), screen.units)
        except Refused as bad_reading:
            refusal = bad_reading
    entries = log.path if "whole" in request.GET else log.path[-ENTRIES_SHOWN:]
    form_fields = format_html_join("", _HIDDEN, [("csrfmiddlewaretoken", masked_token(request)), ("key", uuid.uuid4())])
    context = {
        "run": run,
        "run_url": run.get_absolute_url(),
        "entries": entries,
        "left_out": len(log.path) - len(entries),
        "order": run.order,
        "vehicle": run.vehicle,
        "log": log,
        "walk": log.walk,
        "screen": screen,
        "revision": screen.revision,
        "manual": screen.revision.procedure.manual,
        "presenter": screen.presenter,
        "remarks": screen.remarks,
        "form_fields": form_fields,
        "move_fields": form_fields + format_html(_HIDDEN, "position", log.walk.position),
        "can_answer": run.is_open and request.user.has_perm("runs.write"),
        "outcomes": OUTCOMES.items(),
        "refusal": refusal,
        "refusal_code": refusal.code if refusal else "",
        "typed": typed,
        # None stops a form from being kept.
        "is_blank": None if typed or refusal else True,
        "visit": str(screen.frame.arrived_at),
        "chosen_step": typed["step"] if typed["step"] in screen.frame.document.steps else "",
        "judgement": judgement,
        "verdict": judgement.verdict if judgement else "",
        "suggested": judgement.branches if judgement else (),
    }
    status = 200 if refusal is None else 409 if refusal.is_conflict else 400
    return render(request, "bay/run.html#run" if is_htmx(request) else "bay/run.html", context, status=status)
