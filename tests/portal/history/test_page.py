import html
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from portal.accounts.models import LogEntry
from portal.shop import clock
from portal.shop.models import HistoryImport, WorkOrder
from tests import build
from tests.portal.history.sheets import LUBELOGGER, PLAIN, VOLT

pytestmark = pytest.mark.usefixtures("shop", "uploads")


def upload(client, content):
    return client.post(reverse("import-history"), {"file": SimpleUploadedFile("old.csv", content.encode())}).url


def answer(client, url, **answers):
    return client.post(url, {"shop": build.shop().pk} | answers)


def confirm(client, url, previewed, **answers):
    fingerprint = html.unescape(re.search(r'name="previewed" value="([^"]*)"', previewed.text)[1])
    return answer(client, url, previewed=fingerprint, **answers, **{"import": ""})


def kept(uploads):
    return [path for path in uploads.rglob("*") if path.is_file()]


def test_a_file_is_previewed_then_imported_once_and_not_kept(manager, uploads):
    url = upload(manager, PLAIN)
    previewed = manager.get(url)
    assert "Import 3 orders" in previewed.text and "$1,234.50" in previewed.text and not WorkOrder.objects.exists()
    for _ in range(2):
        assert confirm(manager, url, previewed).url == reverse("import-history")
    assert (WorkOrder.objects.count(), kept(uploads)) == (3, [])
    assert LogEntry.objects.get(action="Imported history").details == "Imported 3 orders, with 2 new cars."
    assert "nothing new in this file" in manager.get(upload(manager, PLAIN)).text


def test_the_message_links_to_the_orders_and_keeps_the_files_name_as_text(manager):
    build.order()
    url = manager.post(reverse("import-history"), {"file": SimpleUploadedFile("<b>.csv", PLAIN.encode())}).url
    page = manager.get(confirm(manager, url, manager.get(url)).url).text
    link = html.unescape(re.search(r'href="([^"]*)">See the orders', page)[1])
    assert "<b>.csv" not in page and len(manager.get(link).context["orders"]) == 3


def test_an_import_is_taken_back_once_and_only_with_a_reason(manager):
    url = upload(manager, PLAIN)
    confirm(manager, url, manager.get(url))
    url = reverse("past-import", args=[HistoryImport.objects.get().pk])
    assert url in manager.get(reverse("import-history")).text
    assert manager.post(url, {"reason": " "}).status_code == 400 and not WorkOrder.objects.filter(status="void")
    assert "Orders voided: 3." in manager.post(url, {"reason": "Wrong shop"}, follow=True).text
    assert "taken back already" in manager.post(url, {"reason": "Wrong shop"}, follow=True).text
    assert LogEntry.objects.get(action__startswith="Took back").details == "Orders voided: 3. Wrong shop"


def test_an_answer_that_was_not_previewed_is_shown_before_it_counts(manager):
    url = upload(manager, PLAIN)
    changes = {"heading": ["Cost"], "meaning": [""], "unit": "km"}
    held = confirm(manager, url, manager.get(url), **changes)
    assert "Nothing was imported yet" in held.text and not WorkOrder.objects.exists()
    confirm(manager, url, held, **changes)
    assert set(WorkOrder.objects.values_list("subtotal", "distance_unit")) == {(0, "km")}


def test_the_car_is_asked_for_and_may_be_given_by_its_plate(manager):
    car, url = build.order(vin=VOLT, plate="AB 123").car, upload(manager, LUBELOGGER)
    asked = manager.get(url)
    assert "Which car is it?" in asked.text and confirm(manager, url, asked).status_code == 200
    assert "No car on file has that plate" in answer(manager, url, car="ZZ9").text
    confirm(manager, url, answer(manager, url, car="ab123"), car="ab123")
    assert car.orders.filter(is_imported=True).count() == 2


def test_a_files_text_stays_text_on_the_page(manager):
    page = manager.get(upload(manager, f"VIN,Date,Customer,<i>\n{VOLT},2025-01-01,<b>Al</b>,1\n{VOLT},<u>,,")).text
    assert "&lt;b&gt;Al" in page and not re.search("<b>Al|<i>|<u>", page)


def test_only_the_manager_who_sent_a_file_sees_it(manager, technician):
    url = upload(manager, PLAIN)
    assert {technician.get(one).status_code for one in (url, reverse("import-history"))} == {403}
    assert build.client_for(build.user("manager", "other")).get(url).url == reverse("import-history")


def test_a_file_that_is_discarded_or_left_is_deleted(manager, uploads):
    discarded, _ = upload(manager, PLAIN), upload(manager, PLAIN)
    manager.post(discarded, {"discard": ""})
    assert len(kept(uploads)) == 1
    with clock.set_to(clock.now() + timedelta(hours=7)):
        manager.get(reverse("import-history"))
    assert kept(uploads) == []
