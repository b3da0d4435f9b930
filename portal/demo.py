"""Stock the demo: a shop, a user for each role, the sample library and a few invented orders."""

import tomllib
import uuid
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import transaction

from portal import environment
from portal.accounts.models import Role, User
from portal.bay.actions import record_move, start_run
from portal.bay.logs import read_log
from portal.shop.actions import Visit, close_order, open_order
from portal.shop.changes import Edit
from portal.shop.models import Car, Customer, Shop, WorkOrder
from procedures.core.moves import Answer, Conclude
from procedures.core.tally import fault_found_at
from procedures.models import Procedure, VehicleModel
from procedures.samples import load_sample_manual

FIXTURES = environment.ASSETS / "fixtures"
PIN = "1234"


@transaction.atomic
def stock_demo() -> None:
    """Only once: what people then do in the demo is kept."""
    if User.objects.exists():
        return
    invented = tomllib.loads((FIXTURES / "demo.toml").read_text("utf-8"))
    shop = Shop.objects.create(**invented["shop"])
    roles = (Role.TECHNICIAN, Role.ADMIN, Role.MANAGER)
    technician, *_ = [User.objects.create_user(role.value, role=role, name=f"Demo {role.value}") for role in roles]
    User.objects.update(pin=make_password(PIN))
    for manifest in sorted(FIXTURES.glob("library/*/manual.toml")):
        load_sample_manual(manifest.parent)
    for order in invented["orders"]:
        _play_order(order, shop, technician)


def _play_order(invented: dict[str, Any], shop: Shop, user: User) -> None:
    vehicle = VehicleModel.objects.get(slug=invented["vehicle"])
    owner = Customer(name=invented["customer"])
    car = Car(owner=owner, vehicle=vehicle, plate=invented["plate"], distance_unit=shop.distance_unit)
    order = open_order(car, Visit(uuid.uuid4(), shop, invented["odometer"], invented["concern"]), user)
    if "procedure" in invented:
        procedure = Procedure.objects.for_vehicle(vehicle).get(title=invented["procedure"])
        _play_run(order, procedure, invented, user)
    if "correction" in invented:
        close_order(order, Edit({"correction": invented["correction"]}), user)


def _play_run(order: WorkOrder, procedure: Procedure, invented: dict[str, Any], user: User) -> None:
    run = start_run(order, procedure.pk, key=uuid.uuid4(), user=user)
    for position, answer in enumerate(invented["answers"]):
        labels = [branch.label for branch in read_log(run).walk.placed.step.branches]
        record_move(run, Answer(labels.index(answer)), key=uuid.uuid4(), position=position, user=user)
    log = read_log(run)
    found = fault_found_at(log.walk)
    conclusion = Conclude(invented["outcome"], "\n".join(log.repairs), found.position if found else 0)
    record_move(run, conclusion, key=uuid.uuid4(), position=log.walk.position, user=user)
