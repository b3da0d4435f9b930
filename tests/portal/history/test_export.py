import csv
import io
from decimal import Decimal

from portal.shop.export import export_orders
from portal.shop.models import Line, WorkOrder
from portal.shop.money import add_up
from tests import build


def exported_rows():
    content = b"".join(export_orders(WorkOrder.objects.order_by("pk")).streaming_content)
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_an_order_has_a_row_a_line_and_its_sums_once(db):
    build.shop(tax_percent=Decimal("9.975"))
    order = build.order(customer="=SUM(A1)")
    Line.objects.create(order=order, kind="labour", description="Replace fan", quantity=Decimal("1.5"), price=80)
    Line.objects.create(order=order, kind="part", description="Fan", part_number="00123", price=20)
    add_up(order, order.lines.all())
    order.save()
    first, second = exported_rows()
    assert (first["Customer"], first["Quantity"], first["Amount"]) == ("'=SUM(A1)", "1.5", "120.00")
    assert (first["Tax"], first["Total"], second["Total"]) == ("13.97", "153.97", "")
    assert second["Part number"] == "00123\N{NO-BREAK SPACE}"


def test_more_orders_take_no_more_queries(db, django_assert_num_queries):
    for _ in range(5):
        build.order()
    with django_assert_num_queries(2):
        assert len(exported_rows()) == 5
