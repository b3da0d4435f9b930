import io
from datetime import time, timedelta
from decimal import Decimal

import openpyxl
import pytest

from tests.portal.history.sheets import GOLF, HEADINGS, PLAIN, VOLT, as_csv, as_xlsx, facts, read, sound

VISIT, LATER = f"{VOLT},2025-01-15,84120", f"{VOLT},2025-02-15,85120"


def sheet(*rows, headings=HEADINGS):
    return "\n".join([headings, *rows])


def totals(content):
    return [str(order.total) for order in sound(content)]


def about_totals(content):
    return [warning for warning in read(content).warnings if "continues" not in warning]


@pytest.mark.parametrize("start", [VISIT, f"{VOLT},2025-01-15,", ",,"], ids=["repeated", "no odometer", "blank"])
@pytest.mark.parametrize(
    "words",
    [
        ("Subtotal", "Tax", "Total"),
        ("SUB-TOTAL:", "Sales tax (10%)", "** Invoice total **"),
        ("Total before tax", "VAT", "Amount due"),
        ("Zwischensumme", "MwSt. 10 %", "Gesamtbetrag"),
    ],
)
def test_subtotal_and_total_rows_are_not_charged_but_a_tax_row_is(start, words):
    sums = [f"{start},{word},{amount}" for word, amount in zip(words, ("40.00", "4.00", "44.00"), strict=True)]
    content = sheet(f"{LATER},Oil,9.00", f"{VISIT},Plugs,10.00", f"{VISIT},Fitting,30.00", *sums)
    assert [one[3:] for one in facts(content)] == [("Oil", "9.00"), ("Plugs; Fitting", "44.00")]
    assert about_totals(content) == []


def test_a_total_that_differs_from_its_rows_is_left_out_with_a_warning():
    content = sheet(f"{VISIT},Plugs,10.00", f"{VISIT},Subtotal,40.00", f"{VISIT},Tax,4.00", f"{VISIT},Total,44.00")
    assert totals(content) == ["14.00"]
    subtotal, total = about_totals(content)
    assert subtotal.startswith('Row 3: "Subtotal" is 40.00, but the order\'s rows come to 10.00')
    assert total.startswith('Row 5: "Total" is 44.00, but the order\'s rows come to 14.00')
    assert "rows above do not come to that" in about_totals(PLAIN + "Total,,,,5.00")[0]
    assert about_totals(PLAIN + "Total,,,,1594.40") == []


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([f"{VISIT},Oil,15.00", f"{LATER},Total,15.00"], ["15.00", "15.00"]),
        ([f"{VISIT},Oil,", f"{VISIT},Tax,4.00", f"{VISIT},Total,44.00"], ["44.00"]),
        ([f"{VISIT},Oil,", ",,,Total,44.00", f"{LATER},Pads,", ",,,Total,50.00"], ["44.00", "50.00"]),
        ([f"{VISIT},Parts total,40.00", f"{VISIT},Labor total,40.00", f"{VISIT},Total,80.00"], ["80.00"]),
        ([f"{VISIT},Pads,40.00", f"{VISIT},Brakes subtotal,40.00", f"{VISIT},Total Quartz oil,40.00"], ["80.00"]),
        ([f"{VISIT},Total,30.00", f"{VISIT},Oil,10.00", f"{VISIT},Pads,20.00"], ["30.00"]),
        ([f"{VISIT},Oil,10.00", f"{LATER},Pads,20.00", ",2025-12-31,,Total,30.00"], ["10.00", "20.00"]),
    ],
)
def test_a_total_is_charged_only_where_it_repeats_nothing(rows, expected):
    assert totals(sheet(*rows)) == expected


@pytest.mark.parametrize("cost", ["10.00", "40.00"])
@pytest.mark.parametrize("start", ["2025-01-15,AB 12", ","])
def test_a_subtotal_shows_whether_a_cost_is_for_each(cost, start):
    sums = (f"{start},{row}" for row in ("Subtotal,,40.00", "Tax,,4.00", "Total,,44.00"))
    content = sheet(f"2025-01-15,AB 12,Spark plug,4,{cost}", *sums, headings="Date,Plate,Description,Qty,Cost")
    assert (totals(content), sound(content)[0].lines[0].price, about_totals(content)) == (["44.00"], 10, [])


def test_one_tax_row_under_several_orders_is_refused():
    assert read(PLAIN + ",,,Subtotal,1594.40\n,,,Tax,100.00").errors[0].startswith("Row 6: the tax is for several")


@pytest.mark.parametrize(
    "content",
    [
        sheet(f'{VISIT},"17 inch tyres,400', f"{LATER},Oil,45.00", f'{LATER},Wiper 22",15.00'),
        sheet(f'{VISIT},"17 inch tyres,400', f'{LATER},Wiper 22",15.00').replace(",", ";"),
        sheet(f'{VISIT},"17 inch tyres,400', ',,,Wiper 22",15.00').replace(",", "\t"),
        sheet('"17 inch tyres,2025-01-15,400', 'Wiper 22",2025-02-15,15', headings="Job,Date,Cost"),
        sheet('2025-01-15,400,"17 inch tyres', '2025-02-15,15,Wiper 22"', headings="Date,Cost,Job"),
    ],
)
def test_a_quotation_mark_that_swallows_rows_is_named(content):
    (error,) = read(content).errors
    assert error.startswith('Row 2: the quotation mark before "17 inch tyres')


@pytest.mark.parametrize("text", ["Oil, filter\nplugs, belts, hoses, pads", "Noise\n2025-02-02, came back", "A\n\nB"])
def test_a_cell_may_still_hold_several_lines(text):
    for row in ({"Date": "2025-01-15", "Job": text, "Cost": 5}, {"Job": text, "Cost": 5, "Date": "2025-01-15"}):
        assert facts(as_csv([row, row.values()]), car=VOLT)[0][3:] == (text, "5.00")


@pytest.mark.parametrize(
    ("headings", "clean", "split", "number"),
    [
        ("Cost,Notes", "45.00,", "1,245.00", "1,245.00"),
        ("Cost,Notes", "45.00,", "$1,245,", "$1,245"),
        ("Cost,Notes", "45,", "45,50", "45,50"),
        ("Cost,Garage", "45.00,Corner", "1,245.00", "1,245.00"),
        ("Cost,", "45.00,", "1,245.00", "1,245.00"),
        ("Cost,Tax", "45.00,", "1,245.00", "1,245.00"),
        ("Parts,Labor", "45.00,", "1,245.00,", "1,245.00"),
        ("Parts,Labor", "45.00,", "1,045.00", "1,045.00"),
        ("Parts,Labor", "45.50,80.00", "1,245.00", "1,245.00"),
        ("Parts,Labor", "$45,$80", "$1,245", "$1,245"),
        ("Odometer,Notes", "900,", "84,120", "84,120"),
    ],
)
def test_a_number_that_its_comma_splits_between_two_columns_is_named(headings, clean, split, number):
    (error,) = read(sheet(f"2025-01-15,{clean}", f"2025-02-15,{split}", headings=f"Date,{headings}"), car=VOLT).errors
    assert error.startswith(f'Row 3: "{number}" looks like one number')


@pytest.mark.parametrize(
    ("headings", "cells", "total"),
    [("Parts,Labor", "45,120", 165), ("Qty,Price", "1,245.00", 245), ("Cost,Bay", "45,12", 45)],
)
def test_two_numbers_side_by_side_stay_two(headings, cells, total):
    assert sound(f"Date,{headings}\n2025-01-15,{cells}", car=VOLT)[0].total == total


@pytest.mark.parametrize("other", ["12.34,80.25", "12,80.50", "12.50,80\n2025-01-16,9,80", "0.00,80.00"])
def test_a_whole_amount_stays_apart_where_its_column_may_drop_the_cents(other):
    orders = sound(f"Date,Parts,Labor\n2025-01-14,45,120.25\n2025-01-15,{other}", car=VOLT)
    assert orders[0].total == Decimal("165.25")


def test_rows_with_no_date_number_or_car_continue_the_order_above():
    content = sheet(f"{VISIT},Oil,40.00", ",,,Filter,9.00", "", ",,,Wheel balance,1.00", f"{LATER},Pads,5.00")
    assert [one[3:] for one in facts(content)] == [("Oil; Filter; Wheel balance", "50.00"), ("Pads", "5.00")]
    assert read(content).warnings == ["Row 3 has no date, and continues the order above, as do 1 more."]
    assert sound(content)[0].key == sound(content.replace("\n,,,", f"\n{VISIT},"))[0].key


@pytest.mark.parametrize("row", [f",,{GOLF},B,2", "8,,,B,2", ",,,,2", ",,,Paid by card,1"])
def test_an_undated_row_of_another_car_or_number_or_of_no_work_is_refused(row):
    content = f"RO,Date,VIN,Job,Cost\n7,2025-03-04,{VOLT},A,1\n{row}"
    assert read(content).errors == ["Row 3: the date is missing."]


def test_a_cell_that_is_merged_down_holds_for_each_row_but_an_amount_counts_once():
    rows = [
        ["Date", "VIN", "Job", "Cost"],
        ["2025-03-04", VOLT, "Pads", 61],
        [None, None, "Fitting"],
        [None, GOLF, "Oil", 5],
    ]
    book, file = openpyxl.load_workbook(io.BytesIO(as_xlsx(Work=[[], *([None, *row] for row in rows)]))), io.BytesIO()
    for cells in ("B3:B5", "C3:C4", "E3:E4"):
        book.active.merge_cells(cells)
    book.save(file)
    assert facts(file.getvalue()) == [
        (VOLT, "2025-03-04", None, "Pads; Fitting", "61.00"),
        (GOLF, "2025-03-04", None, "Oil", "5.00"),
    ]


@pytest.mark.parametrize("written", ["N/C", "nc", "No charge", "FREE"])
def test_no_charge_is_a_price_of_nothing(written):
    assert sound(sheet(f"{VISIT},Warranty job,{written}"))[0].lines[0].price == 0


@pytest.mark.parametrize("written", ["1:30", "01:30:00", "1h 30m", time(1, 30), timedelta(minutes=90)])
def test_hours_may_be_written_with_minutes(written):
    (order,) = sound(as_xlsx(Work=[["Date", "Hours", "Rate"], ["2025-03-04", written, 100]]), car=VOLT)
    assert (order.lines[0].quantity, order.total) == (Decimal("1.5"), 150)
