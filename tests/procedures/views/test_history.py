import pytest

from procedures.models import Spec
from tests import build
from tests.procedures.views.editing import Window, live


@pytest.fixture
def job(admin):
    """Published at 5 Nm, then at 9."""
    made = build.procedure("Shroud", "## Step 1. Fit it\nTorque: Shroud bolt, 5 Nm")
    window = Window(admin, made)
    window.change("5 Nm", "9 Nm")
    window.publish()
    made.refresh_from_db()
    return made


def revision_url(job, number):
    return f"/revisions/{job.revisions.get(number=number).pk}/"


def withdraw(client, job, reason="Superseded", seen_live=2):
    return client.post(f"/procedures/{job.pk}/withdraw/", {"reason": reason, "seen_live": seen_live}, follow=True)


def test_history_gives_each_reason_and_each_revision_its_diff(admin, job):
    assert [one.reason for one in admin.get(f"/procedures/{job.pk}/history/").context["page"]] == [
        "A better way",
        "For a test",
    ]
    diff = admin.get(revision_url(job, 2)).text
    assert ("5 Nm</del>" in diff, "<ins>Torque: Shroud bolt, 9 Nm" in diff) == (True, True)


def test_going_back_publishes_the_old_text_as_a_new_revision_once(admin, job):
    assert admin.post(revision_url(job, 1), {"reason": "", "seen_live": 2}).status_code == 400
    for _ in range(2):
        admin.post(revision_url(job, 1), {"reason": "9 snaps it", "seen_live": 2})
    assert (live(job).number, job.live.reason) == (3, "Back to revision 1: 9 snaps it")
    assert Spec.objects.get().passes == ["5 Nm"]


def test_going_back_cannot_take_a_title_that_another_page_now_has(admin, job):
    window = Window(admin, job)
    window.change("title: Shroud", "title: Cowl")
    window.publish()
    build.procedure("Shroud")
    reply = admin.post(revision_url(job, 1), {"reason": "Undo", "seen_live": 3}, follow=True)
    assert ("Rename it first" in reply.text, live(job).number) == (True, 3)


def test_going_back_to_other_headings_names_the_pages_that_refer_to_the_present_ones(admin, job):
    window = Window(admin, job)
    window.change("## Step 1", "# Cowl\n## Step 1")
    window.publish()
    build.procedure("Fan", "See [[Shroud > Cowl]].")
    assert "<strong>Fan</strong><small>Refers to Shroud &gt; Cowl" in admin.get(revision_url(job, 1)).text


def test_a_withdrawn_page_says_why_and_can_be_brought_back(admin, technician, job):
    withdraw(admin, job)
    gone = technician.get(job.get_absolute_url(), follow=True)
    assert (gone.status_code, "Superseded" in gone.text, "9 Nm" in gone.text) == (410, True, False)
    assert not Spec.objects.exists()
    assert "Withdrawn" in admin.get(job.manual.get_absolute_url(), follow=True).text
    admin.post(revision_url(job, 2), {"reason": "Still needed", "seen_live": 2})
    assert "9 Nm" in technician.get(job.get_absolute_url(), follow=True).text
    assert Spec.objects.count() == 1


@pytest.mark.parametrize("sent", [{"reason": " "}, {"seen_live": 1}])
def test_withdrawing_needs_a_reason_and_the_present_revision(admin, job, sent):
    withdraw(admin, job, **sent)
    job.refresh_from_db()
    assert not job.is_withdrawn


def test_an_editor_is_told_that_their_draft_would_bring_back_a_withdrawn_page(admin, job):
    window = Window(admin, job)
    window.change("Fit it", "Fit the shroud")
    withdraw(admin, job)
    assert "withdrew this page: Superseded" in window.review().text
