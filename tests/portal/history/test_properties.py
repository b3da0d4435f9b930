from datetime import date

from babel.dates import format_date
from babel.numbers import format_currency, format_decimal, get_decimal_symbol
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.portal.history.sheets import CARFAX, GOLF, PLAIN, TEKMETRIC, VOLT, as_csv, as_xlsx, facts, read, sound

CURRENCY_OF = {"en_US": "USD", "en_GB": "GBP", "de_DE": "EUR", "de_CH": "CHF", "fr_FR": "EUR", "es_MX": "MXN"}
CURRENCY_OF |= {"pt_BR": "BRL", "nl_NL": "EUR", "it_IT": "EUR", "en_IN": "INR"}
HEADINGS = [
    ("VIN", "Date", "Odometer", "Description", "Cost"),
    ("Vehicle VIN", "service_date", "MILEAGE", "Work done", "Total"),
    ("Fahrgestellnummer", "Datum", "km", "Leistung", "Betrag"),
]
COLUMN_ORDERS = [(0, 1, 2, 3, 4), (4, 3, 2, 1, 0), (3, 1, 0, 4, 2)]
TEXT = st.text("abcXYZ éü,;|\"'\t\n0123", max_size=12).map(lambda text: f"Job {text}.")
VISIT = st.tuples(
    st.sampled_from([VOLT, GOLF]),
    st.dates(date(2000, 1, 1), date(2025, 12, 31)),
    st.integers(0, 999_999),
    TEXT,
    st.decimals(-500, 99_999, places=2).map(lambda amount: amount + 0),
)
VISITS = st.lists(VISIT, min_size=1, max_size=5, unique_by=lambda visit: visit[:2])


def expected(visits):
    return [(vin, day.isoformat(), odometer or None, text, str(cost)) for vin, day, odometer, text, cost in visits]


@settings(max_examples=200)
@given(VISITS, st.sampled_from(sorted(CURRENCY_OF)), st.data())
def test_a_history_written_in_any_locale_is_read_back_or_asked_about(visits, locale, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    width, has_sign, places = pick("short", "medium", "long", "full"), pick(True, False), pick(*COLUMN_ORDERS)
    rows = [pick(*HEADINGS)]
    for vin, day, odometer, text, cost in visits:
        money = format_currency(cost, CURRENCY_OF[locale], locale=locale)
        money = money if has_sign else format_decimal(cost, locale=locale)
        rows.append((vin, format_date(day, width, locale), format_decimal(odometer, locale=locale), text, money))
    content = as_csv([*pick([], [["History"], []]), *([row[at] for at in places] for row in rows)], pick(*",;\t|"))
    content = content.encode(pick("utf-8", "utf-8-sig", "utf-16"))

    answers = {"day_first": locale != "en_US", "decimal_mark": get_decimal_symbol(locale)}
    assert facts(content, **answers) == expected(visits)
    assert read(content).questions or facts(content) == expected(visits)


@settings(max_examples=20)
@given(VISITS)
def test_a_workbook_and_a_csv_file_of_one_history_give_the_same_keys(visits):
    workbook, text = as_xlsx(Work=[HEADINGS[0], *visits]), as_csv([HEADINGS[1], *reversed(visits)])
    assert facts(workbook) == expected(visits)
    assert {order.key for order in sound(workbook)} == {order.key for order in sound(text)}


@given(st.lists(st.tuples(st.integers(1, 3), *[st.decimals(0, 999, places=2)] * 4), min_size=1, max_size=8))
def test_jobs_add_up_to_the_files_total_whatever_the_hours_and_tax(jobs):
    headings = ("RO", "Hours", "Labor Sale", "Parts Sale", "Tax", "Date")
    orders = sound(as_csv([headings, *((*job, "2025-03-04") for job in jobs)]), car=VOLT)
    assert {order.number: order.total for order in orders} == {
        str(number): sum(sum(job[2:]) for job in jobs if job[0] == number) for number, *_ in jobs
    }


@settings(max_examples=300)
@given(st.sampled_from([PLAIN, CARFAX, TEKMETRIC]), st.integers(0, 500), st.integers(0, 30), st.data())
def test_a_damaged_file_gives_orders_or_a_message_and_never_a_crash(content, start, length, data):
    junk = data.draw(st.text(max_size=6) | st.text('",;|\n\r\0.-e90²', max_size=6))
    history = read(content[:start] + junk + content[start + length :])
    assert history.orders or not history.is_sound
