import errno
from functools import partial

import pytest

from procedures.models import Candidate, Import, Manual, Procedure, Revision, VehicleModel
from tests import build
from tests.procedures.extract.making import pdf, web_page, zipped
from tests.procedures.imports.desk import Desk
from tests.procedures.imports.manuals import HORN, WIPER
from tests.racing import at_once


def titles():
    return sorted(procedure.title for procedure in Procedure.objects.for_vehicle(build.vehicle()))


def test_an_upload_waits_for_review_and_one_action_publishes_it_unchecked(desk):
    job = desk.read(HORN)
    assert (job.status, titles()) == ("ready", [])
    desk.publish(job)
    assert (job.status, titles()) == ("published", ["Horn Silent"])
    assert not Revision.objects.get().is_checked


def test_files_sent_together_are_published_together_and_a_shared_title_loses_neither(desk):
    desk.send({"a.txt": HORN, "b.txt": WIPER, "c.txt": HORN.replace("relay", "buzzer")}, manual="Body")
    desk.work()
    desk.client.post(f"/imports/batches/{Import.objects.first().batch}/publish/")
    desk.work()
    assert titles() == ["Horn Silent", "Horn Silent (c.txt)", "Wiper Stalls"]
    assert Manual.objects.get().title == "Body"


def test_pasted_text_is_imported_with_its_symbols(desk):
    desk.send(pasted=HORN.replace("Is it blown?", "Is it over 2 Ω at 20 °C?").replace("\n", "\r\n"))
    desk.work()
    desk.publish(Import.objects.get())
    assert "2 Ω at 20 °C" in Revision.objects.get().source


def test_a_zip_names_its_own_vehicle(desk):
    desk.load(zipped({"horn/index.html": web_page("Horn", "<p>It is loud.</p>")}), "export.zip", vehicle="")
    assert str(VehicleModel.objects.get()).startswith("2011 Acme Roadster")


def test_the_same_file_for_another_vehicle_is_its_own_manual(desk):
    assert desk.load(HORN).manual != desk.load(HORN, vehicle="2011 Acme Runner").manual


def test_one_file_arriving_four_times_at_once_is_kept_once(desk):
    tablets = [Desk(build.client_for(desk.client.user), desk.folder) for _ in range(4)]
    replies = at_once([partial(tablet.send, {"horn.txt": HORN}) for tablet in tablets])
    assert {reply.url for reply in replies} == {Import.objects.get().get_absolute_url()}
    assert sorted(path.is_file() for path in desk.stored()) == [False, True]


@pytest.mark.parametrize(
    ("files", "fields", "message"),
    [
        ({}, {}, "Choose a file"),
        ({"good.txt": HORN, "blank.txt": ""}, {}, "blank.txt is empty"),
        ({"horn.txt": HORN}, {"vehicle": ""}, "Say which vehicle horn.txt is for"),
        ({"horn.txt": HORN}, {"vehicle": "Runner"}, "needs a make and a model"),
        ({"big.txt": "x" * 2001}, {}, "big.txt is over the limit"),
    ],
)
def test_a_form_that_cannot_work_is_refused_before_anything_is_kept(desk, monkeypatch, files, fields, message):
    monkeypatch.setattr("procedures.imports.upload.MAX_UPLOAD_BYTES", 2000)
    assert message in desk.send(files, **fields).content.decode()
    assert (Import.objects.count(), desk.stored()) == (0, [])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cut.pdf", pdf([["Horn"]])[:200]),
        ("cut.zip", zipped({"horn.txt": HORN})[:60]),
        ("program.txt", b"\x7fELF" + bytes(range(256)) * 4),
        ("nameless.html", "<html><h1>Horn</h1><p>No vehicle is named.</p></html>"),
    ],
    ids=lambda value: value[:13] if isinstance(value, str) else "",
)
def test_a_bad_file_fails_by_name_and_leaves_no_rows_or_files(desk, name, content):
    job = desk.read(content, name, vehicle="" if name.endswith("html") else build.VEHICLE)
    assert job.status == "failed"
    assert name in job.failure
    assert "fault of its own" not in job.failure
    assert (Candidate.objects.count(), VehicleModel.objects.count(), desk.stored()) == (0, 0, [])


def test_a_full_disk_is_reported_and_leaves_no_half_of_a_file(desk, monkeypatch):
    def fill_the_disk(storage, name, content):
        (desk.folder / name).parent.mkdir(parents=True)
        (desk.folder / name).write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("django.core.files.storage.FileSystemStorage._save", fill_the_disk)
    desk.send({"horn.txt": HORN})
    assert "horn.txt could not be stored: No space left" in Import.objects.get().failure
    assert desk.stored() == []
