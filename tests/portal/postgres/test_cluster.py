import os
import pwd
import shutil
import site
import stat
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

from portal.environment import CannotStart
from portal.postgres.cluster import SUPERUSER, Cluster
from portal.postgres.log import LARGEST_LOG_BYTES
from tests.serving import wait_until

CHECKOUT = Path(__file__).parents[3]
HOLD_THE_DATABASE = """
from portal import postgres
with postgres.running():
    print("up", flush=True)
    input()
"""


def cluster_in(folder):
    return Cluster(folder.resolve() / "postgres", folder / "programs")


def ask(cluster, statement):
    with psycopg.connect(host=str(cluster.socket_folder), port=cluster.PORT, user=SUPERUSER, dbname="postgres") as link:
        cursor = link.execute(statement)
        return cursor.description and cursor.fetchone()[0]


@contextmanager
def another_command(folder, python=sys.executable, **options):
    path = os.pathsep.join([str(CHECKOUT), *site.getsitepackages()])
    variables = os.environ | {"BAYBOOK_DATA": str(folder), "PYTHONPATH": path}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([python, "-c", HOLD_THE_DATABASE], env=variables, cwd="/", **pipes, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                process.communicate("\n", timeout=120)


def is_up(command):
    return command.stdout.readline() == "up\n"


@pytest.fixture(scope="module")
def folder(postgres_programs):
    """Short, with a space in its name, and closed to other users."""
    with tempfile.TemporaryDirectory(prefix="my shop ", dir="/tmp") as made:
        yield Path(made)


@pytest.fixture
def cluster(folder):
    return cluster_in(folder)


def test_the_cluster_is_durable_and_private_and_opens_up_no_folder(cluster, folder):
    with cluster.in_use():
        assert {ask(cluster, f"SHOW {name}") for name in ("fsync", "synchronous_commit", "full_page_writes")} == {"on"}
        assert ask(cluster, "SHOW listen_addresses") == ""
        assert cluster.postmaster().uids().effective != 0
        assert {stat.S_IMODE(path.stat().st_mode) for path in (folder, cluster.socket_folder)} == {0o700}
    assert cluster.postmaster() is None


def test_it_outlives_the_command_that_started_it_and_stops_with_the_last(cluster, folder):
    with another_command(folder) as first:
        assert is_up(first)
        server = cluster.postmaster()
        with cluster.in_use():
            first.communicate("\n")
            assert ask(cluster, "SELECT 1") == 1
            assert cluster.postmaster() == server
    assert cluster.postmaster() is None


def test_it_stops_when_its_last_user_is_killed(cluster, folder):
    with another_command(folder) as command:
        assert is_up(command)
        command.kill()
        command.wait()
    assert wait_until(lambda: cluster.postmaster() is None)


def test_what_was_committed_survives_kill_9_of_postgres(cluster):
    with cluster.in_use():
        ask(cluster, "CREATE TABLE kept AS SELECT 42")
        cluster.postmaster().kill()
    with cluster.in_use():
        assert ask(cluster, "SELECT * FROM kept") == 42


def test_a_process_id_left_from_before_a_reboot_is_not_taken_for_the_server(cluster):
    with cluster.in_use():
        lock_file = cluster.folder / "data/postmaster.pid"
        _, rest = lock_file.read_text().split("\n", 1)
    lock_file.write_text(f"{os.getpid()}\n{rest}")
    with cluster.in_use():
        assert cluster.postmaster().pid != os.getpid()


def test_settings_meant_for_another_postgres_do_not_reach_it(cluster, monkeypatch):
    monkeypatch.setenv("PGPORT", "1")
    monkeypatch.setenv("PGDATA", "/nowhere")
    with cluster.in_use():
        assert ask(cluster, "SHOW port") == str(cluster.PORT)


def test_a_cluster_is_opened_only_by_the_major_version_that_made_it(tmp_path, postgres_programs):
    cluster = cluster_in(tmp_path)
    (cluster.folder / "data").mkdir(parents=True)
    (cluster.folder / "data/PG_VERSION").write_text("99\n")
    with pytest.raises(CannotStart, match="Postgres 99"):
        cluster.start()


def test_two_first_starts_at_once_in_a_very_long_odd_path_share_one_cluster(tmp_path, postgres_programs):
    folder = tmp_path / ('Bob\'s "garage", Ørsta ' * 8 + "data")
    with another_command(folder) as first, another_command(folder) as second:
        assert is_up(first)
        assert is_up(second)
        assert ask(cluster_in(folder), "SELECT count(*) FROM pg_database WHERE datname = 'baybook'") == 1
    assert cluster_in(folder).postmaster() is None
    assert not cluster_in(folder).socket_folder.exists()


def _python_for(account):
    """One of our own version that `account` may run, and so one that is not under root's home."""
    name = "python{}.{}".format(*sys.version_info)
    for python in (sys.executable, f"/usr/local/bin/{name}", f"/usr/bin/{name}"):
        check = ["sh", "-c", 'test -x "$0" && test -r "$1"', python, CHECKOUT / "manage.py"]
        if subprocess.run(check, **account).returncode == 0:
            return python
    return pytest.skip("A normal user can reach no Python of this version, or not this checkout.")


@pytest.mark.skipif(os.geteuid() != 0, reason="The other tests already run as a normal user.")
def test_a_normal_user_runs_it_as_themselves(postgres_programs, request):
    nobody = pwd.getpwnam("nobody")
    account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    folder = Path(tempfile.mkdtemp(prefix="my shop ", dir="/tmp"))
    request.addfinalizer(lambda: shutil.rmtree(folder))
    os.chown(folder, nobody.pw_uid, nobody.pw_gid)
    with another_command(folder, _python_for(account), **account) as command:
        assert is_up(command)
        assert cluster_in(folder).postmaster().uids().effective == nobody.pw_uid
    assert (command.returncode, cluster_in(folder).postmaster()) == (0, None)


def test_the_log_is_bounded_at_the_start_and_while_postgres_runs(postgres_programs, tmp_path):
    cluster, older = cluster_in(tmp_path), tmp_path / "postgres.log.1"
    cluster.log.write_bytes(bytes(3 * LARGEST_LOG_BYTES) + b"last words")
    with cluster.in_use():
        assert (older.stat().st_size, older.read_bytes()[-10:]) == (LARGEST_LOG_BYTES, b"last words")
        ask(cluster, f"DO $$ BEGIN RAISE LOG '%', repeat('x', {2 * LARGEST_LOG_BYTES}); END $$")
        wait_until(lambda: cluster.log.stat().st_size <= LARGEST_LOG_BYTES and b"xxx" in older.read_bytes())
        ask(cluster, "DO $$ BEGIN RAISE LOG 'still written'; END $$")
        assert b"still written" in cluster.log.read_bytes() + older.read_bytes()
