import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from procedures.models import Draft, Procedure, Spec
from procedures.rendering.diffs import CLASH_MARKS
from tests import build
from tests.procedures.views.editing import Window, live
from tests.racing import at_once

JOB = """
    ## Step 1. Fit the shroud
    Torque: Shroud bolt, 5 Nm

    ## Step 2. Fit the hose
    Push it home.

    ## Step 3. Refill
    Use clean coolant.
"""


@pytest.fixture
def job(db):
    return build.procedure("Shroud", JOB)


@pytest.fixture
def colleague(db):
    return build.client_for(build.user("admin", "colleague"))


def start(client, title="Horn", kind="diagnosis"):
    return client.post(f"/manuals/{build.manual().pk}/procedures/new/", {"title": title, "kind": kind})


def test_a_draft_saves_itself_and_is_unseen_until_published(admin, job):
    window = Window(admin, job)
    assert "No changes yet" in window.save().text
    assert "Draft saved" in window.change("5 Nm", "9 Nm").text
    assert Window(admin, job).text == window.text
    assert Spec.objects.get().passes == ["5 Nm"]
    review = window.review()
    assert "<del>Torque: Shroud bolt, 5 Nm</del>" in review.text
    window.publish(review)
    assert (live(job).number, job.live.reason, job.live.author) == (2, "A better way", admin.user)
    assert (Spec.objects.get().passes, job.live.is_checked, Draft.objects.count()) == (["9 Nm"], False, 0)


@pytest.mark.parametrize("kind", ["diagnosis", "job", "page"])
def test_a_new_page_starts_from_text_that_can_be_published(admin, kind):
    start(admin, 'Horn: "quiet"', kind)
    made = Procedure.objects.get()
    Window(admin, made).publish(is_checked="on")
    assert (live(made).document.title, made.kind, made.live.is_checked) == ('Horn: "quiet"', kind, True)


def test_a_title_is_used_once_in_a_manual(admin, job):
    assert "already has a page" in start(admin, "SHROUD!").text
    window = Window(admin, build.procedure("Hose", JOB))
    assert "has this title" in window.change("title: Hose", "title: Shroud").text
    assert window.publish().status_code == 400


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("title: Fan: motor", "title: Blower", {}),
        ("title: Fan: motor", "title: Fan: drive", {}),
        ("# Removal", "# Taking off", {"Pump": "Fan > Removal"}),
        ("title: Fan: motor", "title: FAN: Motor", {}),
    ],
)
def test_an_editor_is_told_which_references_a_new_heading_breaks(admin, old, new, broken):
    window = Window(admin, build.procedure("Fan: motor", "# Removal\n## Step 1. Unplug it\nSee [[Fan]]."))
    build.procedure("Pump", "## Step 1.\nDo [[Fan > Removal]].")
    build.procedure("Belt", "See [[fan motor]] and [[Pump]].")
    build.procedure("Of another car", "See [[Fan]].", into=build.manual("2011 Zed Van"))
    window.change(old, new)
    review = window.review()
    assert {str(one.procedure): str(*one.links) for one in review.context["broken"]} == broken
    assert ("References that this breaks" in review.text) == bool(broken)


def test_a_page_that_was_never_published_goes_with_its_last_draft(admin, colleague):
    start(admin)
    second = Window(colleague, Procedure.objects.get())
    second.change("title: Horn", "title: Horns")
    admin.post(second.url("discard-draft"))
    assert Draft.objects.get().editor == colleague.user
    colleague.post(second.url("discard-draft"))
    assert not Procedure.objects.exists()


@pytest.mark.parametrize("reason", ["", "   "])
def test_publishing_needs_a_reason(admin, job, reason):
    window = Window(admin, job)
    window.change("5 Nm", "9 Nm")
    assert (window.publish(reason=reason).status_code, live(job).number) == (400, 1)


def test_an_error_is_named_by_line_and_blocks_publishing_but_not_saving(admin, job):
    window = Window(admin, job)
    assert "Error, line 5" in window.change("5 Nm", "5").text
    assert "Errors stop it" in window.publish(accepts_defects="on").text
    assert (live(job).number, Draft.objects.get().source) == (1, window.text)


def test_a_gap_is_published_only_once_acknowledged(admin, job):
    window = Window(admin, job)
    window.change("Push it home.", "Question: Does it leak?\n- No: go to step 3")
    assert "Tick the box" in window.publish().text
    window.publish(accepts_defects="on")
    assert (live(job).number, job.defect_count) == (2, 1)


def test_two_editors_changes_to_different_steps_are_both_kept(admin, colleague, job):
    mine, theirs = Window(admin, job), Window(colleague, job)
    theirs.change("5 Nm", "9 Nm")
    assert "has a draft of this page too" in mine.change("clean", "new").text
    theirs.publish()
    review = mine.review()
    assert "now merged into your draft" in review.text
    mine.publish(review)
    assert live(job).source == mine.text.replace("5 Nm", "9 Nm")


def test_two_editors_changes_to_one_line_must_be_settled_by_a_person(admin, colleague, job):
    mine, theirs = Window(admin, job), Window(colleague, job)
    mine.change("5 Nm", "7 Nm")
    theirs.change("5 Nm", "9 Nm")
    theirs.publish()
    assert (mine.publish(accepts_defects="on").status_code, live(job).number) == (400, 2)
    settling = Window(admin, job)
    settling.change(f"{CLASH_MARKS[0]}\n", "")
    settling.change(f"{CLASH_MARKS[1]}\nTorque: Shroud bolt, 9 Nm\n{CLASH_MARKS[2]}\n", "")
    settling.publish()
    assert live(job).source == mine.text


def test_only_the_text_that_was_reviewed_is_published(admin, colleague, job):
    mine, theirs = Window(admin, job), Window(colleague, job)
    mine.change("clean", "new")
    theirs.change("5 Nm", "9 Nm")
    review = mine.review()
    theirs.publish()
    assert "Look again" in mine.publish(review).text
    review = mine.review()
    Window(admin, job).change("Push", "Press")
    assert ("Look again" in mine.publish(review).text, live(job).number) == (True, 2)


def test_an_old_window_that_overwrites_a_merged_draft_is_merged_again(admin, colleague, job):
    mine, theirs = Window(admin, job), Window(colleague, job)
    mine.change("clean", "new")
    theirs.change("5 Nm", "9 Nm")
    theirs.publish()
    mine.review()
    assert mine.change("new", "fresh").status_code == 409
    mine.save(overwrite="")
    mine.publish()
    assert live(job).source == mine.text.replace("5 Nm", "9 Nm")


def test_editors_who_publish_at_once_do_not_overwrite_each_other(transactional_db, admin, colleague, job):
    mine, theirs = Window(admin, job), Window(colleague, job)
    mine.change("clean", "new")
    theirs.change("5 Nm", "9 Nm")
    my_review, their_review = mine.review(), theirs.review()
    replies = at_once([lambda: mine.publish(my_review), lambda: theirs.publish(their_review)])
    assert sorted(reply.status_code for reply in replies) == [302, 400]
    assert (live(job).number, Draft.objects.count()) == (2, 1)


def test_a_second_window_overwrites_the_first_only_when_told_to(admin, job):
    first, second = Window(admin, job), Window(admin, job)
    first.change("5 Nm", "7 Nm")
    refused = second.change("5 Nm", "9 Nm")
    assert (refused.status_code, "another window" in refused.text) == (409, True)
    assert Draft.objects.get().source == first.text
    second.save(overwrite="")
    assert second.change("clean", "new").status_code == 200
    assert (first.save().status_code, Draft.objects.get().source) == (409, second.text)


def test_text_that_cannot_be_stored_is_handed_back(admin, job):
    window = Window(admin, job)
    reply = admin.post(window.url("edit"), window.fields | {"source": "An hour's work\0"})
    assert (reply.status_code, reply.context["source"], "Not saved" in reply.text) == (409, "An hour's work", True)


def test_a_trial_follows_the_chosen_variant_and_drops_answers_that_do_not_fit_it(admin):
    answers = "- Yes: finish\n- No, with keyless start: go to step 2\n- No, without keyless start: not in the manual"
    window = Window(admin, build.procedure(body=f"## Step 1.\nQuestion: On?\n{answers}\n## Step 2. Check the fob"))

    def trial(walk, variant):
        return window.save(pane="try", walk=walk, **{"fact-keyless-start": variant}).context["trial"]

    assert [index for index, _ in trial("", "without")["offered"]] == [0, 2]
    assert trial("1", "with")["walk"].placed.key == "2"
    assert trial("2", "without")["walk"].status == "gap"
    assert [trial(walk, "without")["walked"] for walk in ("1", "9", "-1", "x")] == [""] * 4


HALF_TYPED = ["---", "title: T", "# A", "## Step 1.", "## Step 2.", "## Step", "Question: Q", "Measure: M", "[[", "|a|"]
HALF_TYPED += ["- Yes: go to step 1", "- No, with x: go to step 2 in A", "- Next: go to [[B]]", "Tool: ?", "![](a)", ""]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(HALF_TYPED), max_size=12), st.sampled_from(["page", "chart", "try"]))
def test_any_half_typed_text_is_saved_and_previewed(admin, job, lines, pane):
    window = Window(admin, job)
    window.text = "\n".join(lines)
    assert window.save(pane=pane, walk="0 1 0").status_code == 200
    assert Draft.objects.get().source == window.text


def test_a_figures_name_never_gets_another_picture(admin, job, uploads):
    def upload(name, colour):
        picture = io.BytesIO()
        Image.new("RGB", (2, 2), colour).save(picture, "PNG")
        sent = {"picture": SimpleUploadedFile(name, picture.getvalue())}
        return admin.post(f"/manuals/{job.manual_id}/figures/", sent).json()["name"]

    assert [upload("fan.png", "red"), upload("fan.png", "red")] == ["fan.png"] * 2
    assert upload("fan.png", "blue").startswith("fan-")
    assert [upload("My fan (2).html", "red"), upload(".fan.png", "red")] == ["my-fan-2.png", "fan.png"]
    (uploads / job.manual.figures.get(name="fan.png").file.name).unlink()
    assert upload("fan.png", "green").startswith("fan-")


@pytest.mark.parametrize("content", [None, b"<html>"])
def test_a_file_that_is_no_picture_is_refused(admin, job, uploads, content):
    sent = {"picture": SimpleUploadedFile("fan.png", content)} if content else {}
    reply = admin.post(f"/manuals/{job.manual_id}/figures/", sent)
    assert (reply.status_code, "picture" in reply.json()["error"], uploads.exists()) == (400, True, False)
