"""What a column may mean, and the headings that say so."""

import re
from collections.abc import Sequence
from enum import StrEnum

from portal.history.cells import Cell, words_of

# How far down a sheet the headings may be.
HEADER_WITHIN = 50


class Field(StrEnum):
    DATE = "Date"
    DATE_IN = "Date in"
    NUMBER = "Order number"
    STATUS = "Status"
    VIN = "VIN"
    PLATE = "Plate"
    VEHICLE = "Vehicle"
    YEAR = "Model year"
    MAKE = "Make"
    MODEL = "Model"
    CUSTOMER = "Customer"
    FIRST_NAME = "First name"
    LAST_NAME = "Last name"
    PHONE = "Phone"
    EMAIL = "Email"
    ODOMETER = "Odometer"
    ODOMETER_OUT = "Odometer out"
    UNIT = "Miles or km"
    DESCRIPTION = "Description"
    CONCERN = "Concern"
    CAUSE = "Cause"
    CORRECTION = "Correction"
    NOTES = "Notes"
    KIND = "Labour or part"
    LABOUR = "Labour's description"
    HOURS = "Hours"
    PART = "Part's name"
    PART_NUMBER = "Part number"
    QUANTITY = "Quantity"
    PRICE = "Price each"
    AMOUNT = "Row's cost"
    LABOUR_COST = "Cost of labour"
    PARTS_COST = "Cost of parts"
    FEES = "Fees"
    DISCOUNT = "Discount"
    TAX = "Tax"
    TOTAL = "Row's total, with tax"
    ORDER_TOTAL = "Whole order's total"
    CURRENCY = "Currency"


CHARGES = (Field.PRICE, Field.AMOUNT, Field.LABOUR_COST, Field.PARTS_COST, Field.TOTAL, Field.ORDER_TOTAL)
MONEY = (*CHARGES, Field.FEES, Field.DISCOUNT, Field.TAX)
COUNTS = (Field.HOURS, Field.QUANTITY)
READINGS = (Field.ODOMETER, Field.ODOMETER_OUT)
DATES = (Field.DATE, Field.DATE_IN)
WORDS = (Field.DESCRIPTION, Field.CONCERN, Field.CAUSE, Field.CORRECTION, Field.NOTES, Field.LABOUR, Field.PART)
OF_THE_ORDER = (
    *(*DATES, *READINGS, Field.NUMBER, Field.VIN, Field.PLATE, Field.VEHICLE, Field.YEAR, Field.MAKE, Field.MODEL),
    *(Field.CUSTOMER, Field.FIRST_NAME, Field.LAST_NAME, Field.PHONE, Field.EMAIL),
)

# Where two columns claim one field, the heading that stands earlier here wins.
_HEADINGS = {
    Field.DATE: """ro close date, ro completed date, date out, close date, closed date, date closed, completed date,
        date completed, completion date, service date, date of service, repair date, date, invoice date, posted date,
        ro posted date, closed, completed, closed on, serviced on, ro date, order date, when, day, datum, fecha,
        data""",
    Field.DATE_IN: "ro open date, date in, open date, opened date, date opened, opened, opened on",
    Field.NUMBER: """ro invoice number, repair order number, ro number, work order number, order number, wo number,
        invoice number, repair order, work order, ro, wo, order, invoice, order id, invoice id, ticket, ticket number,
        auftrag, auftragsnummer, rechnung, rechnungsnummer, rechnung number""",
    Field.STATUS: """ro status, repair order status, work order status, wo status, order status, job status, status,
        invoice status, document status, document type, doc type, transaction type, statut, stato""",
    Field.VIN: """vin, vin number, vehicle vin, vehicle identification number, chassis number, chassis, frame number,
        fin, fahrgestellnummer, niv, bastidor""",
    Field.PLATE: """plate, license plate, licence plate, plate number, license plate number, number plate, license,
        registration, registration number, reg, reg number, rego, kennzeichen, immatriculation, matricula, placa""",
    Field.VEHICLE: "vehicle description, vehicle, vehicle name, car, year make model, fahrzeug, vehicule, vehiculo",
    Field.YEAR: "model year, vehicle year, year, baujahr",
    Field.MAKE: "make, vehicle make, marke, marque, marca",
    Field.MODEL: "model, vehicle model, modell, modele, modelo",
    Field.CUSTOMER: "customer name, customer, client name, client, owner name, owner, kunde, cliente",
    Field.FIRST_NAME: "customer first name, first name, vorname",
    Field.LAST_NAME: "customer last name, last name, surname, nachname",
    Field.PHONE: "customer phone, phone, phone number, telephone, mobile, tel, telefon, telefono",
    Field.EMAIL: "customer email, email, email address",
    Field.ODOMETER: """odometer in, mileage in, miles in, km in, odometer, mileage, odometer reading, odo, miles, km,
        kms, kilometers, kilometres, kilometerstand, km stand, tachostand, laufleistung, kilometrage, kilometraje,
        odometro""",
    Field.ODOMETER_OUT: "odometer out, mileage out, miles out, km out",
    Field.UNIT: "odometer measure, odometer unit, odometer units, mileage unit, distance unit",
    Field.DESCRIPTION: """service description, description, job, job name, job description, work done, work performed,
        work description, service performed, services performed, service, services, work, repair, repairs, details,
        line description, item, task, summary, desc, service type, maintenance, beschreibung, leistung, arbeit,
        arbeiten, descripcion, descricao, descrizione, travaux, omschrijving""",
    Field.CONCERN: "concern, customer concern, complaint, customer complaint, problem, symptom",
    Field.CAUSE: "cause, diagnosis",
    Field.CORRECTION: "correction, fix, resolution",
    Field.NOTES: "notes, note, comments, comment, remarks, memo, tags, notizen, bemerkung, bemerkungen, notas",
    Field.KIND: "line type, item type, kind",
    Field.LABOUR: "labor description",
    Field.HOURS: "billed hours, labor hours, hours, hrs, stunden",
    Field.PART: "part name description, part name, part description, part, parts used",
    Field.PART_NUMBER: "part number, sku, teilenummer",
    Field.QUANTITY: "part quantity, quantity, qty, menge, anzahl",
    Field.PRICE: "unit price, price each, each, unit cost, price, rate, einzelpreis, preis, prix, precio",
    Field.AMOUNT: """line total, line amount, amount, cost, costs, subtotal, charge, charges, net, service cost,
        repair cost, kosten, betrag, netto, cout, montant, costo, coste, importe, custo""",
    Field.LABOUR_COST: "labor sale, labor sales, labor total, total labor, labor amount, labor cost, labor",
    Field.PARTS_COST: "parts sale, parts sales, parts total, total parts, parts amount, parts cost, parts",
    Field.FEES: """fees, fee, fee sale, fees sale, sublet, sublet sale, sublet sales, shop supplies, tire sale,
        tires sale""",
    Field.DISCOUNT: "discount, discounts, rabatt",
    Field.TAX: "tax, sales tax, taxes, tax amount, total tax, vat, gst, hst, mwst, tva, iva",
    Field.TOTAL: """total, total cost, total price, total amount, total sale, total sales, job total, amount paid, paid,
        gesamt, gesamtbetrag, summe, brutto""",
    Field.ORDER_TOTAL: "order total, ro total, repair order total, invoice total, invoice amount, grand total",
    Field.CURRENCY: "currency, wahrung, devise, moneda",
}
# In a status's words, which are in lower case and have no accents.
NOT_DONE = re.compile(
    r"\b(?:estimates?|estimated|est|quotes?|quoted|quotation|void|voided|cancell?ed|cancel|deleted|declined|rejected"
    r"|deferred|draft|open|pending|scheduled|booked|planned|appointment|no show|on hold|in progress|wip|incomplete"
    r"|not (?:yet )?(?:done|started|completed?|finished|approved|authori[sz]ed)"
    r"|angebot|kostenvoranschlag|storniert|storno|offen|devis|annulee?|presupuesto|anulad[oa]|cancelad[oa])\b"
    r"(?! (?:for |on )?(?:payment|pick ?up|collection|invoice))"
    r"|\ba?waiting (?:for |on )?(?:parts|approval|authori[sz]ation)"
)
# Any number of columns may be these.
SHARED = (Field.NOTES, Field.FEES)
# For a heading that is not listed, such as "Odometer at service".
_TELLING_WORDS = {
    "vin": Field.VIN,
    "date": Field.DATE,
    "odometer": Field.ODOMETER,
    "mileage": Field.ODOMETER,
    "description": Field.DESCRIPTION,
    "total": Field.TOTAL,
    "cost": Field.AMOUNT,
    "amount": Field.AMOUNT,
}
_OF_SOMETHING_ELSE = {"next", "due", "last", "previous", "birth", "expiry", "export", "exported", "printed", "per"}
_SAME_WORDS = {"no": "number", "nr": "number", "num": "number", "nbr": "number", "labour": "labor"}
_IN_BRACKETS = re.compile(r"[(\[][^()\[\]]*[)\]]")
EXTRA_FIELD = re.compile(r"extrafield_", re.IGNORECASE)


def _words(heading: str) -> list[str]:
    return [_SAME_WORDS.get(word, word) for word in words_of(heading[:100].replace("#", " number "))]


def heading_key(heading: str) -> str:
    return "".join(_words(heading))


_KNOWN = {
    heading_key(heading): (rank, field)
    for field, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split(","))
}


def _listed(heading: str) -> tuple[int, Field] | None:
    if EXTRA_FIELD.match(heading):
        return 0, Field.NOTES
    if "%" in heading:
        return None
    return _KNOWN.get(heading_key(heading)) or _KNOWN.get(heading_key(_IN_BRACKETS.sub("", heading[:100])))


def count_known(row: Sequence[Cell]) -> int:
    return len({found[1] for cell in row if isinstance(cell, str) and cell and (found := _listed(cell))})


def guess_fields(headings: Sequence[str]) -> list[Field | None]:
    fields: list[Field | None] = [None] * len(headings)
    listed = {place: found for place, heading in enumerate(headings) if (found := _listed(heading))}
    for place, (_, field) in sorted(listed.items(), key=lambda item: item[1]):
        if field in SHARED or field not in fields:
            fields[place] = field
    for word, field in _TELLING_WORDS.items():
        for place, heading in enumerate(headings):
            words = set(_words(heading))
            is_taken = any(one in fields for one in (CHARGES if field in CHARGES else [field]))
            if word in words and not (is_taken or fields[place] or place in listed or words & _OF_SOMETHING_ELSE):
                fields[place] = field
    return fields
