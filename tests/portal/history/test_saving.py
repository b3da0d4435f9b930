from datetime import date
from decimal import Decimal
from functools import partial

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from portal.history.saving import import_history
from portal.shop.models import Car, Customer, Line, Recount, WorkOrder
from procedures.refusals import Refused
from tests import build
from tests.portal.history.sheets import (
    CARFAX,
    GOLF,
    HEADINGS,
    LUBELOGGER,
    PLAIN,
    TEKMETRIC,
    VOLT,
    as_csv,
    read,
    rows_of,
    saved_again,
)
from tests.racing import at_once


def save(content, unit="", **choices):
    return import_history(read(content, **choices), build.shop(), unit, None, "old.csv")


def counts():
    return [model.objects.count() for model in (WorkOrder, Line, Car, Customer)]


def test_imported_orders_are_closed_and_counted_with_the_files_totals(db):
    shop = build.shop(tax_percent=10, time_zone="Pacific/Auckland")
    save(PLAIN)
    order = WorkOrder.objects.get(concern="Brakes, front")
    assert (order.status, order.is_imported, order.total, order.tax) == ("closed", True, Decimal("1234.50"), 0)
    assert order.opened_on == order.closed_on == order.closed_at.astimezone(shop.zone).date() == date(2025, 6, 21)
    assert set(Recount.objects.values_list("order", flat=True)) == set(WorkOrder.objects.values_list("pk", flat=True))


def test_a_file_with_31_february_saves_nothing_and_once_mended_saves_three_however_often(db):
    content = f"{HEADINGS}\n{VOLT},14/01/2025,1,A,1\n{VOLT},02/02/2025,2,B,1\n{VOLT},31/02/2025,3,C,1\n"
    assert read(content).errors == ['Row 4, Date: "31/02/2025" is not a date: there is no such day.']
    with pytest.raises(Refused):
        save(content)
    assert counts() == [0, 0, 0, 0]
    plans = [save(content.replace("31/02", "28/02")) for _ in range(2)]
    assert ([(len(plan.new), plan.present) for plan in plans], counts()) == ([(3, 0), (0, 3)], [3, 3, 1, 1])


def test_a_failure_halfway_saves_nothing(shop, monkeypatch):
    monkeypatch.setattr("portal.history.saving.Recount", lambda order_id: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        save(PLAIN)
    assert counts() == [0, 0, 0, 0]


@pytest.mark.parametrize("content", [PLAIN, LUBELOGGER, TEKMETRIC], ids=["plain", "LubeLogger", "Tekmetric"])
def test_a_file_sorted_and_saved_again_adds_nothing(db, content):
    save(content, car=VOLT)
    before, (headings, *rows) = counts(), rows_of(content)
    assert not save(saved_again(as_csv([headings, *reversed(rows)]), "de_DE"), car=VOLT).new
    assert counts() == before


def test_a_later_export_adds_only_its_new_rows_even_of_a_visit_on_file(db):
    save(PLAIN)
    later = PLAIN + f"{VOLT},2025-03-04,84120,Oil change,49.90\n{GOLF},2025-08-01,125000,Wipers,20\n"
    assert [one.order.total for one in save(later).new] == [Decimal("49.90"), 20]
    assert (save(later).present, counts()) == (4, [5, 5, 2, 2])


def test_a_numbered_order_that_has_changed_is_left_and_named(db):
    save(TEKMETRIC)
    plan = save(TEKMETRIC.replace("$80.10", "$90.10"))
    assert (plan.new, plan.warnings) == ([], ["Orders that are on file with another total stay as they are: row 4."])


def test_two_imports_at_once_add_the_orders_once(transactional_db):
    plans = at_once([partial(import_history, read(PLAIN), build.shop(), "", None, "old.csv")] * 2)
    assert (sorted(len(plan.new) for plan in plans), counts()) == ([0, 3], [3, 3, 2, 2])


def test_a_car_on_file_keeps_its_owner_and_an_order_its_own_customer(db):
    car = build.order(customer="New owner", vin=VOLT).car
    save(f"VIN,Date,Customer\n{VOLT.lower()},2020-01-01,Old owner\n{VOLT},2025-01-01,NEW OWNER")
    car.refresh_from_db()
    customers = [order.customer.name for order in car.orders.filter(is_imported=True)]
    assert (car.owner.name, customers, Customer.objects.count()) == ("New owner", ["New owner", "Old owner"], 2)


def test_a_new_car_belongs_to_its_latest_customer(db):
    save(f"VIN,Date,Customer\n{VOLT},2025-01-01,Second\n{VOLT},2020-01-01,First")
    assert Car.objects.get().owner.name == "Second"


def test_a_car_without_a_vin_is_found_by_its_plate_or_by_its_customer_and_description(db):
    plated, named = build.order(plate="AB-123").car, build.order("2003 Pontiac Vibe", customer="Sample, Bo").car
    save("Plate,Date\nab 123,2025-01-01\nZZ9,2025-01-01\nzz-9,2025-02-01")
    save(TEKMETRIC)
    save(TEKMETRIC.replace("501", "601"))
    assert (plated.orders.count(), named.orders.count(), Car.objects.count()) == (2, 2, 4)


def test_a_plate_that_has_moved_to_another_vin_makes_another_car(db):
    build.order(vin=GOLF, plate="ABC123")
    save(CARFAX)
    assert sorted(Car.objects.values_list("vin", flat=True)) == [VOLT, GOLF]


def test_a_reading_is_in_the_files_unit_or_else_the_answers_the_cars_or_the_shops(db):
    build.shop(distance_unit="km")
    build.order(vin=VOLT)
    save(f"VIN,Date,Odometer\n{VOLT},2025-01-01,1\n{GOLF},2025-01-01,2\n{VOLT},2025-01-02,3 km")
    save(f"VIN,Date,Odometer\n{GOLF},2025-01-03,4", unit="mi")
    units = WorkOrder.objects.filter(is_imported=True).order_by("odometer").values_list("distance_unit", flat=True)
    assert list(units) == ["mi", "km", "km", "mi"]


def test_frame_numbers_and_mistyped_vins_are_saved_with_a_warning_for_the_latter(db):
    plan = save(f"VIN,Date\nNT30-000123,2025-01-01\n1G1RA6S50HU000001,2025-01-01\n{GOLF},2025-01-01")
    assert (Car.objects.count(), plan.warnings) == (
        3,
        ["VINs that look mistyped are kept as they are: 1G1RA6S50HU000001."],
    )


def test_more_rows_take_no_more_queries(shop):
    def queries(first, count):
        rows = [(f"NT30-{number}", "2025-01-01", f"Owner {number}") for number in range(first, first + count)]
        with CaptureQueriesContext(connection) as captured:
            save(as_csv([("VIN", "Date", "Customer"), *rows]))
        return len(captured)

    assert queries(1000, 2) == queries(2000, 60)


@pytest.mark.parametrize(
    ("on_file", "written", "cars"),
    [
        ("AB/123", "ab 123", 1),
        ("AB123", "AB–123", 1),
        ("(AB) 123", "AB·123", 1),
        ("MÜ-A 1", "mü a1", 1),
        ("MÜ-A 1", "MU-A 1", 2),
    ],
)
def test_the_import_and_the_counter_agree_on_which_plates_are_one(db, on_file, written, cars):
    build.order(plate=on_file)
    with transaction.atomic():
        build.order(plate=written.upper())
        assert Car.objects.count() == cars
        transaction.set_rollback(True)
    save(f"Plate,Date\n{on_file},2025-01-01\n{written},2025-01-02")
    assert Car.objects.count() == cars
