"""Other procedures that can be gone into from where a run stands."""

from dataclasses import dataclass

from portal.bay.calls import revisions_by_id
from portal.bay.logs import RunLog
from procedures.core.engine.frames import find_section
from procedures.core.format.document import Link
from procedures.core.format.references import link_key
from procedures.models import Procedure
from procedures.rendering.presenter import Presenter

MOST_NAMESAKES = 3


@dataclass(frozen=True)
class LinkedProcedure:
    procedure: Procedure
    section: str
    is_called: bool
    is_done: bool


def linked_procedures(
    links: list[Link], log: RunLog, presenter: Presenter, *, is_called: bool
) -> list[LinkedProcedure]:
    if not links:
        return []
    found = []
    entered = {(log.revisions[source].procedure_id, section) for source, section in log.walk.frame.entered}
    named = [
        (link, procedure)
        for link in dict.fromkeys(links)
        for procedure in _for_the_car(presenter.targets.get(link_key(link), []), log)[:MOST_NAMESAKES]
        if procedure.kind != Procedure.Kind.PAGE
    ]
    live = revisions_by_id(procedure.live_id for link, procedure in named if link.section)
    for link, procedure in named:
        section = find_section(live[procedure.live_id].document, link.section) if link.section else None
        if not link.section or (section and section.steps):
            found.append(LinkedProcedure(procedure, link.section, is_called, (procedure.pk, link.section) in entered))
    return found


def _for_the_car(procedures: list[Procedure], log: RunLog) -> list[Procedure]:
    """A run can always go on in the manual that it started in."""
    order, own = log.run.order, log.run.revision.procedure.manual_id
    return [
        one
        for one in procedures
        if one.manual_id == own or not order or one.manual_id not in order.car.ruled_out_manual_ids
    ]
