"""Find Postgres's programs on this machine, or install conda-forge's."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from portal.environment import CannotStart
from portal.postgres.locks import exclusively

OLDEST_MAJOR = 15
INSTALLED_MAJOR = 18
# Postgres never runs as root, and so could not reach programs under root's own folders.
SHARED_FOLDER = Path("/opt/baybook")

_USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "usr/local/pgsql/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)


def find_programs(install_folder: Path, major: int | None = None) -> Path:
    """The folder that holds `postgres`. An existing cluster opens only with the `major` version that made it."""
    chosen = os.environ.get("BAYBOOK_POSTGRES", "")
    if chosen != "conda-forge":
        places = [Path(chosen).resolve()] if chosen else _places()
        usable = [(found, place) for place in places if (found := _usable_major(place)) and major in (None, found)]
        if usable:
            return max(usable)[1]
        if chosen:
            needed = major or f"{OLDEST_MAJOR} or later"
            raise CannotStart(f"BAYBOOK_POSTGRES names {chosen}, which does not hold Postgres {needed} with pg_trgm.")
    return _installed(SHARED_FOLDER if os.geteuid() == 0 else install_folder, major or INSTALLED_MAJOR)


def _places() -> Iterator[Path]:
    if on_path := shutil.which("postgres"):
        yield Path(on_path).resolve().parent
    for pattern in _USUAL_PLACES:
        yield from Path("/").glob(pattern)


def _usable_major(place: Path) -> int | None:
    # Search needs pg_trgm, which some systems package apart from the server.
    has_trigrams = any(any(place.parent.glob(pattern)) for pattern in ("lib*/pg_trgm.*", "lib*/*/pg_trgm.*"))
    if not has_trigrams or not (place / "initdb").exists():
        return None
    if os.geteuid() == 0 and not all(folder.stat().st_mode & 0o001 for folder in (place, *place.parents)):
        return None
    try:
        printed = subprocess.run([place / "postgres", "--version"], capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    version = re.search(r"\d+", printed)
    return int(version[0]) if version and int(version[0]) >= OLDEST_MAJOR else None


def _installed(folder: Path, major: int) -> Path:
    prefix = folder / f"postgres-{major}"
    folder.mkdir(parents=True, exist_ok=True)
    with exclusively(folder / "install.lock"):
        # Written last, so that an install that was cut short is done again.
        complete = prefix / ".complete"
        if not complete.exists():
            print(f"Installing Postgres {major} from conda-forge into {prefix}. This happens once.", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            try:
                asyncio.run(_install(prefix, major))
            except Exception as error:
                raise CannotStart(
                    f"Could not install Postgres {major}: {error}\n"
                    "Check the internet connection, install Postgres yourself, or set DATABASE_URL."
                ) from error
            complete.touch()
    return prefix / "bin"


async def _install(prefix: Path, major: int) -> None:
    import rattler

    downloads = prefix.parent / "downloads"
    print("  Reading the list of packages...", file=sys.stderr)
    records = await rattler.solve(
        ["conda-forge"],
        [f"postgresql {major}.*"],
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"  Downloading {len(records)} packages, {megabytes:.0f} MB...", file=sys.stderr)
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=True)
    shutil.rmtree(downloads, ignore_errors=True)
    print("  Installed.", file=sys.stderr)
