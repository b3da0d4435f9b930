from datetime import timedelta
from functools import partial

from portal.shop import clock
from portal.shop.clocking import clock_on
from portal.shop.models import Clocking
from tests import build
from tests.pages import Page
from tests.racing import at_once


def minutes_ago(minutes):
    return clock.set_to(clock.now() - timedelta(minutes=minutes))


def test_time_clocked_is_shown_and_offered_as_the_hours_of_labour(page):
    with minutes_ago(90):
        page = page.press("Clock on")
    page = page.press("Clock off")
    assert "Time clocked: 1 h 30 min" in page.text
    assert page.follow("Add labour").fields("Save")["quantity"] == "1.5"


def test_clocking_on_takes_the_order_up_and_stops_the_clock_on_another(page, order):
    with minutes_ago(20):
        page = page.press("Clock on")
    Page(page.client, build.order().get_absolute_url()).press("Clock on")
    page.press("Clock off")
    order.refresh_from_db()
    assert (order.status, order.technician) == ("working", page.client.user)
    assert [one.minutes for one in Clocking.objects.all()] == [20, None]


def test_closing_stops_the_clock_and_only_a_manager_then_corrects_it(page, manager):
    with minutes_ago(900):
        page = page.press("Clock on")
    page.follow("Close the order").press("Close the order")
    correcting = Page(manager, page.url).follow("Correct")
    assert Page(page.client, correcting.url).press("Save", minutes="1", reason="Mine").status == 400
    assert "minutes Amendment Was: 900 Now: 45" in correcting.press("Save", minutes="45", reason="Left running").text


def test_simultaneous_taps_leave_one_clock_running(transactional_db):
    orders, user = [build.order(), build.order()], build.user("technician")
    at_once([partial(clock_on, order, user) for order in orders * 2])
    assert Clocking.objects.filter(minutes=None).count() == 1
