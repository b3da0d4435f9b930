"""Reading one run, with all that its screen shows of its order, car and procedure."""

from django.http import Http404

from portal.bay.models import Run
from portal.shop.models import Car, Shop, WorkOrder
from procedures.models import Manual, Procedure, Revision, VehicleModel
from procedures.sql import fetch_all, from_row

# Every move asks this, and so does every open screen, every few seconds. Other fields are read if they are asked for.
# Most runs have no step notes, rescans or remarks, and saying so spares their screens three queries.
_RUN = """
    SELECT to_json(run), to_json(vehicle), to_json(revision), to_json(page), to_json(manual),
        to_json(work_order), to_json(car), to_json(shop),
        EXISTS (SELECT FROM procedures_signoff WHERE revision_id = revision.id),
        EXISTS (SELECT FROM bay_stepnote WHERE run_id = run.id),
        EXISTS (SELECT FROM bay_scan WHERE order_id = run.order_id AND phase = 'after'),
        EXISTS (SELECT FROM procedures_remark WHERE procedure_id = page.id AND closed_at IS NULL)
    FROM bay_run AS run
    JOIN procedures_vehiclemodel AS vehicle ON vehicle.id = run.vehicle_id
    JOIN (
        SELECT id, procedure_id, number, compiled, step_ids, origin_id, is_edit FROM procedures_revision
    ) AS revision ON revision.id = run.revision_id
    JOIN procedures_procedure AS page ON page.id = revision.procedure_id
    JOIN procedures_manual AS manual ON manual.id = page.manual_id
    LEFT JOIN (
        SELECT id, shop_id, car_id, concern, closed_at FROM shop_workorder
    ) AS work_order ON work_order.id = run.order_id
    LEFT JOIN shop_car AS car ON car.id = work_order.car_id
    LEFT JOIN (SELECT id, time_zone, decimal_mark FROM shop_shop) AS shop ON shop.id = work_order.shop_id
    WHERE run.id = %s
"""


def load_run(run_id: int) -> Run:
    if not (rows := fetch_all(_RUN, [run_id])):
        raise Http404
    [(own, vehicle, revision, page, manual, order, car, shop, *known)] = rows
    procedure = from_row(Procedure, page, manual=from_row(Manual, manual))
    run = from_row(
        Run, own, vehicle=from_row(VehicleModel, vehicle), revision=from_row(Revision, revision, procedure=procedure)
    )
    if order:
        run.order = from_row(WorkOrder, order, car=from_row(Car, car), shop=from_row(Shop, shop))
    run.revision.has_sign_off, run.has_step_notes, run.is_rescanned, run.is_remarked = known
    return run
