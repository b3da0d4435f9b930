import uuid

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from portal.accounts.tokens import issue_token
from portal.shop.actions import Visit, open_order
from portal.shop.clocking import clock_on
from portal.shop.estimates import authorise
from portal.shop.lines import add_lines
from portal.shop.models import Authorisation, Line
from tests import build
from tests.pages import Page
from tests.portal.bay.screens import HTMX, start


def columns(client, query=""):
    sections = Page(client, f"/{query}").html.css(".board section")
    cards = {one.css_first("h2").text(deep=False).strip(): [int(b.text()) for b in one.css("b")] for one in sections}
    return {title: numbers for title, numbers in cards.items() if numbers}


def test_an_order_moves_across_the_board_as_its_run_goes(order, technician):
    assert columns(technician) == {"Not started": [order.pk]}
    screen = start(technician, order, build.procedure())
    assert columns(technician) == {"In progress": [order.pk]}
    screen = screen.tap_all("No", "Waiting for parts")
    assert columns(technician) == {"Waiting for parts": [order.pk]}
    screen.tap("Reopen")
    assert columns(technician) == {"In progress": [order.pk]}


def test_the_board_groups_by_technician_and_my_jobs_holds_only_mine(page, order, admin):
    other, nobodys = build.order(), build.order()
    page.press("Update", technician=page.client.user.pk, status="ready")
    clock_on(other, admin.user)
    by_person = {"Nobody yet": [nobodys.pk], "Test admin": [other.pk], "Test technician": [order.pk]}
    assert columns(admin, "?view=technicians") == by_person
    assert columns(page.client, "?view=mine") == {"Ready": [order.pk]}


def test_the_board_shows_one_shop_or_all_and_remembers_the_choice(order, manager):
    north = build.shop(name="North")
    there = open_order(order.car, Visit(uuid.uuid4(), north, 1000, "Noise"), manager.user)
    shown = [columns(manager, query)["Not started"] for query in ("", "?shop=all", f"?shop={north.pk}", "")]
    assert shown == [[order.pk], [order.pk, there.pk], [there.pk], [there.pk]]


def test_the_board_is_redrawn_only_when_it_has_changed(order, manager):
    address = Page(manager, "/").html.css_first("#board").attributes["hx-get"]
    assert manager.get(address, headers=HTMX).status_code == 204
    build.order(concern="No heat")
    assert b"No heat" in manager.get(address, headers=HTMX).content


@pytest.mark.parametrize(
    "url",
    [
        "/",
        "/?view=technicians",
        "/?csv=1",
        "/customers/",
        "/customers/{order.customer_id}/",
        "/orders/{order.pk}/",
        "/orders/{order.pk}/print/warranty/",
        "/api/v1/work-orders",
        "/api/v1/work-orders/{order.pk}",
        "/api/v1/cars",
    ],
)
def test_queries_do_not_grow_with_the_list(order, manager, url):
    token = {"Authorization": f"Bearer {issue_token(manager.user, 'Test')}"}

    def queries_with_more(count):
        for _ in range(count):
            user = build.user("technician", uuid.uuid4().hex)
            earlier = open_order(order.car, Visit(uuid.uuid4(), order.shop, 1000, "Noise", user), user)
            for one in (earlier, build.order(), order):
                clock_on(one, user)
                add_lines(one, [Line(kind="part", description="Fuse", price=1)], user)
                authorise(one, Authorisation(key=uuid.uuid4(), amount=1, given_by="Pat", how="phone"), user)
        manager.get(url.format(order=order), headers=token)
        with CaptureQueriesContext(connection) as queries:
            reply = manager.get(url.format(order=order), headers=token)
            assert (reply.status_code, bool(reply.getvalue())) == (200, True)
        return len(queries)

    assert queries_with_more(1) == queries_with_more(3)
