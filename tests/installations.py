"""Data folders that take long to make. Each is made once a run, whichever worker asks first, and then copied."""

import shutil
import subprocess

from portal.postgres.locks import exclusively


def made_once(tmp_path_factory, name, make):
    """The folder that `make` filled. Nothing may be started in it."""
    run = tmp_path_factory.getbasetemp()
    # Each of xdist's workers has a folder inside the run's.
    folder = (run.parent if run.name.startswith("popen-") else run) / f"{name}-once"
    with exclusively(folder.with_suffix(".lock")):
        if not folder.with_suffix(".done").exists():
            shutil.rmtree(folder, ignore_errors=True)
            make(folder)
            folder.with_suffix(".done").touch()
    return folder


def copy(source, target):
    """Keeps the owners, which `shutil` does not."""
    target.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cp", "-Rp", f"{source}/.", target], check=True)
    return target
