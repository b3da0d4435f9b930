import uuid

import pytest

from portal.bay.models import Run
from portal.shop.models import Car
from tests import build
from tests.portal.bay.samples import KEYLESS
from tests.portal.bay.screens import Screen


@pytest.fixture
def starting(shop):
    procedure = build.procedure("No feed", KEYLESS)
    return f"/library/{build.vehicle().slug}/runs/", {"key": uuid.uuid4(), "procedure": procedure.pk}


@pytest.fixture
def loose(technician, starting):
    return Screen(technician, technician.post(*starting).url).tap("With keyless")


def attach(screen, order):
    return Screen(screen.client, "", screen.client.post(f"{screen.url}attach/", {"order": order.pk}, follow=True))


def test_a_run_without_an_order_starts_once_and_is_listed(loose, technician, starting):
    assert technician.post(*starting).url == loose.url
    assert "No feed" in Screen(technician, "/runs/").text


def test_attaching_brings_the_answers_to_the_order_and_the_facts_to_the_car(loose, order):
    loose.tap("No")
    attach(loose, order)
    assert "Replace the start relay" in Screen(loose.client, order.get_absolute_url()).text
    assert Car.objects.get().facts == {"keyless-start": {"holds": True, "wording": "keyless start"}}
    assert "No feed" not in Screen(loose.client, "/runs/").text


def test_a_run_for_the_other_variant_is_not_attached(loose):
    order = build.order(facts={"keyless-start": {"holds": False, "wording": "keyless start"}})
    assert "disagree about keyless start" in attach(loose, order).text
    assert (Run.objects.get().order, Car.objects.get().facts["keyless-start"]["holds"]) == (None, False)


def test_a_run_is_not_attached_to_another_vehicle_or_a_closed_order(loose, order):
    loose.client.post(f"/orders/{order.pk}/close/")
    assert [attach(loose, wrong).status for wrong in (order, build.order("2015 Other Car"))] == [400, 400]
    assert Run.objects.get().order is None


def test_a_run_stays_on_its_first_order_and_says_so(loose, order):
    attach(loose, order)
    assert f"is on {order} already" in attach(loose, build.order(customer="Someone else")).text
    assert Run.objects.get().order == order


def test_a_manager_can_neither_start_nor_attach_one(loose, manager, starting, order):
    assert manager.post(*starting).status_code == 403
    assert manager.post(f"{loose.url}attach/", {"order": order.pk}).status_code == 403
