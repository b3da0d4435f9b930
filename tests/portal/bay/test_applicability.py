import uuid

import pytest

from portal.accounts.tokens import issue_token
from portal.bay.actions import revision_to_enter, start_run
from portal.bay.record import Record, load_order
from portal.bay.scans import confirm_scan, receive_scan
from portal.shop.merging import merge_cars
from portal.shop.models import Car
from procedures.queries.links import procedure_url
from procedures.refusals import Refused
from tests import build
from tests.pages import Page

pytestmark = pytest.mark.django_db


@pytest.fixture
def trees():
    """One tree for the same code and symptom in each engine's manual."""
    found = {}
    for name, engines in {"six": "3.6L V6", "eight": "4.6L V8"}.items():
        manual = build.vehicle().manuals.create(title="Engine", engines=engines)
        body = f"Code: P0480, Relay of the {name}\n{build.FAN_TREE}".replace("\n    ", "\n")
        found[name] = build.procedure(f"Runs hot: {name}", body, manual, codes="P0480")
    return found


def start(order, procedure):
    return start_run(order, procedure.pk, key=uuid.uuid4(), user=build.user("technician"))


def test_an_order_offers_only_the_manual_for_its_engine(technician, trees):
    order = build.order(engine="V8-4.6L")
    for query in ("", "?find=hot"):
        page = Page(technician, order.get_absolute_url() + query)
        assert page.words_in("#offered .rows strong") == ["Runs hot: eight"]
    assert "does not apply to this car, so it is not offered" in page.text


def test_a_code_has_the_meaning_and_the_tree_for_this_engine(technician, trees):
    order = build.order(engine="4.6")
    scan = receive_scan(order, "before", "P0480", None, key=uuid.uuid4(), user=technician.user)
    confirm_scan(scan, ["P0480"], "before", technician.user)
    (code,) = Record(load_order(order.pk)).codes
    assert (code.known.meaning, code.known.procedures) == ("Relay of the eight", [trees["eight"]])


def test_reading_or_starting_the_other_engines_procedure_says_why_not(technician, trees):
    order = build.order(engine="4.6")
    technician.get(order.get_absolute_url())
    other, own = (technician.get(procedure_url(build.vehicle(), tree.pk)).text for tree in trees.values())
    assert ["does not apply to this car" in page for page in (other, own)] == [True, False]
    assert ["Start on" in page for page in (other, own)] == [False, True]
    with pytest.raises(Refused, match=r"engine is “3\.6L V6”, and this car's is “4\.6”"):
        start(order, trees["six"])


def test_an_unknown_engine_is_asked_for_and_a_run_that_proves_wrong_says_so(technician, trees):
    order = build.order()
    page = Page(technician, order.get_absolute_url())
    assert (len(page.words_in("#offered .rows strong")), "Fill in this car's engine" in page.text) == (2, True)
    run = start(order, trees["six"])
    page.follow("Correct the car's details").press("Save", engine="4.6 L")
    assert "does not apply to this car" in Page(technician, run.get_absolute_url()).text
    assert start(load_order(order.pk), trees["six"]) == run


def test_a_call_leads_only_to_this_engines_job(technician, trees):
    for name, tree in trees.items():
        build.procedure("Draining", f"## Step 1. Drain it\nNew part: Washer of the {name}", tree.manual)
    job = build.procedure("Heater", "## Step 1. Drain\nDo [[Draining]].")
    order = build.order(engine="3.6")
    kit = Page(technician, f"{procedure_url(build.vehicle(), job.pk)}kit/?order={order.pk}").text
    assert ("Washer of the six" in kit, "Washer of the eight" in kit) == (True, False)
    run = start(order, job)
    assert Page(technician, run.get_absolute_url()).text.count("Go into") == 1
    with pytest.raises(Refused, match="does not apply"):
        revision_to_enter(run, trees["eight"].manual.procedures.get(title="Draining").pk)


def test_a_vehicles_engine_stands_until_the_car_gives_its_own_and_survives_a_merge(admin, trees):
    Page(admin, f"/vehicles/{build.vehicle().pk}/edit/").press("Save", engine="3.6L")
    car, duplicate = build.order().car, build.order(engine="4.6L").car
    assert car.ruled_out_manual_ids == [trees["eight"].manual_id]
    merge_cars(car, duplicate, admin.user)
    assert Car.objects.get().ruled_out_manual_ids == [trees["six"].manual_id]


def test_an_admin_lists_a_manuals_engines(admin):
    manual = build.manual()
    form = Page(admin, f"/manuals/{manual.pk}/edit/")
    assert "Use commas only between" in form.press("Save", engines="3.6L, V6").text
    assert "only engine 3.6L V6" in form.press("Save", engines="3.6L V6").text


def test_the_api_sets_a_cars_engine_and_says_which_manuals_apply(client, trees):
    url = f"/api/v1/cars/{build.order().car_id}"
    headers = {"Authorization": f"Bearer {issue_token(build.user('technician'), 'Test')}"}

    def verdicts():
        return [one["verdict"] for one in client.get(f"{url}/manuals", headers=headers).json()["results"]]

    assert verdicts() == ["unknown", "unknown"]
    change = {"version": client.get(url, headers=headers).json()["version"], "engine": "3.6"}
    assert client.patch(url, change, "application/json", headers=headers).json()["engine"] == "3.6"
    assert verdicts() == ["applies", "does-not-apply"]
