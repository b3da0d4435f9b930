"""kill -9, while answers are being given."""

import subprocess
from contextlib import suppress

import psutil

from tests.faults.crew import answering
from tests.frozen.samples import BACKUP
from tests.serving import BAYBOOK, cluster_of, connect, environment_for, free_port, is_alive, run, serving, wait_until


def workers_of(portal):
    """The web workers, and the import worker, which is the one that gives way to them."""
    server = psutil.Process(portal.process.pid)
    spawned = [child for child in server.children() if is_alive(child) and "spawn_main" in " ".join(child.cmdline())]
    importing = [child for child in spawned if child.nice() > server.nice()]
    return [child for child in spawned if child not in importing], importing


def kill(*processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    wait_until(lambda: not any(map(is_alive, processes)))


def test_the_portal_recovers_by_itself_from_killed_workers_and_a_killed_postgres(data, token):
    with serving(data, BAYBOOK_WORKERS="2") as portal:
        with answering(portal.port, token) as crew:
            crew.get_on()
            kill(*workers_of(portal)[0])
            crew.get_on()

            (importing,) = wait_until(lambda: workers_of(portal)[1])
            kill(importing)
            wait_until(lambda: workers_of(portal)[1])
            crew.get_on()
            assert set(crew.failures) == {(None, "no-reply")}

            postgres = cluster_of(data).postmaster()
            kill(postgres, *postgres.children())
            crew.get_on()
        crew.check_nothing_lost(data)
    assert set(crew.failures) <= {(None, "no-reply"), (503, "database-unreachable")}


def test_no_answer_is_lost_when_the_server_is_killed_alone_or_with_everything_under_it(data, token):
    port = free_port()
    with answering(port, token) as crew:
        with serving(data, port=port) as portal:
            crew.get_on()
            family = psutil.Process(portal.process.pid).children(recursive=True)
            portal.process.kill()
            wait_until(lambda: not any(map(is_alive, family)))
        with serving(data, port=port) as portal:
            crew.get_on()
            server = psutil.Process(portal.process.pid)
            kill(server, *server.children(recursive=True))
        with serving(data, port=port):
            crew.get_on()
            crew.stop()
            crew.check_nothing_lost(data)


def test_a_restore_that_is_killed_half_way_leaves_the_data_as_it_was(data):
    with cluster_of(data).in_use(), connect(data) as link:
        link.execute("UPDATE accounts_user SET name = 'Changed since'")
        command = [BAYBOOK, "restore", BACKUP, "--overwrite"]
        with subprocess.Popen(command, env=environment_for(data)) as restoring:
            dropped = (
                "SELECT 1 FROM pg_locks WHERE relation = 'accounts_user'::regclass AND mode = 'AccessExclusiveLock'"
            )
            wait_until(lambda: link.execute(dropped).fetchone())
            restoring.kill()
        assert link.execute("SELECT DISTINCT name FROM accounts_user").fetchall() == [("Changed since",)]
        (kept,) = (data / "backups").iterdir()
        assert run(data, BAYBOOK, "restore", "--check", kept).returncode == 0
