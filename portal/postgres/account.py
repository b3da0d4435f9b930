"""Which system account runs Postgres, and how it reaches its folder. Postgres refuses to run as root."""

import os
import pwd
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from portal.environment import CannotStart


def server_account(folder: Path) -> pwd.struct_passwd | None:
    """None means our own. Under root, whoever owns the folder already keeps it."""
    if os.geteuid() != 0:
        return None
    if folder.exists() and (owner := folder.stat().st_uid):
        with suppress(KeyError):
            return pwd.getpwuid(owner)
    for name in ("baybook", "postgres", "nobody"):
        with suppress(KeyError):
            return pwd.getpwnam(name)
    raise CannotStart('Postgres cannot run as root. Add a system user called "baybook", or run as another user.')


def make_private_folder(folder: Path, account: pwd.struct_passwd | None) -> None:
    """Refuses a folder that someone else made first, which matters under /tmp."""
    folder.mkdir(mode=0o700, exist_ok=True)
    owner = folder.lstat().st_uid
    if folder.is_symlink() or owner not in (os.geteuid(), account.pw_uid if account else None):
        raise CannotStart(f"{folder} is a link or belongs to another user. Run Baybook as the user who made it.")
    folder.chmod(0o700)
    if account and owner != account.pw_uid:
        for path in (folder, *folder.rglob("*")):
            os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)


@contextmanager
def as_server(folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """The server's own path to `folder`, and the `subprocess` options to run its programs with."""
    # PGPORT, PGDATA and the like are meant for some other server.
    variables = {name: value for name, value in os.environ.items() if not name.startswith(("PG", "LC_", "LANG"))}
    options: dict[str, Any] = {"cwd": "/", "env": variables | {"LC_ALL": "C"}}
    account = server_account(folder)
    if account:
        options |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    if not account or not Path("/proc/self/fd").is_dir():
        yield folder, options
        return
    # An open descriptor leads into the folder without opening up its parents, such as /root, to other users.
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield Path(f"/proc/self/fd/{descriptor}"), options | {"pass_fds": [descriptor]}
    finally:
        os.close(descriptor)
