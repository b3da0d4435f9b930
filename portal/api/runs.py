from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from ninja.pagination import paginate
from pydantic import ConfigDict, StrictInt

from portal.api.library_schemas import StepOut, step_out
from portal.api.paging import Paging
from portal.api.writing import user_who_may
from portal.bay.actions import record_move, start_loose_run, start_run
from portal.bay.forms import MoveForm
from portal.bay.judging import unknown_fact
from portal.bay.logs import RunLog, read_log
from portal.bay.models import Run
from portal.bay.scans import codes_in
from portal.shop.models import WorkOrder
from procedures.core.frames import torque_passes
from procedures.core.scans import read_freeze_frame
from procedures.models import VehicleModel
from procedures.refusals import Refused

router = Router(tags=["bay"])


class ScanText(Schema):
    text: str


class ScanRead(Schema):
    codes: list[str]
    freeze_frame: list[tuple[str, str]]


class RunOut(Schema):
    id: int
    url: str = Field(alias="get_absolute_url")
    order: int | None = Field(alias="order_id")
    vehicle: str = Field(alias="vehicle.slug")
    procedure: int = Field(alias="revision.procedure_id")
    title: str = Field(alias="revision.document.title")
    revision: int = Field(alias="revision.number")
    started_by: str = Field(alias="started_by.username")
    started_at: datetime


class EventOut(Schema):
    position: int
    kind: str
    step: str
    details: dict[str, Any]
    judgement: dict[str, Any] | None
    user: str = Field(alias="user.username")
    at: datetime


class PassToSign(Schema):
    index: int
    fastener: str
    printed: str


class FactToAsk(Schema):
    fact: str
    wording: str


class RunState(Schema):
    run: RunOut
    position: int = Field(alias="walk.position", description="Send this with the next move.")
    status: str = Field(alias="walk.status")
    within: str = Field(alias="walk.frame.document.title", description="The procedure that `step` belongs to.")
    step: StepOut | None
    passes: list[PassToSign] = Field(description="The step's torque passes that are not signed off, in order.")
    fact_to_ask: FactToAsk | None = Field(description="To `tell` before an answer that depends on it.")
    facts: dict[str, bool]
    ending: str
    outcome: str | None
    repairs: list[str]
    left_undone: list[str]
    events: list[EventOut]

    @staticmethod
    def resolve_step(log: RunLog) -> StepOut | None:
        return step_out(log.walk.frame.document, log.walk.placed) if log.walk.status == "asking" else None

    @staticmethod
    def resolve_passes(log: RunLog) -> list[dict[str, object]]:
        passes = torque_passes(log.walk.placed) if log.walk.status == "asking" else []
        return [
            {"index": index, "fastener": torque.fastener, "printed": printed}
            for index, (torque, printed) in enumerate(passes)
            if index >= log.walk.frame.passes_signed
        ]

    @staticmethod
    def resolve_fact_to_ask(log: RunLog) -> dict[str, str] | None:
        unknown = unknown_fact(log.walk.frame, log.facts) if log.walk.status == "asking" else None
        return {"fact": unknown[0], "wording": unknown[1]} if unknown else None

    @staticmethod
    def resolve_outcome(log: RunLog) -> str | None:
        return log.walk.conclusion.outcome if log.walk.conclusion else None


class NewRun(Schema):
    model_config = ConfigDict(extra="forbid")

    key: UUID = Field(description="Any new UUID. Sending it again starts nothing more.")
    procedure: int
    order: int | None = None
    vehicle: str = Field("", pattern=r"^[\w-]*$", description="A slug, for a run without an order.")


class NewMove(Schema):
    """One of `answer`, `outcome` and `action`, with the fields that it uses."""

    # A misspelt field must not be dropped unseen, and `true` must not be read as the second answer.
    model_config = ConfigDict(extra="forbid")

    key: UUID = Field(description="Any new UUID. Sending the same move with it again records nothing more.")
    position: StrictInt
    answer: StrictInt | None = Field(None, description="An index into the step's branches.")
    outcome: str = ""
    action: Literal[
        "", "undo", "jump", "skip", "not-applicable", "tighten", "tell", "enter", "leave", "end", "take-over"
    ] = ""
    reading: str = ""
    reason: str = ""
    step: str = ""
    index: StrictInt | None = None
    applied: str = ""
    fact: str = ""
    holds: bool | None = None
    procedure: int | None = None
    section: str = ""
    repaired: str = ""
    found_at: int | None = None


@router.post("/scans/read", response=ScanRead)
def read_scan(request: HttpRequest, scan: ScanText) -> dict[str, object]:
    """Nothing is stored."""
    return {"codes": codes_in(scan.text), "freeze_frame": read_freeze_frame(scan.text)}


@router.get("/runs", response=list[RunOut])
@paginate(Paging)
def runs(request: HttpRequest, order: int | None = None) -> QuerySet[Run]:
    listed = Run.objects.select_related("vehicle", "revision", "started_by").defer("revision__source")
    return listed if order is None else listed.filter(order__pk__exact=order)


@router.post("/runs", response=RunState)
def start(request: HttpRequest, wanted: NewRun) -> RunLog:
    user = user_who_may(request, "runs.write")
    if wanted.order is not None:
        order = get_object_or_404(WorkOrder, pk=wanted.order)
        return read_log(start_run(order, wanted.procedure, key=wanted.key, user=user))
    if not wanted.vehicle:
        raise Refused("no-vehicle", "Give an order, or a vehicle for a run without one.")
    vehicle = get_object_or_404(VehicleModel, slug=wanted.vehicle)
    return read_log(start_loose_run(vehicle, wanted.procedure, key=wanted.key, user=user))


@router.get("/runs/{int:run_id}", response=RunState)
def run(request: HttpRequest, run_id: int) -> RunLog:
    return read_log(get_object_or_404(Run, pk=run_id))


@router.post("/runs/{int:run_id}/moves", response=RunState)
def move(request: HttpRequest, run_id: int, sent: NewMove) -> RunLog:
    """409 when the run has moved on since `position`."""
    user, run = user_who_may(request, "runs.write"), get_object_or_404(Run, pk=run_id)
    return record_move(run, MoveForm(sent.dict()).move(run), key=sent.key, position=sent.position, user=user)
