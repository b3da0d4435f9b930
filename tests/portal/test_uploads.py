"""Whatever was uploaded goes only to signed-in users, and never as something that a browser would run."""

import uuid

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.test import Client
from django.urls import reverse

from portal.bay.actions import start_run
from portal.bay.models import Scan, StepNote
from procedures.imports.upload import receive_file
from procedures.imports.worker import work_on_next
from procedures.models import Candidate, Import
from tests import build
from tests.procedures.extract.making import pdf, zipped

SCRIPTED = b"<svg xmlns='http://www.w3.org/2000/svg'><script>document.title = 'ran'</script></svg>"
NAMES = ["a.html", "a.svg", "a.SVG", "a.pdf", "a.js", "a.html.png", "a", 'a";\r\nX-Theirs: 1.html\n', "é\n.xhtml"]


@pytest.fixture
def stored(db, uploads):
    """The same bytes under one name as each kind of upload, put past the checks that each makes on the way in."""

    def storing(name):
        file = default_storage.save("theirs.html", ContentFile(SCRIPTED))
        order, procedure, user = build.order(), build.procedure(), build.user("technician")
        run = start_run(order, procedure.pk, key=uuid.uuid4(), user=user)
        theirs = {"key": uuid.uuid4(), "user": user}
        rows = {
            "figure": procedure.manual.figures.create(name=name, file=file),
            "import-original": Import.objects.create(name=name, original=file, size=1, batch=uuid.uuid4()),
            "photo": StepNote.objects.create(run=run, kind="note", visit=0, photo=file, **theirs),
            "scan-report": Scan.objects.create(order=order, codes=[], original=file, original_name=name, **theirs),
        }
        return [reverse(route, args=[row.pk]) for route, row in rows.items()]

    return storing


def assert_inert(reply):
    kind, policy = reply["Content-Type"], reply["Content-Security-Policy"].split("; ")
    is_download = kind == "application/octet-stream" and reply["Content-Disposition"].startswith("attachment")
    assert is_download or kind.startswith("image/")
    assert {"sandbox", "default-src 'none'"} <= set(policy)
    assert reply["X-Content-Type-Options"] == "nosniff"
    assert reply["Cache-Control"].startswith(("private", "no-store"))


@pytest.mark.parametrize("name", NAMES)
def test_an_upload_is_inert_under_any_name_and_hidden_from_strangers(admin, stored, name):
    for url in stored(name):
        reply = admin.get(url)
        assert_inert(reply)
        assert reply.getvalue() == SCRIPTED
        assert Client().get(url).url.startswith("/sign-in/")


def test_uploads_have_no_address_of_their_own_and_a_lost_one_is_not_found(admin, stored):
    urls = stored("a.png")
    assert {admin.get(f"{folder}/theirs.html").status_code for folder in ("", "/static", "/uploads", "/media")} == {404}
    default_storage.delete("theirs.html")
    assert {admin.get(url).status_code for url in urls} == {404}


def test_a_manuals_export_is_a_download(admin, uploads):
    url = reverse("export-manual", args=[build.procedure(into=build.manual(title="a.html")).manual_id])
    reply = admin.get(url)
    assert (reply["Content-Type"], reply["Content-Disposition"][:10]) == ("application/zip", "attachment")
    assert reply.getvalue().startswith(b"PK")
    assert Client().get(url).url.startswith("/sign-in/")


@pytest.mark.parametrize("name", ["horn.pdf", "horn.zip"])
def test_a_pdfs_page_is_sent_as_a_picture_from_a_storage_without_files_on_disk(
    transactional_db, admin, uploads, settings, name
):
    content = pdf([["Horn Location", "The horn sits behind the grille."]])
    content = zipped({"horn.pdf": content}) if name.endswith("zip") else content
    receive_file(ContentFile(content), name, vehicle_name=build.VEHICLE, manual_title="", batch=uuid.uuid4(), user=None)
    work_on_next()
    settings.STORAGES = settings.STORAGES | {"default": {"BACKEND": "django.core.files.storage.InMemoryStorage"}}
    settings.MEDIA_ROOT = uploads / "nowhere"
    default_storage.save(Import.objects.get().original.name, ContentFile(content))
    url = reverse("source-page", args=[Candidate.objects.get().pk, 1])
    reply = admin.get(url)
    assert_inert(reply)
    assert reply.content.startswith(b"\xff\xd8")
    assert Client().get(url).url.startswith("/sign-in/")
