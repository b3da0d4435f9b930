import pytest

from portal.bay.models import RunEvent
from tests import build
from tests.portal.bay.samples import KEYLESS, next_order
from tests.portal.bay.screens import start

QUESTION = "with or without keyless start?"


@pytest.fixture
def procedure(db):
    return build.procedure("No feed", KEYLESS)


@pytest.fixture
def screen(technician, order, procedure):
    return start(technician, order, procedure)


@pytest.mark.parametrize(("told", "repair"), [("With keyless", "start relay"), ("Without keyless", "key switch")])
def test_a_fact_is_asked_before_the_answers_and_picks_the_variant(screen, told, repair):
    assert (QUESTION in screen.text, screen.answers) == (True, [])
    asking = screen.tap(told)
    assert len(asking.answers) == 2
    assert repair in asking.tap("No").text


def test_a_fact_is_asked_once_for_a_car_and_again_for_another(screen, technician, order, procedure):
    screen.tap("With keyless")
    assert start(technician, next_order(order), procedure).answers == ["Yes", "No with keyless start"]
    assert QUESTION in start(technician, build.order(customer="Someone else"), procedure).text


def test_undoing_a_fact_asks_it_again_everywhere(screen, technician, order, procedure):
    assert QUESTION in screen.tap("With keyless").tap("Undo").text
    assert QUESTION in start(technician, next_order(order), procedure).text


def test_a_forgotten_fact_is_asked_at_the_next_visit(screen, technician, order, procedure):
    screen.tap("With keyless")
    technician.post(f"/cars/{order.car_id}/forget/", {"fact": "keyless-start"})
    assert QUESTION in start(technician, next_order(order), procedure).text


def test_a_second_run_cannot_overwrite_what_the_first_was_told(screen, technician, order):
    other = start(technician, order, build.procedure("No crank", KEYLESS))
    screen.tap("With keyless")
    refused = other.tap("Without keyless")
    assert (refused.status, refused.answers) == (409, ["Yes", "No with keyless start"])
    assert "already on record as with keyless start" in refused.text


def test_another_variants_answer_and_a_fact_that_is_not_asked_are_refused(screen):
    assert screen.tap("With keyless", fact="sunroof").status == 400
    assert screen.tap("With keyless").tap("No", answer="2").status == 400
    assert RunEvent.objects.count() == 1
