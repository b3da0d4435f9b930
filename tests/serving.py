"""Run the real `baybook serve` on a free loopback port."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

BAYBOOK = str(Path(sys.executable).with_name("baybook"))


@dataclass
class Portal:
    process: subprocess.Popen
    port: int
    log: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def status_of(self, path):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request("GET", path)
            return connection.getresponse().status
        except OSError:
            return None
        finally:
            connection.close()


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def serving(data, *flags, port=None, **variables):
    port = port or free_port()
    log = data.with_name(f"{data.name}-{port}.log")
    environment = os.environ | {"BAYBOOK_DATA": str(data)} | variables
    with log.open("w") as output:
        command = [BAYBOOK, "serve", "--port", str(port), *flags]
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output, cwd=data.parent)
    portal = Portal(process, port, log)
    try:
        wait_until(lambda: process.poll() is not None or portal.status_of("/healthz") == 200)
        assert process.poll() is None, log.read_text()
        yield portal
    finally:
        process.terminate()
        process.wait(60)


def run(data, *command, **variables):
    """Run a command to its end on the data in `data`."""
    environment = os.environ | {"BAYBOOK_DATA": str(data)} | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True, cwd=data.parent, timeout=300)
