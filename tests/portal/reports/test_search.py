import uuid
from datetime import timedelta

import pytest
from django.utils import timezone

from portal.shop.models import Customer
from procedures.actions.drafts import withdraw
from procedures.actions.remarks import add_remark
from procedures.models import Manual, MissedSearch, SignOff, Tool, VehicleModel
from tests import build
from tests.demo_library import committing

JOB = "## Step 1. Fit the shroud\nTorque: Shroud bolt, 5 Nm\n"


def shown(client, typed, **more):
    return client.get("/search/", {"q": typed, **more}).text


def first_result(client, typed):
    return shown(client, typed).partition('class="rows"')[2].partition("</a>")[0]


def misses():
    return sorted(MissedSearch.objects.values_list("text", "times"))


@pytest.mark.parametrize("typed", ["abc123", "Pat Jones", "clunk"])
def test_an_open_order_is_found_by_plate_customer_or_concern(technician, typed):
    order = build.order(customer="Pat Jones", concern="A clunk on turning", plate="ABC 123")
    assert order.get_absolute_url() in shown(technician, typed)
    assert misses() == []


@pytest.mark.parametrize("typed", ["pat@example.org", "(555) 010-2030", "5550102030", "runner", "ab c12", "o'neil"])
def test_a_car_is_found_by_all_that_the_counter_finds_it_by(technician, typed):
    order = build.order(customer="Pat O'Neil", plate="ABC 123")
    Customer.objects.update(email="pat@example.org", phone="555 010 2030")
    assert order.car.get_absolute_url() in shown(technician, typed)


def test_a_car_is_found_by_part_of_its_vin_and_an_order_by_its_number(technician):
    order = build.order(vin="WVWZZZ1KZAW000001")
    assert order.car.get_absolute_url() in shown(technician, "aw000001")
    for typed in (f"{order.pk}", f"#{order.pk}", f"RO {order.pk}"):
        assert order.get_absolute_url() in shown(technician, typed)


def test_the_box_is_scoped_to_the_car_in_hand(technician):
    order = build.order()
    scoped = f'name="vehicle" value="{order.car.vehicle.slug}"'
    assert scoped not in technician.get("/library/").text
    technician.get(order.get_absolute_url())
    assert scoped in technician.get("/library/").text


def test_results_as_you_type_are_a_fragment_with_the_torque_in_the_readers_units(technician):
    build.procedure("Shroud", JOB)
    technician.post("/account/units/", {"units": "us"})
    fragment = technician.get("/search/", {"q": "shroud torque"}, headers={"HX-Request": "true"}).text
    assert "<html" not in fragment
    for expected in ("44.3", "inch-pounds", "printed: 5 Nm", "unchecked"):
        assert expected in fragment


def test_a_torque_says_when_its_step_is_flagged_or_in_doubt(technician):
    job = build.procedure("Shroud", f"{JOB}> DOUBT: The table gives 9 Nm.\n## Step 2. Clip\nTorque: Clip screw, 2 Nm")
    add_remark(job.live, "1", "flag", "Snapped it", key=uuid.uuid4(), user=technician.user)
    assert "flagged as wrong, its step carries a doubt" in shown(technician, "shroud bolt torque")
    assert "flagged" not in shown(technician, "clip screw torque")
    sheet = technician.get(f"{build.vehicle().get_absolute_url()}torques/").text
    assert (sheet.count("Flagged as wrong"), sheet.count("carries a doubt")) == (1, 1)


def test_a_page_says_that_it_mended_a_typo(technician):
    with committing():
        build.procedure("Shroud", JOB)
    assert "near spellings of “shorud”" in shown(technician, "shorud")


def test_a_withdrawn_page_is_not_found(admin):
    job = build.procedure("Shroud", JOB, codes="P0480")
    assert all("/library/2010" in shown(admin, typed) for typed in ("shroud", "p0480"))
    withdraw(job, "Superseded", admin.user, seen_live=1)
    assert all("Nothing found" in shown(admin, typed) for typed in ("shroud", "p0480"))


def test_tools_and_codes_are_found_by_what_an_admin_entered(technician):
    build.procedure("Shroud", f"{JOB}Tool: J-1234, Remover", codes="B1234-11")
    Tool.objects.update(name="Pickle fork")
    Tool.objects.create(key="smoke-machine", name="Smoke machine")
    build.vehicle().code_notes.create(code="B1234-11", meaning="Horn shorted")
    scope = {"vehicle": build.vehicle().slug}
    assert "/tools/j1234/" in shown(technician, "pickle fork", **scope)
    assert "/tools/smoke-machine/" in shown(technician, "smoke", **scope)
    assert "Horn shorted" in shown(technician, "b1234-11", **scope)


CHANGES = {
    "a flag": (
        "shroud bolt",
        "flagged as wrong",
        lambda job, user: add_remark(job.live, "1", "flag", "Snapped it", key=uuid.uuid4(), user=user),
    ),
    "a sign-off": (
        "shroud bolt",
        "Acme Runner</small>",
        lambda job, user: SignOff.objects.create(revision=job.live, checked_by=user),
    ),
    "a manual's limit": ("shroud bolt", "only diesel", lambda *_: Manual.objects.update(applies_to="diesel")),
    "a vehicle's name": ("shroud", "Acme Walker", lambda *_: VehicleModel.objects.update(model="Walker")),
    "a new word": ("idle", "Idler", lambda *_: build.procedure("Idler")),
    "a new tool": ("smoke", "/tools/smoke/", lambda *_: Tool.objects.create(key="smoke", name="Smoke machine")),
    "a new code": ("b1234", "Horn", lambda *_: build.vehicle().code_notes.create(code="B1234", meaning="Horn")),
}


@pytest.mark.parametrize(("typed", "expected", "change"), CHANGES.values(), ids=CHANGES)
def test_a_change_to_the_library_shows_in_the_very_next_search(technician, typed, expected, change):
    job = build.procedure("Shroud", "## Step 1. Fit it\nTorque: Shroud bolt, 5 Nm\n")
    assert expected not in first_result(technician, typed)
    with committing():
        change(job, technician.user)
    assert expected in first_result(technician, typed)


def test_markup_in_the_library_stays_text_in_a_result(technician):
    body = "Lift the <q>shroud.\n## Step 1. Fit it\nTorque: Shroud <q> bolt, 5 Nm <q>\nCapacity: Shroud <q> 2 L"
    build.procedure("Shroud <q>", f"{body}\nTool: J-1, Shroud <q> fork")
    VehicleModel.objects.update(model="<q>")
    Manual.objects.update(applies_to="<q>")
    page = shown(technician, "shroud")
    assert "<q>" not in page
    assert all(f'<span class="tag">{kind}</span>' in page for kind in ("Torque", "Capacity", "Tool"))
    assert "Lift the &lt;q&gt;shroud." in page


def test_a_miss_is_kept_once_however_it_was_typed_and_counted_when_it_recurs(technician):
    for typed in ("cl", "clu", "clutc", "Clutch", "clutc"):
        shown(technician, typed)
    assert misses() == [("clutch", 1)]
    MissedSearch.objects.update(last_at=timezone.now() - timedelta(hours=1))
    shown(technician, "clutch")
    assert misses() == [("clutch", 2)]


@pytest.mark.parametrize("typed", ["", "   ", "?!", "9" * 30, "²", "ß" * 900, "<script>alert(1)</script>"])
def test_odd_text_gets_a_page(technician, typed):
    reply = technician.get("/search/", {"q": typed, "vehicle": "no-such"})
    assert (reply.status_code, "<script>alert" in reply.text) == (200, False)
