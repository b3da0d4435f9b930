import io
import zipfile
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest

from portal.history import cells, tables, workbooks
from portal.history.columns import Field
from portal.history.records import Question
from portal.history.tables import Layout
from tests.portal.history.sheets import (
    CARFAX,
    GOLF,
    HEADINGS,
    LUBELOGGER,
    PLAIN,
    TEKMETRIC,
    VOLT,
    as_csv,
    as_xlsx,
    facts,
    opened_in_a_spreadsheet,
    read,
    rows_of,
    saved_again,
    sound,
)

PLAIN_FACTS = [
    (VOLT, "2025-03-04", 84120, "Oil change", "49.90"),
    (VOLT, "2025-06-21", 88000, "Brakes, front", "1234.50"),
    (GOLF, "2024-11-30", 120500, "Zahnriemen für Müller", "310.00"),
]
ROWS, CELLS = rows_of(PLAIN), opened_in_a_spreadsheet(PLAIN)
RESAVED = {
    "clean": PLAIN,
    "UTF-16 with tabs": as_csv(ROWS, "\t").encode("utf-16"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "a sep line": "\ufeffsep=;\r\n" + as_csv(ROWS, ";"),
    "en-US": saved_again(PLAIN, "en_US"),
    "de-DE": saved_again(PLAIN, "de_DE"),
    "a title and empty rows": as_csv([["History, by date"], [], ROWS[0], ROWS[1], ["", ""], *ROWS[2:]], ";"),
    "a totals row": PLAIN + "Total,,,,1594.40\n",
    "an unlabelled totals row": PLAIN + ",,,,1594.40\n",
    "a remark below": PLAIN + "Printed by the old system\n",
    "a row of units": as_csv([ROWS[0], ["", "", "km", "", "$"], *ROWS[1:]]),
    "headings repeated": as_csv([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "columns reversed": as_csv(row[::-1] for row in ROWS),
    "other headings": PLAIN.replace(HEADINGS, "vin #, SERVICE DATE ,Mileage (mi),Work performed,Total ($)"),
    "German headings": PLAIN.replace(HEADINGS, "FIN,Datum,Kilometerstand,Beschreibung,Betrag"),
    "unlisted headings": PLAIN.replace(HEADINGS, "Id,Visit,Odometer at visit,Short description,Cost to us"),
    "an untidy VIN": PLAIN.replace(VOLT, f" {VOLT.lower()} "),
    "a workbook": as_xlsx(Work=CELLS),
    "a workbook with a title": as_xlsx(Work=[["History"], [], *([None, *row] for row in CELLS), [None, "Total"]]),
    "a workbook with a formula's total": as_xlsx(Work=[*CELLS, ["Total", None, None, None, "=SUM(E2:E4)"]]),
    "several sheets": as_xlsx(Notes=[["Read me"]], One=CELLS[:3], Empty=[], Two=[CELLS[0], CELLS[3]]),
}


def one_row(day="2025-03-04", odometer="1000", cost="10.00"):
    return as_csv([ROWS[0], [VOLT, day, odometer, "Work", cost]])


@pytest.mark.parametrize("how", RESAVED)
def test_a_sheet_saved_another_way_gives_the_same_orders_and_keys(how):
    assert facts(RESAVED[how]) == PLAIN_FACTS
    assert [one.key for one in sound(RESAVED[how])] == [one.key for one in sound(PLAIN)]


def test_keys_never_change_between_releases():
    assert [str(sound(content)[0].key) for content in (PLAIN, CARFAX, TEKMETRIC)] == [
        "5f73d9e1-cfd9-5787-8a07-b00ac47befac",
        "0182f753-152d-545e-a38b-ff6bb8f7073f",
        "02290752-2a8a-55d7-835f-96c4f7b9b05b",
    ]


def test_a_date_that_can_be_read_either_way_is_asked_about():
    content = "Date;Odometer;Cost\n03/04/2025;84120;1 234,50 €\n"
    history = read(content, car=VOLT)
    assert not history.orders and "3 April 2025 or 4 March 2025" in history.questions[Question.DATES]
    assert facts(content, car=VOLT, day_first=True) == [(VOLT, "2025-04-03", 84120, "", "1234.50")]
    assert facts(content, car=VOLT, day_first=False)[0][1] == "2025-03-04"
    assert sound(content, car=VOLT, day_first=True)[0].currency == "EUR"


def test_dates_that_disagree_with_each_other_or_with_the_answer_are_named():
    content = f"{HEADINGS}\n{VOLT},25/03/2025,1,A,1\n{VOLT},03/26/2025,2,B,1\n"
    assert 'Row 2 has "25/03/2025". Row 3 has "03/26/2025"' in read(content).questions[Question.DATES]
    assert read(content, day_first=True).errors == ['Row 3, Date: "03/26/2025" is not a date with the day first.']


@pytest.mark.parametrize(
    "written",
    [
        *("2025/3/14", "20250314", "14.03.25", "14. 3. 2025", "3-14-2025", "14-Mar-25", "March 14th, 2025", "45730"),
        *("Fri, 14 Mar 2025", "14. März 2025", "14 de marzo de 2025", "2025年3月14日", "3/14/2025 7:30:00 PM"),
        *("2025-03-14T23:30:00-08:00", "mar. 14 mars 2025"),
    ],
)
def test_a_date_may_be_spelt_in_any_usual_way(written):
    assert sound(one_row(day=written))[0].closed_on == date(2025, 3, 14)


@pytest.mark.parametrize(
    ("written", "total"),
    [
        *((one, "1234.50") for one in ("$1,234.50", "1.234,5", "1'234.50 CHF", "1\u202f234,50\xa0€", "1.2345E+03")),
        *((one, "-5.00") for one in ("-5", "($5.00)", "5,00-", "−$5", "$-5", "-5,- €")),
        *(("$1,234", "1234.00"), ("1.234 €", "1234.00"), ("1,23,456.00", "123456.00"), ("0,125", "0.13")),
        *(("1.234.567", "1234567.00"), ("kr. 12,50", "12.50"), ("$.50", "0.50"), ("$ -", "0.00"), ("n/a", "0.00")),
    ],
)
def test_money_may_be_spelt_in_any_usual_way(written, total):
    assert str(sound(one_row(cost=written))[0].total) == total


def test_1_comma_234_is_asked_about_unless_the_file_settles_it():
    assert '"1,234" may be 1234 or 1.234' in read(one_row(cost="1,234")).questions[Question.DECIMAL_MARK]
    assert facts(one_row(cost="1,234"), decimal_mark=",")[0][4] == "1.23"
    assert facts(one_row(cost="1,234") + f"{VOLT},2025-05-05,2000,More,9.95")[0][4] == "1234.00"
    assert facts(one_row(cost="1.234", odometer="84.120"))[0][2:] == (84120, "Work", "1234.00")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (one_row(day="31/02/2025"), 'Row 2, Date: "31/02/2025" is not a date: there is no such day'),
        (one_row(day="soon"), 'Row 2, Date: "soon" is not a date'),
        (one_row(day="2999-01-01"), "is still to come"),
        (one_row(day=""), "Row 2: the date is missing"),
        (PLAIN + ",,90000,,12.00", "Row 5: the date is missing"),
        (one_row(cost="about 50"), 'Row 2, Cost: "about 50" is not an amount of money'),
        (one_row(cost="1,23,4"), "is not a number"),
        (one_row(cost="NaN"), "is not a number"),
        (one_row(cost="9e20"), "is more than"),
        (f"VIN,Date,Qty,Price\n{VOLT},2025-03-04,90000,90000000", "Row 2: the order's amounts are too large"),
        (one_row(odometer="84k"), "is not an odometer reading"),
        (one_row(odometer="-5"), "is not an odometer reading"),
        (f"{HEADINGS}\n{VOLT},2025-03-04,1,Work,1,234.50", "Row 2: there are more cells than headings"),
        (PLAIN.replace('front"', "front"), "Row 3: a quotation mark is not closed"),
        (PLAIN.replace(GOLF, "X" * 31), "is longer than 30 characters"),
        (PLAIN.partition("\n")[2], "no row of headings"),
        (f"VIN,Cost\n{VOLT},5", "No column holds the date"),
        (HEADINGS, "no rows under them"),
        ("\n\n", "The file is empty"),
        (b"%PDF-1.4\n", "not CSV or XLSX"),
        (bytes(range(256)) * 4, "not CSV or XLSX"),
        (b"\xd0\xcf\x11\xe0 old", "old XLS workbook"),
        (as_xlsx(Work=CELLS)[:2000], "The workbook is damaged"),
        (as_xlsx(Work=[CELLS[0], [*CELLS[1][:4], "#REF!"]]), 'Row 2, Cost: "#REF!"'),
        (as_xlsx(Work=[CELLS[0], [*CELLS[1][:4], "=1+1"]]), "Row 2, Cost: the formula was saved without its result"),
        (as_xlsx(A=CELLS, B=[[], CELLS[0], [VOLT, "never"]]), 'Sheet "B", row 3, Date: "never"'),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_an_error_names_its_row_and_its_cause(content, cause):
    (error,) = read(content).errors
    assert cause in error


def test_a_workbooks_own_numbers_and_dates_raise_no_question():
    content = as_xlsx(Work=[CELLS[0], [VOLT, datetime(2025, 3, 4, 23, 59), 84120.0, 42, 1.234]])
    assert facts(content) == [(VOLT, "2025-03-04", 84120, "42", "1.23")]


def test_a_workbook_that_may_have_swapped_days_and_months_is_warned_of():
    content = as_xlsx(Work=[*CELLS[:2], [VOLT, "21/06/2025", 88000, "Brakes", 1]])
    assert "may have swapped day and month" in read(content).warnings[0]


def test_files_past_a_limit_are_refused():
    far, file = openpyxl.Workbook(), io.BytesIO()
    far.active["A1"], far.active["XFD99999"] = "Date", "stray"
    far.save(file)
    assert "past column 200" in read(file.getvalue()).errors[0]
    assert "more than 100,000 rows" in read("Date,Cost\n" + "x,1\n" * (cells.MAX_ROWS + 1)).errors[0]
    assert "over 30 MB" in read(bytes(tables.MAX_BYTES + 1)).errors[0]


def test_a_workbook_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 10**6)
    file = io.BytesIO(as_xlsx(Work=CELLS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/filler.xml", bytes(2 * 10**6))
    assert "unpacks to more than 1 MB" in read(file.getvalue()).errors[0]


def test_lubelogger_needs_its_car_and_keeps_its_notes():
    history = read(LUBELOGGER)
    assert (history.tables[0].layout, list(history.questions)) == (Layout.LUBELOGGER, [Question.CAR])
    assert facts(LUBELOGGER, car=VOLT)[1] == (VOLT, "2025-03-04", 84120, "Tyres", "1020.40")
    assert sound(LUBELOGGER, car=VOLT)[0].correction == "5W-30\nTags: oil\nGarage: Corner"


def test_carfax_lines_are_grouped_by_order_with_the_month_first():
    volt, golf = sound(CARFAX)
    assert (volt.number, volt.opened_on, volt.closed_on) == ("1001", date(2025, 3, 3), date(2025, 3, 4))
    assert (volt.car.description, volt.car.plate, volt.unit, golf.unit) == ("2017 Chevrolet Volt", "ABC123", "mi", "km")
    assert [(line.kind, line.description, line.quantity, line.price) for line in volt.lines + golf.lines] == [
        ("labour", '"Check engine" light', 1, None),
        ("part", 'Hose, 2" bore', 2, None),
        ("labour", "Drain and fill", 1, None),
        ("part", "Oil", Decimal("4.5"), None),
    ]


def test_tekmetric_jobs_are_grouped_and_their_amounts_kept_to_the_cent():
    volt, vibe = sound(TEKMETRIC)
    assert (volt.total, vibe.total, vibe.customer.name) == (Decimal("1325.26"), Decimal("200.10"), "Sample, Bo")
    assert [(line.description, line.quantity, line.price) for line in volt.lines] == [
        ("Thermostat", Decimal("1.5"), 120),
        ("Parts: Thermostat", 1, Decimal("1045.25")),
        ("Flush", Decimal("0.7"), Decimal("142.87")),
    ]


def test_the_given_car_is_only_for_rows_that_name_none():
    assert [one[0] for one in facts(PLAIN.replace(GOLF, ""), car="NT30-000123")] == [VOLT, VOLT, "NT30-000123"]
    assert "Row 4 does not name its car" in read(PLAIN.replace(GOLF, "N/A")).questions[Question.CAR]
    assert f"{VOLT} was not used" in read(TEKMETRIC, car=VOLT).warnings[0]


def test_rows_of_one_visit_make_one_order_and_identical_rows_both_count():
    (order,) = sound(one_row() + f"{VOLT},2025-03-04,1000,Work,10.00\n{VOLT},2025-03-04,1000,More,5")
    assert (order.summary, order.total, len(order.lines)) == ("Work; More", 25, 3)


def test_an_orders_later_rows_may_leave_its_date_and_car_blank():
    content = f"RO #,Date,VIN,Job,Cost\n007,2025-03-04,{VOLT},A,1\n7,,,B,2\n8,2025-03-04,{VOLT},C,4"
    assert [one[3:] for one in facts(content)] == [("A; B", "3.00"), ("C", "4.00")]


@pytest.mark.parametrize(
    ("headings", "first", "second", "subtotal", "total"),
    [
        ("Cost,Tax", "100,8.25", "40,3.30", "140", "151.55"),
        ("Total,Tax", "108.25,8.25", "43.30,3.30", "140", "151.55"),
        ("Amount,Tax,Invoice total", "100,11.55,151.55", "40,11.55,151.55", "140", "151.55"),
        ("Amount,Total", "100,140", "40,140", "140", "140"),
        ("Qty,Price", "4,25", "1,40", "140", "140"),
        ("Qty,Cost,Total", "4,25,100", "2,20,40", "140", "140"),
        ("Labor,Parts,Fees,Discount,Total", "60,45,5,10,100", "40,,,,40", "140", "140"),
        ("Labor,Total", "90,100", "40,40", "140", "140"),
        ("Hours,Labor", "3,100", "0,40", "140", "140"),
        ("RO total", "140", "140", "140", "140"),
        ("Cost,Tax", "0,5", "0,0", "5", "5"),
    ],
)
def test_an_orders_total_is_the_files(headings, first, second, subtotal, total):
    (order,) = sound(f"RO,Date,Job,{headings}\n1,2025-03-04,A,{first}\n1,2025-03-04,B,{second}", car=VOLT)
    assert (order.subtotal, order.total) == (Decimal(subtotal), Decimal(total))


def test_a_guess_at_a_column_can_be_overruled():
    content = PLAIN.replace("Cost", "Dosh")
    assert read(content).warnings == ['Columns that are left out: "Dosh".']
    assert facts(content, columns={"Dosh": Field.AMOUNT}) == PLAIN_FACTS
    assert "cannot both be" in read(content, columns={"Dosh": Field.ODOMETER}).errors[0]
