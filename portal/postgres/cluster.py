"""A private Postgres cluster, shared by every Baybook command that uses the same data folder."""

import hashlib
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import psycopg

from portal.environment import CannotStart
from portal.postgres import locks
from portal.postgres.account import as_server, make_private_folder, server_account
from portal.postgres.log import rotate_log
from portal.postgres.programs import find_programs

SUPERUSER = "baybook"
LONGEST_SOCKET_FOLDER = 80
START_SECONDS = 300
STOP_SECONDS = 60
# On a full disk, Postgres may run but turn every connection away. That is not worth waiting out.
FULL_DISK_SECONDS = 10
# Postgres stops when it cannot begin another 16 MB of its write-ahead log.
LEAST_ROOM = 17 * 2**20


@dataclass(frozen=True)
class Cluster:
    folder: Path
    install_folder: Path
    # Only names the socket file: nothing listens on the network.
    PORT = 5432

    @property
    def socket_folder(self) -> Path:
        inside = self.folder / "socket"
        if len(bytes(inside)) <= LONGEST_SOCKET_FOLDER and not set(str(inside)) & set(',"'):
            return inside
        return Path("/tmp") / self._mark

    @property
    def users_lock(self) -> Path:
        return self.folder.with_name("postgres-users.lock")

    @property
    def _control_lock(self) -> Path:
        return self.folder.with_name("postgres-control.lock")

    @property
    def _data(self) -> Path:
        return self.folder / "data"

    @property
    def log(self) -> Path:
        return self.folder.with_name("postgres.log")

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with ExitStack() as stack:
            stack.callback(self.stop_if_unused)
            with locks.exclusively(self._control_lock):
                stack.enter_context(locks.shared(self.users_lock))
            self.start()
            yield

    def start(self) -> None:
        """Returns once the server answers. Safe to call when it already does."""
        with locks.exclusively(self._control_lock):
            if self._answers():
                return
            server = keeper = None
            began = time.monotonic()
            while not self._answers():
                if server is None and not self.postmaster():
                    server, keeper = self._launch(), self._launch_keeper()
                    began = time.monotonic()
                has_died = server is not None and server.returncode is not None
                if has_died and keeper:
                    # On a full disk every try ends here, and their keepers must not pile up.
                    keeper.kill()
                if has_died or time.monotonic() - began > (FULL_DISK_SECONDS if self.lacks_room() else START_SECONDS):
                    raise CannotStart(self._why_not_started())
                time.sleep(0.05)

    def lacks_room(self) -> bool:
        with suppress(OSError):
            return shutil.disk_usage(self.folder).free < LEAST_ROOM
        return False

    def _why_not_started(self) -> str:
        if self.lacks_room():
            return f"Postgres cannot work, because the disk is full. Make room, but delete nothing in {self.folder}."
        last_lines = "\n".join(self.log.read_text(errors="replace").splitlines()[-8:])
        return f"Postgres did not start. The end of {self.log} says:\n{last_lines}"

    def stop_if_unused(self) -> bool:
        with locks.exclusively(self._control_lock):
            if locks.is_held(self.users_lock):
                return False
            if postmaster := self.postmaster():
                with suppress(psutil.NoSuchProcess):
                    postmaster.send_signal(signal.SIGINT)
                self._wait_for_exit()
            if not self.socket_folder.is_relative_to(self.folder):
                with suppress(OSError):
                    self.socket_folder.rmdir()
            return True

    def postmaster(self) -> psutil.Process | None:
        """After a crash or a reboot, the recorded process id may be dead or somebody else's."""
        with suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int((self._data / "postmaster.pid").read_text().partition("\n")[0]))
            return process if self._is_ours(process) else None
        return None

    def _is_ours(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error):
            if process.name() != "postgres" or process.status() == psutil.STATUS_ZOMBIE:
                return False
            try:
                return Path(process.cwd()) == self._data
            except psutil.AccessDenied:
                # Root in a container may not look into another account's process, but can read its command.
                return self._mark in " ".join(process.cmdline())
        return False

    @property
    def _mark(self) -> str:
        return f"baybook-{hashlib.sha256(bytes(self.folder)).hexdigest()[:16]}"

    def _wait_for_exit(self) -> None:
        leftovers = [process for process in psutil.process_iter() if self._is_ours(process)]
        deadline = time.monotonic() + STOP_SECONDS
        while any(map(self._is_ours, leftovers)):
            if time.monotonic() > deadline:
                raise CannotStart(f"An earlier Postgres in {self.folder} has not stopped. See {self.log}.")
            time.sleep(0.02)

    def _answers(self) -> bool:
        try:
            psycopg.connect(
                host=str(self.socket_folder), port=self.PORT, user=SUPERUSER, dbname="postgres", connect_timeout=10
            ).close()
        except psycopg.OperationalError:
            return False
        return True

    def _launch(self) -> subprocess.Popen[bytes]:
        account = server_account(self.folder)
        make_private_folder(self.folder, account)
        make_private_folder(self.socket_folder, account)
        major = int((self._data / "PG_VERSION").read_text()) if self._data.exists() else None
        programs = find_programs(self.install_folder, major)
        if major is None:
            self._create(programs)
        # The children of a killed server leave by themselves. Only then is it safe to clear its lock files.
        self._wait_for_exit()
        (self._data / "postmaster.pid").unlink(missing_ok=True)
        (self.socket_folder / f".s.PGSQL.{self.PORT}.lock").unlink(missing_ok=True)
        rotate_log(self.log)
        with as_server(self.folder) as (folder, options), self.log.open("ab") as log:
            socket = folder / "socket" if self.socket_folder.is_relative_to(self.folder) else self.socket_folder
            settings = ["listen_addresses=", f'unix_socket_directories="{socket}"', f"port={self.PORT}", "fsync=on"]
            # The default is for spinning disks, and makes the planner read whole tables that have an index.
            settings.append("random_page_cost=1.1")
            # Half the default. The system's file cache does the rest, and gives way when memory is short.
            settings.append("shared_buffers=64MB")
            command: list[str | Path] = [programs / "postgres", "-D", folder / "data", f"--cluster_name={self._mark}"]
            return _detached([*command, *(f"--{setting}" for setting in settings)], stderr=log, **options)

    def _launch_keeper(self) -> subprocess.Popen[bytes]:
        keeper: list[str | Path] = [sys.executable, "-m", "portal.postgres.keeper", self.folder]
        return _detached(keeper, cwd=Path(__file__).parents[2], stderr=subprocess.DEVNULL)

    def _create(self, programs: Path) -> None:
        print(f"Making a private database in {self.folder}", file=sys.stderr)
        # Made under another name, so that a first start that was cut short leaves no half-made cluster.
        shutil.rmtree(self.folder / "new", ignore_errors=True)
        locale = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
        with as_server(self.folder) as (folder, options):
            flags = ["--auth=trust", "--encoding=UTF8", f"--locale={locale}", "--data-checksums"]
            command: list[str | Path] = [programs / "initdb", "-D", folder / "new", "-U", SUPERUSER, *flags]
            made = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        if made.returncode:
            raise CannotStart(f"Could not make the database in {self.folder}:\n{made.stderr}")
        (self.folder / "new").rename(self._data)


def _detached(command: list[str | Path], **options: Any) -> subprocess.Popen[bytes]:
    """In a session of its own, so that Ctrl-C on one command does not take the database from the others."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, start_new_session=True, stdin=quiet, stdout=quiet, **options)
    threading.Thread(target=process.wait, daemon=True).start()
    return process
