import re
from contextlib import suppress

import psutil
import pytest

from portal.commands.addresses import advice_for_tablets
from tests.procedures.imports.manuals import HORN
from tests.serving import BAYBOOK, cluster_of, connect, is_alive, run, serving, wait_until


def setup_link(portal):
    return re.search(r"/setup/\w+/", portal.log.read_text())[0]


@pytest.fixture(scope="class")
def portal(data):
    with serving(data) as running:
        yield running
    assert running.process.returncode == 0
    assert cluster_of(data).postmaster() is None


class TestWhileItRuns:
    def test_it_listens_on_loopback_and_says_how_to_let_tablets_in(self, portal):
        server = psutil.Process(portal.process.pid)
        sockets = [one for process in (server, *server.children()) if is_alive(process) for one in _sockets(process)]
        assert {one.laddr.ip for one in sockets if one.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        assert "--host 0.0.0.0" in portal.log.read_text()

    def test_it_prints_a_working_setup_link(self, portal):
        assert [portal.status_of(path) for path in (setup_link(portal), "/setup/other/")] == [200, 404]

    def test_it_serves_its_stylesheet_and_keeps_its_key_private(self, portal, data):
        assert portal.status_of("/static/css/baybook.css") == 200
        assert (data / "secret-key").stat().st_mode & 0o077 == 0

    def test_a_second_portal_on_the_same_port_is_refused(self, portal, data):
        second = run(data, BAYBOOK, "serve", "--port", str(portal.port))
        assert second.returncode == 1
        assert f"Cannot listen on 127.0.0.1 port {portal.port}" in second.stderr

    def test_a_second_command_shares_its_database_and_leaves_it_running(self, portal, data):
        data.with_name("shared.txt").write_text(HORN)
        assert run(data, BAYBOOK, "import", "shared.txt", "--vehicle", "2001 Acme One", "--publish").returncode == 0
        assert portal.status_of("/healthz") == 200

    def test_it_recovers_by_itself_from_kill_9_of_postgres(self, portal, data):
        killed = cluster_of(data).postmaster()
        killed.kill()
        wait_until(lambda: cluster_of(data).postmaster() not in (None, killed))
        assert wait_until(lambda: portal.status_of("/healthz") == 200)
        assert [portal.status_of("/sign-in/") for _ in range(20)] == [200] * 20


def _sockets(process):
    with suppress(psutil.Error):
        return process.net_connections("tcp")
    return []


def test_after_kill_9_in_mid_import_nothing_lingers_and_a_restart_finishes_the_import(data):
    data.with_name("resumed.txt").write_text(HORN)
    assert run(data, BAYBOOK, "import", "resumed.txt", "--vehicle", "2002 Acme Two").returncode == 0
    of_the_file = "FROM procedures_import WHERE name = 'resumed.txt'"
    with serving(data) as portal, connect(data) as link, connect(data) as obstacle:
        # Holds the worker inside its transaction, with the procedures added but not their revisions.
        obstacle.execute("BEGIN; LOCK procedures_revision IN SHARE MODE")
        link.execute("UPDATE procedures_import SET status = 'publishing' WHERE name = 'resumed.txt'")
        wait_until(lambda: link.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
        family = psutil.Process(portal.process.pid).children(recursive=True)
        portal.process.kill()
        portal.process.wait()
    wait_until(lambda: not any(map(is_alive, family)))
    with serving(data, port=portal.port) as again, connect(data) as link:
        wait_until(lambda: link.execute(f"SELECT status {of_the_file}").fetchone() == ("published",))
        made = f"SELECT count(*) FROM procedures_procedure WHERE manual_id = (SELECT manual_id {of_the_file})"
        assert link.execute(made).fetchone() == (1,)
        assert setup_link(again) == setup_link(portal)


def test_a_portal_bound_to_the_lan_gives_tablets_its_address():
    assert advice_for_tablets("192.0.2.7", 8000) == "Tablets on the LAN can open http://192.0.2.7:8000"


def test_a_data_folder_that_cannot_be_made_is_explained(tmp_path):
    (tmp_path / "a file").touch()
    failed = run(tmp_path / "a file", BAYBOOK, "import", "manual.txt")
    assert failed.returncode == 1
    assert failed.stderr.startswith("baybook: Cannot keep data in")
