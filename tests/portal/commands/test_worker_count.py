import pytest

from portal.commands.web_server import worker_count
from portal.environment import CannotStart


@pytest.mark.parametrize(("cores", "asked", "count"), [(1, "", 1), (32, "", 2), (2, " 6 ", 6)])
def test_there_is_a_web_worker_a_core_up_to_two_unless_a_number_is_given(monkeypatch, cores, asked, count):
    monkeypatch.setattr("os.cpu_count", lambda: cores)
    monkeypatch.setenv("BAYBOOK_WORKERS", asked)
    assert worker_count() == count


@pytest.mark.parametrize("asked", ["0", "-1", "two", "1.5", "1000"])
def test_an_unusable_number_of_workers_is_refused(monkeypatch, asked):
    monkeypatch.setenv("BAYBOOK_WORKERS", asked)
    with pytest.raises(CannotStart, match="BAYBOOK_WORKERS must be a number from 1 to 64"):
        worker_count()
