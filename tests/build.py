"""Short ways to make what a test needs, through the product's own actions."""

import textwrap
import uuid

from django.test import Client

from portal.accounts.models import User
from portal.shop.actions import Visit, open_order
from portal.shop.models import Car, Customer, Shop
from procedures.actions.publish import Publication, next_position, publish
from procedures.actions.vehicles import find_or_add_vehicle, read_vehicle_name
from procedures.models import Procedure

PASSWORD = "a long test phrase"
VEHICLE = "2010 Acme Runner"

FAN_TREE = """
    ## Step 1. Check the fuse
    Question: Is the fuse good?
    - Yes: go to step 2
    - No: repair "Replace the fuse", then go to step 3

    ## Step 2. Check the motor
    Question: Does the motor turn by hand?
    - No: repair "Replace the motor", then go to step 3

    ## Step 3. Check the repair
    Question: Does the fan run?
    - Yes: finish "Fixed"
    - No: go to step 1
"""


def user(role, username=None):
    username = username or role
    return User.objects.filter(username=username).first() or User.objects.create_user(
        username, PASSWORD, role=role, name=f"Test {username}"
    )


def client_for(who):
    client = Client()
    client.force_login(who)
    client.user = who
    return client


def shop(**details):
    return Shop.objects.get_or_create(name=details.pop("name", "Test shop"), defaults=details)[0]


def vehicle(name=VEHICLE):
    return find_or_add_vehicle(read_vehicle_name(name))


def manual(vehicle_name=VEHICLE, title="Cooling"):
    manuals = vehicle(vehicle_name).manuals
    return manuals.filter(title=title).first() or manuals.create(title=title)


def source(title, body, **settings):
    lines = "".join(f"{name}: {value}\n" for name, value in settings.items())
    return f"---\ntitle: {title}\n{lines}---\n{textwrap.dedent(body).strip()}\n"


def procedure(title="Fan does not run", body=FAN_TREE, into=None, **settings):
    into = into or manual()
    made = Procedure(manual=into, position=next_position(into))
    publish([Publication(made, source(title, body, **settings))], reason="For a test", author=None)
    return made


def order(vehicle_name=VEHICLE, customer="Test customer", concern="Runs hot", odometer=1000, **car):
    made = Car(owner=Customer(name=customer), vehicle=vehicle(vehicle_name), distance_unit="mi", **car)
    return open_order(made, Visit(uuid.uuid4(), shop(), odometer, concern), user("technician"))
