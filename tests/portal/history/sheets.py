"""Invented history files, and the spreadsheets that save them again."""

import csv
import io
import re
from datetime import date
from decimal import Decimal

import openpyxl
from babel.dates import format_date
from babel.numbers import format_decimal

from portal.history.reading import Choices, read_history
from portal.history.records import PastCar

VOLT, GOLF = "1G1RA6S54HU000001", "WVWZZZ1KZAW000001"
HEADINGS = "VIN,Date,Odometer,Description,Cost"
PLAIN = f"""{HEADINGS}
{VOLT},2025-03-04,84120,Oil change,49.90
{VOLT},2025-06-21,88000,"Brakes, front",1234.50
{GOLF},2024-11-30,120500,Zahnriemen für Müller,310.00
"""
LUBELOGGER = """Date,Description,Cost,Notes,Odometer,Tags,extrafield_Garage
1/15/2025,Oil change,$45.00,5W-30,80100,oil,Corner
3/4/2025,Tyres,"$1,020.40",,84120,,
"""
CARFAX = f"""VIN|RO_OPEN_DATE|RO_CLOSE_DATE|MILEAGE|ODOMETER_MEASURE|RO_INVOICE_NUMBER|SERVICE_DESCRIPTION|\
LABOR_DESCRIPTION|PART_NAME_DESCRIPTION|PART_QUANTITY|MAKE|MODEL|MODEL_YEAR|PLATE|ADDRESS
{VOLT}|03/03/2025|03/04/2025|84120|MI|1001|Cooling|"Check engine" light|||Chevrolet|Volt|2017|ABC123|1 Main St
{GOLF}|05/06/2025|05/06/2025|120500|KM|1002|Oil change|Drain and fill|Oil|4.5|VW|Golf|2010||1 Main St
{VOLT}|03/03/2025|03/04/2025|84120|MI|1001|Cooling||Hose, 2" bore|2|Chevrolet|Volt|2017|ABC123|1 Main St
"""
TEKMETRIC = """RO Completed Date,Repair Order Number,Vehicle Description,Job,Billed Hours,Labor Sale,Parts Sale,\
Customer Name
03/14/2025,501,2017 Chevrolet Volt,Thermostat,1.5,$180.00,"$1,045.25",Test Müller
03/14/2025,501,2017 Chevrolet Volt,Flush,0.7,$100.01,$0.00,Test Müller
04/02/2025,502,2003 Pontiac Vibe,Fan,1.0,$120.00,$80.10,"Sample, Bo"
"""


def read(content, car=None, **choices):
    data = content.encode() if isinstance(content, str) else content
    return read_history(data, Choices(car=car and PastCar(car), **choices))


def sound(content, **choices):
    history = read(content, **choices)
    assert (history.errors, history.questions) == ([], {})
    return history.orders


def facts(content, **choices):
    return [
        (one.car.vin, one.closed_on.isoformat(), one.odometer, one.summary, str(one.total))
        for one in sound(content, **choices)
    ]


def rows_of(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_xlsx(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def opened_in_a_spreadsheet(text):
    """Whatever looks like a number or a date becomes one, quoted or not."""

    def value(cell):
        if re.fullmatch(r"\d{4}-\d\d-\d\d", cell):
            return date.fromisoformat(cell)
        return Decimal(cell) if re.fullmatch(r"-?\d+(\.\d+)?(E\d+)?", cell) else cell

    return [[value(cell) for cell in row] for row in rows_of(text)]


def saved_again(text, locale):
    def shown(cell):
        if isinstance(cell, date):
            return format_date(cell, "short", locale)
        if isinstance(cell, Decimal):
            return format_decimal(cell, locale=locale, group_separator=False, decimal_quantization=False)
        return cell

    rows = [map(shown, row) for row in opened_in_a_spreadsheet(text)]
    return as_csv(rows, "," if locale == "en_US" else ";").encode("cp1252")
