"""A small invented shop with something of most kinds in it, made through the product's actions."""

import io
import uuid

from PIL import Image

from portal.bay.actions import record_move, start_run
from portal.bay.closing import close_with_record
from portal.bay.step_notes import add_step_note
from procedures.actions.figures import add_figure
from procedures.core.engine.moves import Answer
from procedures.edits import Edit
from tests import build

AWKWARD_NOTE = "Tab\there, a backslash \\N,\r\n\\.\nand 2 Ω at −40 °C"
SHROUD = """
    > WARNING: The fan can start with the key out.

    ## Step 1. Fit the shroud
    Torque: Shroud bolt, 5 Nm
    ![Shroud](shroud.png)
"""


def picture(kind, colour):
    drawn = io.BytesIO()
    Image.new("RGB", (64, 48), colour).save(drawn, kind)
    return drawn.getvalue()


def stock():
    """A manual with a figure, a closed order whose run has a photo, and an open order. Returns that run."""
    technician = build.user("technician")
    build.user("admin")
    tree = build.procedure()
    add_figure(tree.manual, "shroud.png", picture("PNG", "teal"))
    build.procedure("Fan shroud", SHROUD)
    order = build.order(plate="TEST 1")
    run = start_run(order, tree.pk, key=uuid.uuid4(), user=technician)
    add_step_note(
        run, "note", visit=0, key=uuid.uuid4(), user=technician, text=AWKWARD_NOTE, photo=picture("JPEG", "orange")
    )
    for position in range(2):
        record_move(run, Answer(0), key=uuid.uuid4(), position=position, user=technician)
    close_with_record(order, Edit({"correction": "Replaced the fan motor"}), technician)
    build.order(customer="Second test customer", concern="Fan is loud", plate="TEST 2")
    return run
