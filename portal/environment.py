"""Where an installation keeps its data, as the environment says. No Django, so the launcher can use it."""

import os
import secrets
import tempfile
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds templates, static files and fixtures inside the package; a checkout holds them beside it.
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent


class CannotStart(Exception):
    """The message tells whoever runs the server what is wrong and what to do."""


def is_demo() -> bool:
    return os.environ.get("BAYBOOK_DEMO") == "1"


def select(*, demo: bool) -> None:
    """Set through the environment, so that worker processes use the same data."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "portal.settings")
    if demo:
        os.environ["BAYBOOK_DEMO"] = "1"


def root_folder() -> Path:
    return Path(os.environ.get("BAYBOOK_DATA") or platformdirs.user_data_dir("baybook")).expanduser().resolve()


def data_folder() -> Path:
    return root_folder() / "demo" if is_demo() else root_folder()


def secret_key() -> str:
    """Empty until `prepare_data_folder` has run, so that merely importing the settings writes nothing."""
    path = data_folder() / "secret-key"
    return path.read_text().strip() if os.path.isfile(path) else ""  # noqa: PTH113 (no error if unreadable)


def prepare_data_folder() -> None:
    folder = data_folder()
    try:
        root_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        if not secret_key():
            _write_once(folder / "secret-key", secrets.token_urlsafe(50))
    except OSError as error:
        raise CannotStart(f"Cannot keep data in {folder}: {error.strerror}. Set BAYBOOK_DATA to another.") from error


def _write_once(path: Path, text: str) -> None:
    # A link appears whole or not at all, and only the first of two simultaneous starts makes it.
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return
