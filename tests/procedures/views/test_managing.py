import pytest

from procedures.models import CodeNote, Manual, Tool, VehicleModel
from tests import build

RUNNER = {"make": "Acme", "model": "Runner", "year": "2010"}


def remove(admin, url):
    return admin.post(url, {"remove": ""}, follow=True).text


def test_a_corrected_vehicle_keeps_its_address(admin):
    url = admin.post("/vehicles/new/", RUNNER | {"model": "Runer"}).url
    assert admin.post(f"/vehicles/{VehicleModel.objects.get().pk}/edit/", RUNNER).url == url
    assert "<h1>2010 Acme Runner</h1>" in admin.get(url).text


@pytest.mark.parametrize("change", [{"make": "ACME"}, {"model": "?"}, {"year": "10"}, {"make": ""}])
def test_a_repeated_or_malformed_vehicle_is_refused(admin, change):
    build.vehicle()
    assert (admin.post("/vehicles/new/", RUNNER | change).status_code, VehicleModel.objects.count()) == (400, 1)


def test_a_vehicle_stays_while_a_manual_or_a_car_needs_it(admin):
    vehicles = [build.manual().vehicles.get(), build.order("2011 Zed Van").car.vehicle, build.vehicle("2012 Zed Van")]
    replies = [remove(admin, f"/vehicles/{vehicle.pk}/edit/") for vehicle in vehicles]
    assert ["so it stays" in reply for reply in replies] == [True, True, False]
    assert list(VehicleModel.objects.all()) == vehicles[:2]


def test_a_manual_covers_several_years_or_part_of_them_and_has_no_twin(admin):
    sent = {"title": "Cooling", "vehicles": [build.vehicle(f"{year} Acme Runner").pk for year in (2010, 2011)]}
    assert "2010 Acme Runner, 2011 Acme Runner" in admin.post("/manuals/new/", sent, follow=True).text
    assert admin.post("/manuals/new/", sent | {"title": "COOLING"}).status_code == 400
    assert admin.post("/manuals/new/", {"title": "Brakes"}).status_code == 400
    assert "only diesel" in admin.post("/manuals/new/", sent | {"applies_to": "diesel"}, follow=True).text
    assert admin.post(f"/manuals/{Manual.objects.first().pk}/edit/", sent).status_code == 302


def test_only_an_empty_manual_is_removed(admin):
    used, empty = build.procedure().manual, build.manual(title="Brakes")
    for manual in (used, empty):
        remove(admin, f"/manuals/{manual.pk}/edit/")
    assert Manual.objects.get() == used


def test_a_code_is_added_annotated_and_removed_for_one_vehicle(admin):
    build.procedure(body="Code: P0480, Fan relay circuit")
    base = build.vehicle().get_absolute_url()
    for code, status in {"p0481": 302, "P0481": 400, "P0482-P0484": 400, "fan": 400}.items():
        assert admin.post(f"{base}edit-code/", {"code": code, "meaning": "Fan 2"}).status_code == status, code
    shown = admin.post(
        f"{base}edit-code/?code=P0480", {"meaning": "Mine", "note": "Usually the plug"}, follow=True
    ).text
    assert "P0480: Fan relay circuit" in shown
    assert "Usually the plug" in shown
    assert admin.get(f"{build.vehicle('2011 Zed Van').get_absolute_url()}codes/P0481/").status_code == 404
    remove(admin, f"{base}edit-code/?code=P0481")
    assert CodeNote.objects.get().code == "P0480"


def test_a_tool_is_one_tool_however_it_is_spelled_and_stays_while_it_is_used(admin):
    build.procedure("Pump", "Tool: GE-42401-A")
    build.procedure("Cap", "Tool: GE 42401A, Cap adapter")
    assert str(Tool.objects.get()) == "GE-42401-A Cap adapter"
    assert "has GE-42401-A Cap adapter already" in admin.post("/new-tool/", {"number": "ge42401a"}).text
    assert admin.post("/new-tool/", {"note": "No name"}).status_code == 400
    admin.post("/tools/ge42401a/edit/", {"number": "EN-1", "name": "Cap adapter"})
    assert len(admin.get("/tools/ge42401a/").context["page"]) == 2
    added = admin.post("/new-tool/", {"name": "Smoke machine"}).url
    assert ["so it stays" in remove(admin, f"{url}edit/") for url in ("/tools/ge42401a/", added)] == [True, False]
    assert Tool.objects.get().number == "EN-1"


def test_anyone_records_where_the_shop_keeps_a_tool(technician, shop):
    build.procedure("Cap", "Tool: GE-42401-A, Cap adapter")
    build.procedure("Hub", "Tool: J-1234, Puller", into=build.manual("2011 Zed Van"))
    assert technician.post("/tools/ge42401a/", {"place": "Drawer 3"}).status_code == 400
    technician.post("/tools/ge42401a/", {"is_owned": "on", "place": "Drawer 3"})
    for query in ({"filter": "42401-a"}, {"filter": "ADAPTER"}, {"vehicle": build.vehicle().slug}):
        assert [tool.place for tool in technician.get("/tools/", query).context["page"]] == ["Drawer 3"]
    technician.post("/tools/ge42401a/")
    assert "Owned" not in technician.get("/tools/").text


def test_a_renumbered_tool_is_listed_under_its_new_number(admin):
    build.procedure("Cap", "Tool: J-1234, Puller")
    admin.post("/tools/j1234/edit/", {"number": "EN-777", "name": "Puller"})
    assert len(admin.get("/tools/", {"filter": "en-777"}).context["page"]) == 1
