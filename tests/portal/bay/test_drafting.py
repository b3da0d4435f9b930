import uuid

from portal.bay.scans import confirm_scan, receive_scan
from tests import build
from tests.pages import Page
from tests.portal.bay.samples import COVER, GROUND
from tests.portal.bay.screens import start


def scan(order, phase, text):
    made = receive_scan(order, phase, text, None, key=uuid.uuid4(), user=order.opened_by)
    confirm_scan(made, made.codes, phase, order.opened_by)


def closing(client, order):
    return Page(client, f"/orders/{order.pk}/close/")


def test_the_draft_holds_the_codes_the_failing_reading_the_repair_the_torques_and_the_check(technician):
    order = build.order()
    scan(order, "before", "P0480 P0117")
    screen = start(technician, order, build.procedure("Fan wiring", GROUND)).tap("Check", reading="7,500 mohm")
    screen.tap_all("More than 5 ohms", "Fixed and verified")
    cover = start(technician, order, build.procedure("Cover", COVER, kind="job")).tap("Done")
    cover.tap("Sign", applied="30 Nm").tap_all("Sign", "Done", "Fixed but unverified")
    scan(order, "after", "P0117")
    draft = closing(technician, order).fields("Close the order")
    assert draft["concern"].splitlines() == ["Runs hot", "Codes found: P0480; P0117."]
    assert "Fault found at step 1: Resistance from terminal 2 to ground. → Read 7" in draft["cause"]
    assert draft["correction"].splitlines() == [
        "Mend the ground wire",
        "Repair verified.",
        "Cover",
        "Tightened: Cover bolt 30 N·m, then 90°.",
        "The repair was not verified.",
        "Codes gone after the repair: P0480.",
        "Codes set after the repair: P0117.",
    ]


def test_a_draft_never_replaces_written_words_but_says_what_they_lack(technician):
    order = build.order()
    Page(technician, f"/orders/{order.pk}/edit/").press("Save", correction="Cleaned the plug")
    start(technician, order, build.procedure()).tap_all("No", "Yes", "Fixed and verified")
    page = closing(technician, order)
    assert page.fields("Close the order")["correction"] == "Cleaned the plug"
    assert "Is the fuse good? → No" in page.fields("Close the order")["cause"]
    assert "Replace the fuse" in page.words_in("details.banner li")


def test_a_draft_that_is_left_untouched_in_an_edit_goes_on_following_the_run(technician):
    order = build.order()
    screen = start(technician, order, build.procedure()).tap_all("No", "Waiting for parts")
    Page(technician, f"/orders/{order.pk}/edit/").press("Save", odometer="1001")
    screen.tap_all("Reopen", "Yes", "Fixed and verified")
    assert closing(technician, order).fields("Close the order")["correction"].startswith("Replace the fuse")
