import sys
from argparse import Namespace
from contextlib import suppress

from django.db import Error

from portal.commands import CommandFailed, site


def run(arguments: Namespace) -> None:
    # Not migrated: a backup is of the data as it is, whichever version of Baybook takes it.
    with site.connected():
        from portal.accounts.log import log_command
        from portal.upkeep import tables
        from portal.upkeep.backing_up import attempt_backup, dated_name
        from portal.upkeep.models import BackupAttempt
        from portal.upkeep.upgrading import pending_migrations

        if not tables.holds_data(tables.own_link()):
            raise CommandFailed("There is no data here to back up. Check BAYBOOK_DATA, DATABASE_URL and --demo.")
        path, kind = arguments.file.resolve(), BackupAttempt.Kind.MANUAL
        attempt = attempt_backup(path / dated_name(kind) if path.is_dir() else path, kind)
        # For the admins' page only, so a database that cannot take the row must not hide how the backup went.
        with suppress(Error):
            if not pending_migrations():
                attempt.save()
                log_command("Backed up", attempt.path, attempt.failure)
    if attempt.failure:
        raise CommandFailed(attempt.failure)
    print(f"Backed up to {attempt.path} ({attempt.size / 1e6:,.1f} MB).")
    if attempt.missing_uploads:
        lost = f"Uploads that this server has lost, and the backup lacks: {attempt.missing_uploads:,}"
        print(f"{lost}. `baybook restore --check` lists them.", file=sys.stderr)
