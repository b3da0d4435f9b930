"""Where backups go and how often, as the environment says."""

import os
import re
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from portal import environment


@dataclass(frozen=True)
class Policy:
    folder: Path
    # Zero: no schedule.
    hours: int
    keep: int
    is_folder_named: bool = False

    @property
    def interval(self) -> timedelta:
        return timedelta(hours=self.hours)

    @property
    def lacks_folder(self) -> bool:
        return self.is_folder_named and not os.path.isdir(self.folder)  # noqa: PTH112 (no error if unreadable)

    @property
    def shares_disk_with_data(self) -> bool:
        if os.environ.get("DATABASE_URL") and environment.bucket():
            return False
        try:
            # Baybook's own folder is not there until the first backup.
            folder = self.folder if self.is_folder_named or self.folder.exists() else self.folder.parent
            return folder.stat().st_dev == environment.data_folder().stat().st_dev
        except OSError:
            return False


def read_policy() -> Policy:
    own_folder = environment.data_folder() / "backups"
    keep = _number("BAYBOOK_BACKUP_KEEP", default=7, least=1)
    # The demo's backups must never push the shop's out of their folder.
    if environment.is_demo():
        return Policy(own_folder, 0, keep)
    named = os.environ.get("BAYBOOK_BACKUP_FOLDER", "").strip()
    hours = _number("BAYBOOK_BACKUP_HOURS", default=24, least=0)
    return Policy(Path(named).expanduser().resolve() if named else own_folder, hours, keep, bool(named))


def _number(variable: str, *, default: int, least: int) -> int:
    text = os.environ.get(variable, "").strip() or str(default)
    if not re.fullmatch("[0-9]{1,4}", text) or int(text) < least:
        raise environment.CannotStart(f'{variable} must be a whole number from {least} to 9999, not "{text}".')
    return int(text)
