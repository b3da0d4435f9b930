"""The pages and the import worker, with uploads on a real S3-compatible server."""

import random
import sys
import urllib.error
import urllib.request
import zipfile
from io import BytesIO

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from portal import environment
from portal.storage.bucket import BYTES_A_REQUEST
from procedures.models import Figure, Import
from tests.machines.programs import free_ports
from tests.procedures.extract.making import pdf, png, zipped
from tests.procedures.imports.desk import Desk
from tests.procedures.imports.manuals import HORN, illustrated
from tests.serving import run


@pytest.fixture
def use_bucket(store, settings, monkeypatch):
    bucket = store.new_bucket()

    def use(**changes):
        for name, value in (bucket | changes).items():
            monkeypatch.setenv(name, value)
        backend = {"BACKEND": "portal.storage.bucket.BucketStorage", "OPTIONS": environment.bucket()}
        settings.STORAGES = settings.STORAGES | {"default": backend}
        return bucket

    return use


@pytest.fixture
def bucket(use_bucket):
    return use_bucket()


@pytest.fixture
def desk(transactional_db, admin, bucket, uploads):
    yield Desk(admin, uploads)
    assert not uploads.exists()


def test_a_manual_is_imported_shown_exported_and_read_back(desk):
    job = desk.load(illustrated(), "horn.html")
    figure = Figure.objects.get()
    assert desk.client.get(f"/figures/{figure.pk}/").getvalue() == figure.read() == figure.read() == png()
    assert desk.client.get(f"/imports/{job.pk}/original/").getvalue() == illustrated().encode()

    exported = desk.client.get(f"/manuals/{job.manual_id}/export/").getvalue()
    copy = desk.load(exported, "export.zip", vehicle="2011 Acme Runner")
    assert copy.manual.figures.get().read() == png()


def test_a_discarded_import_leaves_nothing_in_the_bucket(desk, store, bucket):
    job = desk.read(illustrated(), "horn.html")
    assert len(store.keys(bucket)) == 2
    desk.press(job, "cancel")
    assert store.keys(bucket) == []


def test_a_file_has_no_address_that_goes_around_the_portal(desk, store, bucket):
    job = desk.load(HORN)
    with pytest.raises(ValueError, match="no address"):
        default_storage.url(job.original.name)
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"{store.endpoint}/{bucket['BAYBOOK_S3_BUCKET']}/{store.keys(bucket)[0]}")


def test_a_file_that_is_gone_from_the_bucket_is_not_found(desk):
    desk.load(illustrated(), "horn.html")
    figure = Figure.objects.get()
    default_storage.delete(figure.file.name)
    assert desk.client.get(f"/figures/{figure.pk}/").status_code == 404


@pytest.mark.parametrize("size", [0, 1, BYTES_A_REQUEST, 9 * BYTES_A_REQUEST + 7])
def test_a_stored_file_reads_and_seeks_as_one_in_memory_does(bucket, size):
    chance = random.Random(size)
    expected = BytesIO(chance.randbytes(size))
    with default_storage.open(default_storage.save("file", ContentFile(expected.getvalue()))) as stored:
        assert (stored.size, b"".join(stored.chunks())) == (size, expected.getvalue())
        for _ in range(20):
            place, length = chance.randrange(size + 2), chance.choice([-1, 10, 2 * BYTES_A_REQUEST])
            assert (stored.seek(place), stored.read(length)) == (expected.seek(place), expected.read(length))


def test_one_entry_of_a_large_zip_is_read_without_fetching_the_rest(bucket):
    filler = random.Random(0).randbytes(12 * BYTES_A_REQUEST)
    name = default_storage.save("large.zip", ContentFile(zipped({"horn.txt": HORN, "filler": filler})))
    fetched = []
    events = default_storage.connection.meta.client.meta.events
    events.register("after-call.s3.GetObject", lambda parsed, **_: fetched.append(parsed["ContentLength"]))
    with default_storage.open(name) as stored, zipfile.ZipFile(stored) as archive:
        assert archive.read("horn.txt").decode() == HORN
    assert 0 < sum(fetched) < 2 * BYTES_A_REQUEST


def test_a_name_that_is_taken_keeps_its_bytes(bucket):
    names = [default_storage.save("photo.jpg", ContentFile(content)) for content in (b"first", b"second")]
    assert [default_storage.open(name).read() for name in names] == [b"first", b"second"]


def test_an_upload_while_the_store_is_down_says_so_and_can_be_sent_again(desk, use_bucket):
    use_bucket(BAYBOOK_S3_ENDPOINT=f"http://127.0.0.1:{free_ports(1)[0]}")
    desk.send({"horn.txt": HORN})
    assert "horn.txt could not be stored: the bucket" in Import.objects.get().failure
    assert "cannot be reached" in desk.page(Import.objects.get())
    use_bucket()
    assert desk.load(HORN).status == "published"


def test_a_page_that_needs_a_file_while_the_store_is_down_says_so(desk, use_bucket, caplog):
    job = desk.load(illustrated(), "horn.html")
    use_bucket(BAYBOOK_S3_ENDPOINT=f"http://127.0.0.1:{free_ports(1)[0]}")
    reply = desk.client.get(f"/manuals/{job.manual_id}/export/")
    assert (reply.status_code, "Photos and files are out of reach" in reply.text) == (503, True)
    assert "cannot be reached" in caplog.text
    assert desk.client.get(job.candidates.get().procedure.get_absolute_url(), follow=True).status_code == 200


def test_the_pages_of_a_pdf_are_drawn_from_the_bucket(desk):
    candidate = desk.read(pdf([HORN.splitlines()]), "horn.pdf").candidates.get()
    assert desk.client.get(f"/sources/{candidate.pk}/pages/1/").content.startswith(b"\xff\xd8")


def test_the_demo_keeps_its_uploads_apart(store, use_bucket):
    bucket = use_bucket(BAYBOOK_DEMO="1")
    default_storage.save("photo.jpg", ContentFile(b"demo"))
    use_bucket(BAYBOOK_DEMO="")
    assert (default_storage.listdir(""), store.keys(bucket)) == (([], []), ["demo/uploads/photo.jpg"])


def test_without_a_bucket_boto3_is_never_loaded(tmp_path):
    script = """
import sys, portal.wsgi, portal.urls, portal.commands.sharing, procedures.imports.worker
from django.core.files.storage import default_storage
default_storage.exists("file")
print([name for name in sys.modules if name.startswith("boto")])
"""
    assert run(tmp_path / "data", sys.executable, "-c", script).stdout == "[]\n"
