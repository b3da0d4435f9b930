from uuid import UUID

from django.db import transaction

from portal.accounts.models import User
from portal.bay.logs import RunLog, read_logs
from portal.bay.models import Run, RunEvent
from portal.shop.actions import lock_open_order
from portal.shop.models import WorkOrder
from procedures.core.walk import IllegalMove, Move
from procedures.models import Procedure
from procedures.refusals import Refused


@transaction.atomic
def start_run(order: WorkOrder, procedure_id: int, *, key: UUID, user: User) -> Run:
    """An unfinished run of the same procedure is resumed, not started again."""
    order = lock_open_order(order)
    for log in read_logs(order.runs.all()):
        if log.run.key == key or (log.run.revision.procedure_id == procedure_id and log.walk.status != "finished"):
            return log.run
    vehicle = order.car.vehicle
    procedure = Procedure.objects.for_vehicle(vehicle).filter(pk=procedure_id).first() if vehicle else None
    if vehicle is None or procedure is None or procedure.live is None:
        raise Refused("wrong-vehicle", f"That procedure is not in the manuals for this {order.car}.")
    if not procedure.live.document.steps:
        raise Refused("no-steps", f"{procedure} has no steps to follow.")
    return Run.objects.create(key=key, order=order, revision=procedure.live, vehicle=vehicle, started_by=user)


@transaction.atomic
def record_move(run: Run, move: Move, *, key: UUID, position: int, user: User) -> None:
    """`key` and `position` come from the form: its identity, and how long the log was when it was drawn."""
    # The lock only makes two taps take turns. The key and the position are what stop the second from counting.
    lock_open_order(run.order)
    log = RunLog(run, list(RunEvent.objects.filter(run=run).select_related("user")))
    if any(event.key == key and event.move == move for event in log.events):
        return
    if position != log.walk.position or any(event.key == key for event in log.events):
        who = f" by {log.events[-1].user}" if log.events else ""
        raise Refused("stale", f"That tap was not recorded: this run had already been moved on{who}. It stands here.")
    try:
        log.walk.apply(move)
    except IllegalMove as error:
        raise Refused("illegal-move", str(error)) from error
    step = log.walk.placed.key
    event = RunEvent(run=run, position=position + 1, key=key, revision=run.revision, step=step, user=user)
    event.move = move
    event.save()
