"""No signal, at any moment, leaves `serve` or `worker` hanging."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from itertools import cycle
from signal import SIGHUP, SIGINT, SIGKILL, SIGTERM

import psutil
import pytest

from tests.serving import BAYBOOK, Portal, cluster_of, environment_for, free_port, is_alive, run, wait_until

# Signals the main thread while it holds the lock of granian's Event, as it does for a moment in every wait.
SIGNAL_UNDER_THE_LOCK = """
import signal, sys
from granian.server import MPServer
from portal.cli import main
def loop(server, *arguments, real=MPServer._serve_loop):
    with server.main_loop_interrupt._cond:
        signal.raise_signal(signal.SIGTERM)
    real(server, *arguments)
MPServer._serve_loop = loop
main()
"""
SIGNAL_WHILE_FREEING = """
import signal
from portal.cli import main
from portal.commands import worker
class Freed:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)
worker._start_backups = lambda _: Freed()
main()
"""
STUCK = """
import signal, threading
from portal.commands import stopping
stopping.LONGEST_STOP_SECONDS = 0.2
stopping.Stop()
try:
    signal.raise_signal(signal.SIGTERM)
finally:
    threading.Event().wait()
"""


@contextmanager
def in_a_group(data, *command):
    """Afterwards, none of its processes may be left, nor its database."""
    log = data.with_name("stopping.log")
    with log.open("w") as output:
        variables = environment_for(data, BAYBOOK_WORKERS="1")
        process = subprocess.Popen(command, env=variables, stdout=output, stderr=output, start_new_session=True)
    try:
        yield process, log
        process.wait(60)
        assert "Timeout" not in log.read_text()
        wait_until(lambda: not any(map(is_alive, _group(process))) and not cluster_of(data).postmaster())
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, SIGKILL)


def _group(leader):
    for process in psutil.process_iter():
        with suppress(ProcessLookupError):
            if os.getpgid(process.pid) == leader.pid:
                yield process


def pelt(process, *signals):
    deadline = time.monotonic() + 60
    for number in cycle(signals):
        if process.poll() is not None or time.monotonic() > deadline:
            return
        os.killpg(process.pid, number)
        time.sleep(0.002)


def test_a_signal_that_comes_while_the_server_holds_its_own_lock_stops_it(data):
    with in_a_group(data, sys.executable, "-c", SIGNAL_UNDER_THE_LOCK, "serve", "--port", str(free_port())) as started:
        assert started[0].wait(120) == 0


@pytest.mark.parametrize("moment", ["starting", "serving"])
def test_a_storm_of_signals_to_the_whole_group_stops_the_portal(data, moment):
    port = free_port()
    with in_a_group(data, BAYBOOK, "serve", "--port", str(port)) as (process, log):
        is_up = lambda: Portal(process, port, log).status_of("/healthz") == 200  # noqa: E731
        wait_until(cluster_of(data).postmaster if moment == "starting" else is_up)
        pelt(process, SIGHUP, SIGTERM, SIGINT)
        assert process.poll() is not None


def test_a_signal_that_comes_while_an_object_is_freed_stops_the_worker(data):
    with in_a_group(data, sys.executable, "-c", SIGNAL_WHILE_FREEING, "worker") as (process, _):
        assert process.wait(120) == 0


def test_a_storm_of_signals_stops_the_worker_and_its_database(data):
    with in_a_group(data, BAYBOOK, "worker") as (process, log):
        wait_until(lambda: "Waiting" in log.read_text())
        pelt(process, SIGTERM, SIGINT, SIGHUP)
        assert (process.poll() is not None, cluster_of(data).postmaster()) == (True, None)


def test_under_nohup_a_closed_terminal_leaves_the_portal_serving(data):
    port = free_port()
    with in_a_group(data, "nohup", BAYBOOK, "serve", "--port", str(port)) as (process, log):
        portal = Portal(process, port, log)
        wait_until(lambda: portal.status_of("/healthz") == 200)
        os.killpg(process.pid, SIGHUP)
        time.sleep(0.5)
        assert portal.status_of("/healthz") == 200
        os.killpg(process.pid, SIGINT)
        assert process.wait(60) == 0


def test_a_stop_that_gets_stuck_is_ended_and_says_where(tmp_path):
    done = run(tmp_path / "data", sys.executable, "-c", STUCK)
    assert (done.returncode, "in wait" in done.stderr) == (1, True)
