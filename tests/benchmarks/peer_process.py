import socket
import subprocess
from contextlib import contextmanager

from tests.serving import wait_until


@contextmanager
def listening(command, address, log, **options):
    """Run a server for the length of the block. `address` is a socket's path, or a host and port."""

    def is_up():
        with socket.socket(socket.AF_UNIX if isinstance(address, str) else socket.AF_INET) as probe:
            return probe.connect_ex(address) == 0

    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, **options)
    try:
        wait_until(lambda: process.poll() is not None or is_up())
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.terminate()
        process.wait(60)
