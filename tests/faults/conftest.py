"""The real `baybook serve` on a disk of its own, with technicians answering."""

import shutil
import subprocess

import pytest

from tests.installations import copy, made_once

DISK_MEGABYTES = 250


@pytest.fixture(scope="session")
def stocked(postgres_programs, tmp_path_factory):
    """A stopped installation to copy, and its technician's token."""
    from tests.frozen.samples import BACKUP
    from tests.serving import BAYBOOK, run

    def make(data):
        restored = run(data, BAYBOOK, "restore", BACKUP)
        assert restored.returncode == 0, restored.stderr
        data.with_suffix(".token").write_text(run(data, BAYBOOK, "token", "technician").stdout.strip())

    data = made_once(tmp_path_factory, "restored", make)
    return data, data.with_suffix(".token").read_text()


@pytest.fixture
def token(stocked):
    return stocked[1]


@pytest.fixture
def data(stocked, tmp_path):
    return copy(stocked[0], tmp_path / "data")


@pytest.fixture
def small_disk(stocked, tmp_path):
    """A data folder that is a small file system."""
    disk = tmp_path / "disk"
    disk.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", f"size={DISK_MEGABYTES}m,mode=700", "baybook-test", disk]
    if not shutil.which("mount") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("A FULL DISK WAS NOT TESTED: this user may not mount a tmpfs.")
    try:
        yield copy(stocked[0], disk)
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)
