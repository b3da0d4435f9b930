"""What the reports' panels show on other apps' pages, and the reports' own filters."""

from dataclasses import dataclass

from django import template

from portal.bay.record import Record
from portal.reports import fixes
from portal.reports.comebacks import last_repair_before
from portal.reports.models import Comeback
from portal.reports.pairing import Visits
from portal.reports.plots import show_percent
from portal.reports.rollups import catch_up_for_page
from portal.shop.models import Status
from portal.shop.templatetags.money import hours
from procedures.models import Procedure, Revision, VehicleModel

register = template.Library()


@dataclass(frozen=True)
class OrderNotices:
    """`recent` is a repair so lately that it is worth a look, although nothing links it to this order yet."""

    returns: list[Comeback]
    came_back: list[Comeback]
    recent: Comeback | None
    fixes: list[fixes.FixList]


@register.simple_tag
def notices_for(record: Record) -> OrderNotices | None:
    order = record.order
    if order.status == Status.VOID:
        return None
    catch_up_for_page()
    visits = Visits.of_cars([order.car_id])
    standing = [pair for pair in visits.comebacks if pair.state != Comeback.State.DISMISSED]
    is_linked = any(pair.later_id == order.pk for pair in visits.comebacks)
    vehicle = order.car.vehicle if order.is_open else None
    subjects = visits.subjects.get(order.pk, {})
    return OrderNotices(
        returns=[pair for pair in standing if pair.later_id == order.pk],
        came_back=[pair for pair in standing if pair.earlier_id == order.pk],
        recent=last_repair_before(order, visits) if order.is_open and not is_linked else None,
        fixes=fixes.fixes_for_order(vehicle, subjects, record.fitting, order.concern) if vehicle else [],
    )


@register.simple_tag(takes_context=True)
def offered_fixes(context: template.Context, procedure: Procedure) -> fixes.FixList | None:
    """The first row of an order's list reads those of all its rows."""
    request = context["request"]
    if not hasattr(request, "offered_fixes"):
        offered = [one.pk for one in (*context["fitting"], *context["others"])]
        request.offered_fixes = fixes.fixes_of_procedures(context["order"].car.vehicle, offered)
    found: fixes.FixList | None = request.offered_fixes.get(procedure.pk)
    return found


@dataclass(frozen=True)
class ChartFixes:
    listed: fixes.FixList
    by_step: dict[str, int]


@register.simple_tag
def fixes_on_chart(vehicle: VehicleModel | None, revision: Revision | None) -> ChartFixes | None:
    if not vehicle or not revision:
        return None
    catch_up_for_page()
    listed = fixes.fixes_of_procedures(vehicle, [revision.procedure_id]).get(revision.procedure_id)
    return ChartFixes(listed, fixes.faults_by_step(vehicle, revision)) if listed else None


@register.filter
def percent(value: float | None) -> str:
    return "–" if value is None else show_percent(value)


@register.filter
def duration(minutes: float | None) -> str:
    return "–" if minutes is None else hours(int(minutes + 0.5))
