import pytest

from portal.shop.tools import record_ownership
from procedures import kits
from procedures.kits import gather_kit
from procedures.models import Tool
from tests import build
from tests.portal.bay.samples import COVER, VALVE
from tests.portal.bay.screens import Screen

pytestmark = pytest.mark.django_db


def kit_of(body):
    return gather_kit(build.procedure("Main job", body), build.vehicle())


def parts(kit):
    return [f"{name} for {job}" for name, job in kit.part_names]


def test_a_call_to_one_half_gathers_only_that_half():
    build.procedure("Cover", COVER)
    kit = kit_of("## Step 1. Look inside\nDo [[Cover > Removal]].")
    assert (len(kit.jobs), kit.parts, kit.torques) == (2, {}, {})


def test_two_jobs_gaskets_are_two_parts_and_calls_in_a_circle_end():
    build.procedure("Cover", COVER + "    Do [[Main job]].")
    assert parts(kit_of(VALVE)) == ["Gasket for Main job", "Gasket for Cover"]


def test_a_job_that_ends_by_going_on_to_another_needs_its_kit():
    build.procedure("Cover", COVER)
    assert parts(kit_of("## Step 1. Swap it\n- Next: go to [[Cover]]")) == ["Gasket for Cover"]


def test_absent_jobs_absent_sections_namesakes_and_other_vehicles_jobs_are_missing():
    build.procedure("Cover", "## Step 1. Swap it")
    build.procedure("Hose", COVER, build.manual("2015 Other Car"))
    for title in ("Petrol", "Diesel"):
        build.procedure("Belt", COVER, build.manual(title=title))
    kit = kit_of(VALVE + "    Do [[Hose > Removal]], then [[Hose > Installation]], then [[Belt]].")
    assert sorted(map(str, kit.missing.values())) == ["Belt", "Cover > Installation", "Cover > Removal", "Hose"]
    assert kit.torques == {}


def test_a_kit_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(kits, "MOST_JOBS", 1)
    build.procedure("Cover", COVER)
    assert kit_of(VALVE).is_cut_short


def test_the_page_shows_fluids_and_warnings_and_marks_tools_that_the_shop_lacks(technician, order):
    needs = "> WARNING: It is hot.\n\nTool: J-1001, Puller\nTool: J-1002, Gauge\nFluid: Blue coolant"
    build.procedure("Cover", f"## Step 1. Swap it\n{needs}")
    job = build.procedure("Main job", "## Step 1. Uncover\nDo [[Cover]].")
    record_ownership(order.shop, Tool.objects.get(number="J-1001"), is_owned=True, place="Drawer 3")
    page = Screen(technician, f"/library/{build.vehicle().slug}/procedures/{job.pk}/kit/?order={order.pk}")
    for expected in ("It is hot.", "Blue coolant", "Puller Owned: Drawer 3", "Gauge Not marked as owned"):
        assert expected in page.text


def test_parts_change_only_on_their_own_open_order(technician, order):
    cover, other = build.procedure("Cover", COVER), build.order("2015 Other Car")
    adding = f"/orders/{order.pk}/kits/{cover.pk}/"
    assert technician.post(f"/orders/{other.pk}/kits/{cover.pk}/").status_code == 404
    technician.post(adding)
    technician.post(f"/orders/{other.pk}/lines/{order.lines.get().pk}/", {"remove": ""})
    technician.post(f"/orders/{order.pk}/lines/{order.lines.get().pk}/", {"remove": ""})
    technician.post(f"/orders/{order.pk}/close/")
    assert b"is closed, so nothing more" in technician.post(adding, follow=True).content
    assert not order.lines.exists()
