import errno
import urllib.error
import urllib.request

import psycopg
import pytest

from tests.faults.conftest import DISK_MEGABYTES
from tests.faults.crew import answering
from tests.serving import BAYBOOK, connect, run, serving, wait_until

DISK_FULL = (507, "disk-full")


def fill(disk):
    with (disk / "filler").open("ab", buffering=0) as filler, pytest.raises(OSError) as full:
        while True:
            filler.write(bytes(2**20))
    assert full.value.errno == errno.ENOSPC


def page(portal, path):
    try:
        reply = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(portal.url + path, timeout=30)
    except urllib.error.HTTPError as error:
        reply = error
    with reply:
        return reply.status, reply.read().decode()


def crash_postgres_for_want_of_room(disk):
    """Uses up its write-ahead log, as hours of work would."""
    link = connect(disk)
    with pytest.raises(psycopg.OperationalError):
        fill(disk)
        for _ in range(DISK_MEGABYTES):
            link.execute("SELECT pg_logical_emit_message(true, 'filler', repeat('x', 1000000))")
    assert link.broken


def test_a_full_disk_is_named_loses_no_answer_and_is_over_once_there_is_room(small_disk, token):
    with serving(small_disk) as portal:
        with answering(portal.port, token) as crew:
            crew.get_on()
            fill(small_disk)
            wait_until(lambda: crew.failures[DISK_FULL])
            failed = run(small_disk, BAYBOOK, "backup", small_disk / "shop.zip")
            assert (failed.returncode, "disk is full" in failed.stderr) == (1, True), failed.stderr
            assert not list(small_disk.glob("*shop.zip*"))
            (small_disk / "filler").unlink()
            crew.get_on()

            crash_postgres_for_want_of_room(small_disk)
            # Postgres may come back far enough to be read from.
            status, text = page(portal, "/sign-in/")
            assert status == 200 or (status, "disk is full" in text) == (507, True)
            (small_disk / "filler").unlink()
            crew.get_on()
        crew.check_nothing_lost(small_disk)
    assert set(crew.failures) <= {DISK_FULL, (503, "database-unreachable")}
