"""Small procedures, and ways to change what a run stands on."""

import uuid

from portal.shop.actions import Visit, open_order
from procedures.actions.publish import Publication, publish
from tests import build

GROUND = """
    ## Step 1. Check the ground
    Measure: Resistance from terminal 2 to ground
    - Less than 2 ohms: go to step 2
    - More than 5 ohms: repair "Mend the ground wire", then finish
    ## Step 2. Check the feed
    Measure: Voltage at terminal 1
    - Less than 11 V: repair "Mend the feed", then finish
    - 11 V or more: finish "Wiring is sound"
"""
KEYLESS = """
    ## Step 1. Check the feed
    Question: Is the feed live?
    - Yes: finish
    - No, with keyless start: repair "Replace the start relay", then finish
    - No, without keyless start: repair "Replace the key switch", then finish
"""
COVER = """
    # Removal
    ## Step 1. Lift the cover off
    # Installation
    ## Step 1. Bolt the cover down
    New part: Gasket
    Torque: Cover bolt, 30 N·m, then 90°
"""
VALVE = """
    ## Step 1. Uncover the valve
    Do [[Cover > Removal]].
    ## Step 2. Swap the valve
    New part: Gasket
    ## Step 3. Cover the valve
    Do [[Cover > Installation]].
"""


def republish(procedure, body, reason="Corrected"):
    publish([Publication(procedure, build.source(procedure.title, body), is_edit=True)], reason=reason, author=None)


def next_order(order):
    """The same car, back again."""
    order.car.refresh_from_db()
    return open_order(order.car, Visit(uuid.uuid4(), order.shop, 2000, "Back again"), order.opened_by)
