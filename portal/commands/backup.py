from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from django.db import Error
from django.template.defaultfilters import filesizeformat

from portal.commands import CommandFailed, site


def run(arguments: Namespace) -> None:
    if site.is_absent():
        raise site.no_data()
    # Not migrated: a backup is of the data as it is, whichever version of Baybook takes it.
    with site.connected():
        from portal.accounts.audit import log_command
        from portal.backups import tables
        from portal.backups.backup import attempt_backup, dated_path
        from portal.backups.models import BackupAttempt
        from portal.backups.upgrade import pending_migrations

        if not tables.holds_data(tables.own_link()):
            raise site.no_data()
        path, kind = Path(arguments.file).resolve(), BackupAttempt.Kind.MANUAL
        if arguments.file.endswith(("/", "/.")) or path.is_dir():
            path = dated_path(path, kind)
        attempt = attempt_backup(path, kind)
        # For the admins' pages only, so a database that cannot take the rows must not hide how the backup went.
        with suppress(Error):
            if not pending_migrations():
                attempt.save()
                action = "Backed up in part" if attempt.shortfall else "Backed up"
                log_command(
                    "Backup failed" if attempt.failure else action, attempt.path, attempt.failure or attempt.shortfall
                )
    if attempt.failure:
        raise CommandFailed(attempt.failure)
    size = filesizeformat(attempt.size).replace("\N{NO-BREAK SPACE}", " ")
    written = f"{attempt.path} ({size})"
    if attempt.shortfall:
        spared = "" if attempt.path == str(path) else f"\n{path} may hold the only copy, so it was left alone."
        raise CommandFailed(f"Backed up in part, to {written}. {attempt.shortfall}{spared}")
    print(f"Backed up to {written}.")
