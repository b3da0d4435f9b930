import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from portal.history.saving import import_history
from portal.history.undo import undo_import
from portal.shop.actions import void_order
from portal.shop.models import Car, Change, Recount, WorkOrder
from tests import build
from tests.portal.history.sheets import GOLF, LUBELOGGER, PLAIN, TEKMETRIC, VOLT, as_csv, read


def save(content, **choices):
    return import_history(read(content, **choices), build.shop(), "", None, "old.csv")


@pytest.mark.parametrize("content", [PLAIN, TEKMETRIC], ids=["unnumbered", "numbered"])
def test_an_import_that_is_taken_back_is_void_and_can_be_made_again(transactional_db, content):
    done, later = save(content).saved, save(LUBELOGGER, car="NT30-000123").saved
    cars, numbers = Car.objects.count(), set(done.orders.values_list("pk", flat=True))
    Recount.objects.all().delete()
    assert undo_import(done, build.user("manager"), "Wrong shop") == done.count == len(numbers)
    assert set(WorkOrder.objects.filter(status="void").values_list("pk", flat=True)) == numbers
    assert set(Recount.objects.values_list("order", flat=True)) == numbers
    assert set(Change.objects.values_list("order", "after", "reason")) == {
        (number, "Void", "The import of old.csv was taken back: Wrong shop") for number in numbers
    }
    again = save(content)
    assert (len(again.new), again.warnings, Car.objects.count()) == (done.count, [], cars)
    assert save(LUBELOGGER, car="NT30-000123").present == later.count


def test_an_order_voided_singly_stays_void_until_its_import_is_taken_back(db):
    done, manager = save(PLAIN).saved, build.user("manager")
    void_order(done.orders.get(concern="Oil change"), manager, "Not ours")
    repeat = save(PLAIN)
    assert (repeat.new, repeat.saved) == ([], None) and "stay void: row 2." in repeat.warnings[0]
    assert "stay void: row 2." in save(PLAIN + f"{VOLT},2025-03-04,84120,Wipers,5").warnings[0]
    assert undo_import(done, manager, "Starting again") == 2
    assert len(save(PLAIN).new) == 3


def test_a_sheet_imported_again_in_the_right_unit_puts_its_cars_right_unless_they_have_other_orders(db):
    shop, manager = build.shop(), build.user("manager")
    known = build.order(vin=VOLT).car
    undo_import(import_history(read(PLAIN), shop, "mi", manager, "old.csv").saved, manager, "They are km")
    import_history(read(PLAIN), shop, "km", manager, "old.csv")
    assert dict(Car.objects.values_list("vin", "distance_unit")) == {VOLT: known.distance_unit, GOLF: "km"}
    assert Change.objects.values_list("before", "after").get(car__vin=GOLF) == ("miles", "km")


def test_taking_back_more_orders_takes_no_more_queries(db):
    def queries(count):
        done = save(as_csv([("VIN", "Date"), *((f"NT{count}-{one}", "2025-01-01") for one in range(count))])).saved
        with CaptureQueriesContext(connection) as captured:
            undo_import(done, manager, "Wrong file")
        return len(captured)

    manager = build.user("manager")
    assert queries(2) == queries(60)
