import uuid

import pytest

from portal.bay.actions import start_run
from portal.bay.models import StepNote
from portal.bay.step_notes import add_step_note
from portal.shop.models import WorkOrder
from tests import build
from tests.pages import Page

KINDS = ["order", "report", "warranty"]


def close(page, **typed):
    return page.follow("Close the order").press("Close the order", **typed)


@pytest.mark.parametrize("kind", KINDS)
def test_an_amendments_reason_and_the_words_that_it_took_out_are_printed_only_if_chosen(page, manager, kind):
    close(page, correction="Ring Zelda Quarry", odometer_out="9000", odometer_reason="Lent to Nemo")
    Page(manager, page.url).follow("Amend").press("Save", correction="New fuse", reason="Mixed up with 555-0177")
    printed = Page(manager, f"{page.url}print/{kind}/")
    assert "Amended after closing Correction" in printed.text
    assert [word for word in ("Zelda", "0177", "Nemo") if word in printed.response.text] == []

    choosing = Page(manager, f"{printed.url}?choose=1")
    (reason,) = choosing.html.css("[name=show][value^=reason]")
    printed = Page(manager, f"{printed.url}?show={reason.attributes['value']}")
    assert ("Reason: Mixed up with 555-0177" in printed.text, "Zelda" in printed.text) == (True, False)


def test_a_technicians_note_is_evidence_for_the_insurer_but_reaches_the_customer_only_if_chosen(page, order):
    run = start_run(order, build.procedure().pk, key=uuid.uuid4(), user=page.client.user)
    add_step_note(run, "note", visit=0, key=uuid.uuid4(), user=page.client.user, text="Same as on Zelda's van")
    addresses = ["report/", f"report/?show=note-{StepNote.objects.get().pk}", "warranty/"]
    assert ["Zelda" in Page(page.client, f"{page.url}print/{one}").text for one in addresses] == [False, True, True]


def test_a_moved_order_prints_nothing_of_the_customer_whose_it_was(page, order):
    page = page.follow("Add labour").press("Save", description="Lift home for Mr Lee")
    page.follow("Edit").press("Save", concern="Ring (555) 010-0100 after five", cause="A blown fuse")
    right = build.order(customer="Sam Roe").car
    Page(page.client, f"{page.url}move/?q=roe").press("Move the order", chosen=right.pk, reason="Not Pat's")
    history = Page(page.client, right.get_absolute_url()).html
    while hidden := history.css_first(".no-print, .actions"):
        hidden.decompose()
    prints = [Page(page.client, f"{page.url}print/{kind}/").text for kind in KINDS]
    for text in (*prints, history.css_first("main").text()):
        assert [word for word in ("Lee", "Pat", "0100") if word in text] == []
    assert all("A blown fuse" in text for text in prints)


@pytest.mark.parametrize("kind", KINDS)
def test_an_imported_description_is_not_printed_as_the_customers_words(page, kind):
    WorkOrder.objects.update(is_imported=True, concern="Replaced the clutch")
    assert "About this visit Replaced the clutch" in Page(page.client, f"{page.url}print/{kind}/").text
