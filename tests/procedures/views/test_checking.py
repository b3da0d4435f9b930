"""A check mark speaks for one text, and only when someone sets it."""

import pytest

from procedures.actions.drafts import withdraw
from procedures.actions.publish import mark_checked
from procedures.models import SignOff
from tests import build
from tests.pages import Page
from tests.procedures.views.editing import Window, live

BOLT = "## Step 1. Fit the pump\nTorque: Pump bolt, 25 N·m"


@pytest.fixture
def pump(db):
    return build.procedure("Pump", BOLT)


def page_of(client, procedure):
    return Page(client, client.get(procedure.get_absolute_url()).url)


def test_the_box_is_not_ticked_for_a_change_to_a_checked_page_or_for_a_new_one(admin, pump):
    mark_checked(pump.live, admin.user)
    window = Window(admin, pump)
    window.change("25", "52")
    started = admin.post(f"/manuals/{pump.manual_id}/procedures/new/", {"title": "Hose", "kind": "job"})
    for address in (window.url("publish"), started.url.replace("edit", "publish")):
        assert "checked" not in Page(admin, address).html.css_first("[name=is_checked]").attributes


def test_a_tick_is_cleared_when_the_text_changed_after_the_review(admin, pump):
    window = Window(admin, pump)
    window.change("25", "52")
    reviewed = window.review()
    window.change("52", "53")
    form = window.publish(reviewed, is_checked="on").context["form"]
    assert (form["is_checked"].value(), form["reason"].value()) == (False, "A better way")


def test_a_page_that_someone_has_published_since_is_not_marked(admin, pump):
    opened = page_of(admin, pump)
    window = Window(build.client_for(build.user("admin", "other")), pump)
    window.change("25", "52")
    window.publish()
    shown = opened.press("Mark as checked").text
    assert ("Pump has changed since you opened it" in shown, "52 N·m" in shown) == (True, True)
    assert (live(pump).number, SignOff.objects.count()) == (2, 0)


def test_a_page_that_was_withdrawn_since_is_not_marked(admin, pump):
    opened = page_of(admin, pump)
    withdraw(pump, "Wrong car", admin.user, seen_live=1)
    assert "Not marked" in opened.press("Mark as checked").text
    assert not SignOff.objects.exists()


def test_a_held_back_page_is_not_marked_by_the_button_or_at_publishing(admin):
    held = build.procedure("Pump", BOLT, **{"held back": "A step is missing."})
    assert b"vouch for it" in admin.post(f"/revisions/{held.live_id}/check/", follow=True).content
    window = Window(admin, held)
    window.change("25", "52")
    assert "is_checked" not in window.review().context["form"].fields
    assert window.publish(is_checked="on", accepts_defects="on").status_code == 400
    assert (live(held).number, SignOff.objects.count()) == (1, 0)
