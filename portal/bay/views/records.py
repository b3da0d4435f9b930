"""What runs have recorded: the path on a flowchart, photos, and facts about a car."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from portal.accounts.access import run_writers_only
from portal.bay.actions import set_fact
from portal.bay.logs import read_log
from portal.bay.models import StepNote
from portal.bay.runs import load_run
from portal.shop.models import Car
from procedures.core.engine.moves import Answer
from procedures.core.format.flowchart import flowchart
from procedures.queries.links import procedure_url
from procedures.views.files import send_file


@require_safe
def chart(request: HttpRequest, run_id: int) -> HttpResponse:
    run = load_run(run_id)
    log = read_log(run)
    frame = log.walk.frame
    here = (visit for visit in log.walk.path if visit.frame.source == frame.source)
    taken = [(visit.placed.key, visit.move.branch) for visit in here if isinstance(visit.move, Answer)]
    procedure = log.revision_of(frame).procedure
    context = {
        "run": run,
        "procedure": procedure,
        "revision": log.revision_of(frame),
        "order": run.order,
        "title": frame.document.title,
        "chart": flowchart(frame.document, taken, frame.placed.key if log.walk.status == "asking" else ""),
        "step_url": procedure_url(run.vehicle, procedure.pk),
    }
    return render(request, "bay/chart.html", context)


@require_safe
def photo(request: HttpRequest, step_note_id: int) -> HttpResponseBase:
    return send_file(get_object_or_404(StepNote, pk=step_note_id).photo, f"photo-{step_note_id}.jpg", "image/jpeg")


@require_POST
@run_writers_only
def forget_fact(request: HttpRequest, car_id: int) -> HttpResponse:
    car = get_object_or_404(Car, pk=car_id)
    set_fact(car.pk, request.POST.get("fact", ""), None)
    return redirect(car)
