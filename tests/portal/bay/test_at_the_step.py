"""What the manual and the shop have to say, at the step where it matters."""

import uuid

import pytest

from procedures.actions.remarks import add_remark
from procedures.models import Remark
from tests import build
from tests.portal.bay.screens import start

TREE = """
    > WARNING: The fan starts by itself.

    # Diagnostic aids
    Wiggle the harness.

    # Testing
    ## Step 1. Unplug the motor
    ## Step 2. Spin the fan
    ![Fan blades]()

    > CAUTION: The blades are sharp.

    Question: Is it free?
    - Yes: finish
    - No: finish
"""


@pytest.fixture
def procedure(db):
    return build.procedure("Fan", TREE)


def test_warnings_come_before_their_step_with_its_figures_and_the_aids(technician, order, procedure):
    first = start(technician, order, procedure)
    assert first.text.index("starts by itself") < first.text.index("Unplug the motor")
    assert "blades are sharp" not in first.text
    second = first.tap("Done")
    assert second.text.index("blades are sharp") < second.text.index("Spin the fan")
    assert ("Fan blades" in second.text, "Wiggle the harness" in second.text) == (True, True)


def test_a_shop_note_shows_at_its_own_step(technician, order, procedure):
    add_remark(procedure.live, "testing-2", Remark.Kind.NOTE, "Wear gloves", key=uuid.uuid4(), user=technician.user)
    first = start(technician, order, procedure)
    assert ("Wear gloves" in first.text, "Wear gloves" in first.tap("Done").text) == (False, True)
