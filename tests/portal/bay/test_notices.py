from portal.shop.merging import move_order
from procedures.actions.drafts import withdraw
from tests import build
from tests.pages import Page
from tests.portal.bay.samples import republish
from tests.portal.bay.screens import start


def test_a_withdrawal_is_told_to_every_role_wherever_the_steps_can_still_be_read(technician, manager, admin, order):
    procedure = build.procedure()
    run = Page(manager, start(technician, order, procedure).url)
    withdraw(procedure, reason="Dangerous", seen_live=1, user=admin.user)
    pages = [Page(manager, run.url), run.follow("Worksheet"), run.follow("Flowchart"), run.follow("Back")]
    assert [page.text.count("withdrawn this procedure: Dangerous") for page in pages] == [1] * 4


def test_a_manager_is_told_of_a_newer_revision_but_cannot_restart(technician, manager, order):
    procedure = build.procedure()
    url = start(technician, order, procedure).url
    republish(procedure, "## Step 1. Other")
    text = Page(manager, url).text
    assert ("Revision 2 has been published" in text, "start again" in text) == (True, False)


def test_a_run_says_so_when_its_order_has_moved_to_another_kind_of_car(technician, order):
    screen = start(technician, order, build.procedure())
    move_order(order, build.order("2015 Other Car").car, technician.user, "Wrong car", to_its_owner=True)
    assert "and this car is a 2015 Other Car" in screen.reloaded().text
