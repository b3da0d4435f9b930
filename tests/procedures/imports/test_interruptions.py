from functools import partial

import pytest

from procedures.imports.worker import MOST_ATTEMPTS, work_on
from procedures.models import Candidate, Figure, Import, Manual, Procedure, Revision, VehicleModel
from tests.procedures.extract.making import zipped
from tests.procedures.imports.manuals import HORN, WIPER, illustrated
from tests.racing import meanwhile

EXPORT = zipped({"a.html": illustrated(), "b.txt": HORN, "c.txt": WIPER})


@pytest.fixture(autouse=True)
def small_strides(monkeypatch):
    monkeypatch.setattr("procedures.chunks.CHUNK", 1)
    monkeypatch.setattr("procedures.imports.status.SECONDS_BETWEEN_REPORTS", 0)


@pytest.fixture
def waiting(desk):
    desk.send({"export.zip": EXPORT})
    return Import.objects.get()


def part_way(call):
    """A progress watcher that makes `call` once, when half of the work is done."""
    calls = [call]
    return lambda done, total: calls and done * 2 >= total and calls.pop()()


def cancelling(desk, job):
    return part_way(partial(meanwhile, partial(desk.client.post, f"/imports/{job.pk}/cancel/")))


def library_rows():
    return sum(model.objects.count() for model in (Candidate, Figure, Manual, Procedure, Revision, VehicleModel))


class Killed(BaseException):
    pass


def die():
    raise Killed


def test_progress_shows_in_the_browser_while_the_work_goes_on(desk, waiting):
    seen = []
    work_on(waiting, lambda *_: seen.append(meanwhile(partial(desk.page, waiting))))
    assert "<progress" in seen[0]
    assert any("Reading: " in page and "%" in page for page in seen)


def test_cancelling_while_reading_leaves_nothing_and_the_file_can_be_sent_again(desk, waiting):
    work_on(waiting, cancelling(desk, waiting))
    assert (waiting.status, library_rows(), desk.stored()) == ("cancelled", 0, [])
    assert desk.load(EXPORT, "export.zip").status == "published"


def test_cancelling_while_publishing_goes_back_to_review_with_nothing_published(desk, waiting):
    desk.work()
    desk.press(waiting, "publish")
    work_on(waiting, cancelling(desk, waiting))
    assert (waiting.status, Procedure.objects.count()) == ("ready", 0)
    desk.publish(waiting)
    assert Revision.objects.count() == 3


def test_discarding_after_review_leaves_nothing(desk, waiting):
    desk.work()
    desk.press(waiting, "cancel")
    assert (waiting.status, library_rows(), desk.stored()) == ("cancelled", 0, [])


def test_a_published_import_cannot_be_discarded(desk):
    job = desk.load(HORN)
    desk.press(job, "cancel")
    assert job.status == "published"
    assert job.original.storage.exists(job.original.name)


def test_discarding_even_twice_keeps_a_picture_that_another_import_shows(desk):
    first = desk.read(illustrated(), "horn.html")
    desk.load(illustrated("The horn has moved."), "horn.html")
    for _ in range(2):
        desk.press(first, "cancel")
    figure = Figure.objects.get()
    assert figure.file.storage.exists(figure.file.name)


def test_a_shared_picture_goes_with_the_last_import_that_is_discarded(desk):
    for job in [desk.read(illustrated(words), "horn.html") for words in ("It is here.", "It is there.")]:
        desk.press(job, "cancel")
    assert (library_rows(), desk.stored()) == (0, [])


def test_work_that_is_cut_short_saves_nothing_and_is_taken_up_again(desk, waiting):
    with pytest.raises(Killed):
        work_on(waiting, part_way(die))
    assert library_rows() == 0
    desk.work()
    desk.press(waiting, "publish")
    with pytest.raises(Killed):
        work_on(waiting, part_way(die))
    assert not Procedure.objects.exists()
    desk.work()
    assert (Revision.objects.count(), len(list(desk.folder.rglob("*.png")))) == (3, 1)


def test_a_file_that_keeps_killing_the_worker_is_given_up(desk, waiting):
    for _ in range(MOST_ATTEMPTS):
        with pytest.raises(Killed):
            work_on(waiting, part_way(die))
    work_on(waiting)
    assert "export.zip was cut short" in waiting.failure
    assert (waiting.status, desk.stored()) == ("failed", [])


def test_a_fault_while_publishing_publishes_nothing_and_keeps_the_review(desk, waiting):
    desk.work()
    desk.press(waiting, "publish")
    work_on(waiting, part_way(lambda: 1 / 0))
    assert "export.zip" in waiting.failure
    assert (waiting.status, Candidate.objects.count(), Procedure.objects.count()) == ("ready", 3, 0)


def test_a_second_worker_leaves_an_import_that_is_in_hand(waiting):
    taken = []
    work_on(waiting, part_way(lambda: taken.append(meanwhile(lambda: work_on(Import.objects.get())))))
    assert (taken, Candidate.objects.count()) == ([False], 3)
