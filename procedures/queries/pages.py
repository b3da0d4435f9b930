"""Reading one published page."""

import json
from typing import NamedTuple

from django.http import Http404

from procedures.models import Manual, Procedure, Revision, SignOff, VehicleModel
from procedures.rendering.stored_pages import StoredPage, render_pages, renderer_version
from procedures.sql import fetch_all, from_row

# Of the revision, only what every page shows. Its other fields are read if they are asked for.
_PAGE = """
    SELECT to_json(vehicle), to_json(manual), to_json(page), to_json(live), to_json(sign_off), content::text,
        EXISTS (SELECT FROM procedures_remark WHERE procedure_id = page.id AND closed_at IS NULL)
    FROM procedures_procedure AS page
    JOIN procedures_manual AS manual ON manual.id = page.manual_id
    JOIN procedures_manual_vehicles AS covered ON covered.manual_id = manual.id
    JOIN procedures_vehiclemodel AS vehicle ON vehicle.id = covered.vehiclemodel_id
    JOIN (
        SELECT id, procedure_id, number, step_ids, origin_id, is_edit FROM procedures_revision
    ) AS live ON live.id = page.live_id
    LEFT JOIN procedures_signoff AS sign_off ON sign_off.revision_id = live.id
    LEFT JOIN procedures_renderedpage AS rendered ON rendered.procedure_id = page.id AND units = %s AND version = %s
    WHERE vehicle.slug = %s AND page.id = %s
"""


class LivePage(NamedTuple):
    vehicle: VehicleModel
    revision: Revision
    stored: StoredPage
    is_remarked: bool


def live_page(vehicle_slug: str, procedure_id: int, units: str) -> LivePage:
    """A page that another release rendered is rendered afresh for this reader, and left for the worker to store."""
    rows = fetch_all(_PAGE, [units, renderer_version(), vehicle_slug, procedure_id])
    if not rows:
        raise Http404
    [(vehicle, manual, procedure, live, sign_off, content, is_remarked)] = rows
    revision = from_row(Revision, live, procedure=from_row(Procedure, procedure, manual=from_row(Manual, manual)))
    if sign_off:
        revision.sign_off = from_row(SignOff, sign_off)
    revision.has_sign_off = bool(sign_off)
    stored = json.loads(content) if content else dict(render_pages(revision.document, (units,)))[units]
    return LivePage(from_row(VehicleModel, vehicle), revision, stored, is_remarked)
