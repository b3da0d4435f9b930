"""Make a shop's history through the real actions, on a clock that is set back."""

import csv
import io
import uuid
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from django.db.models import Max
from selectolax.lexbor import LexborHTMLParser

from portal.bay.actions import record_move, start_run
from portal.bay.closing import close_with_record
from portal.bay.logs import read_log
from portal.bay.scans import confirm_scan, receive_scan
from portal.reports.comebacks import record_verdict
from portal.shop import clock
from portal.shop.actions import Visit, open_order
from portal.shop.lines import add_lines
from portal.shop.models import Car, Customer, Line, Recount, WorkOrder
from procedures.core.engine import moves
from procedures.edits import Edit
from tests import build
from tests.portal.bay.screens import words

FUSE, MOTOR = ["No", "Yes"], ["Yes", "No", "Yes"]


def fan_tree(title="Fan does not run", **settings):
    return build.procedure(title, **{"codes": "P0480", "system": "Cooling diagnosis"} | settings)


def car(owner="Test customer", phone="", vehicle=build.VEHICLE, unit="mi", **details):
    owner = Customer.objects.create(name=owner, phone=phone)
    return Car.objects.create(owner=owner, vehicle=build.vehicle(vehicle), distance_unit=unit, **details)


def at(moment):
    """A day means its noon, in UTC."""
    return datetime.fromisoformat(moment if " " in moment else f"{moment} 12:00").replace(tzinfo=UTC)


def arrive(of_car, day, odometer=None, concern=None, *, codes="", by="technician", shop=None, why=""):
    """Unless told otherwise, the car has gone 5,000 since its highest reading, and has a concern of its own."""
    if odometer is None:
        odometer, why = (of_car.orders.aggregate(most=Max("odometer"))["most"] or 0) + 5000, "Driven a lot"
    who = build.user("technician", by)
    visit = Visit(uuid.uuid4(), shop or build.shop(), odometer, concern or f"Visit of {day}", who, why)
    with clock.set_to(at(day)):
        order = open_order(Car.objects.get(pk=of_car.pk), visit, who)
    if codes:
        scan(order, codes)
    return order


def scan(order, codes, phase="before"):
    made = receive_scan(order, phase, codes or "No codes", None, key=uuid.uuid4(), user=order.technician)
    confirm_scan(made, made.codes, phase, order.technician)


def follow(order, procedure, steps, outcome="verified", repaired=None, minutes_a_step=5):
    """Each of `steps` is an answer's label, or a move."""
    user = order.technician
    with clock.set_to(order.opened_at):
        run = start_run(order, procedure.pk, key=uuid.uuid4(), user=user)
    for position, step in enumerate(steps):
        labels = [branch.label for branch in read_log(run).walk.placed.step.branches]
        with clock.set_to(order.opened_at + timedelta(minutes=minutes_a_step * (position + 1))):
            move = moves.Answer(labels.index(step)) if isinstance(step, str) else step
            record_move(run, move, key=uuid.uuid4(), position=position, user=user)
    if outcome:
        conclusion = moves.Conclude(outcome, repaired or "\n".join(read_log(run).repairs))
        record_move(run, conclusion, key=uuid.uuid4(), position=len(steps), user=user)
    return run


def fit(order, description, price=10, **details):
    line = Line(kind=Line.Kind.PART, description=description, price=Decimal(price), **details)
    add_lines(order, [line], order.technician)


def close(order, correction="", moment=None):
    with clock.set_to(at(moment) if moment else order.opened_at + timedelta(hours=6)):
        return close_with_record(order, Edit({"correction": correction}), order.technician)


def repair(of_car, day, procedure, steps=FUSE, outcome="verified", *, minutes_a_step=5, repaired=None, **arrival):
    order = arrive(of_car, day, **arrival)
    follow(order, procedure, steps, outcome, repaired, minutes_a_step)
    return close(order)


def imported(of_car, day, description, odometer=None):
    """As the history import leaves one: closed, with no people and no runs."""
    order = WorkOrder.objects.create(
        key=uuid.uuid4(),
        shop=build.shop(),
        car=of_car,
        customer=of_car.owner,
        is_imported=True,
        status="closed",
        opened_on=at(day).date(),
        closed_on=at(day).date(),
        closed_at=at(day),
        odometer=odometer,
        distance_unit="mi",
        concern=description,
        correction=description,
    )
    Line.objects.create(order=order, kind=Line.Kind.PART, description="A part")
    Recount.objects.create(order=order)
    return order


def confirm(earlier, later, *, is_comeback=True):
    return record_verdict(earlier, later, build.user("manager"), is_comeback=is_comeback)


def page(client, url, status=200):
    response = client.get(url)
    assert response.status_code == status
    return LexborHTMLParser(response.content.decode()).css_first("main")


def text(client, url, status=200):
    return words(page(client, url, status))


def rows(client, url):
    content = b"".join(client.get(url).streaming_content).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(content)))


def listed(client, url):
    """The numbers of the orders on a list's first page."""
    return {int(words(number)) for number in page(client, url).css(".rows .number")}


def numbers(*orders):
    return {order.number for order in orders}
