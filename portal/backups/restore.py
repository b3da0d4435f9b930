"""Put a backup in place of whatever is here, or change nothing."""

from contextlib import ExitStack

from django.conf import settings
from django.db import transaction
from django.db.migrations.loader import MigrationLoader

from portal import environment
from portal.accounts.audit import log_command
from portal.backups import archive, tables, uploads
from portal.backups.archive import Backup, Manifest
from portal.backups.backup import back_up_first, cause_of, key_digest, key_is_in_environment
from portal.backups.models import BackupAttempt, DismissedUpload
from portal.backups.upgrade import apply_migrations, migrate_to_newest, pending_migrations
from procedures.locks import wait_for_lock
from procedures.refusals import Refused


def check_fit(manifest: Manifest) -> None:
    """Needs no database."""
    if unknown := set(manifest.migrations) - set(MigrationLoader(None).disk_migrations):
        made_by = f"a newer Baybook ({manifest.baybook}, with the migration {'.'.join(min(unknown))})"
        raise Refused("newer-backup", f"That backup was made by {made_by}. Upgrade, then restore it.")
    # Anyone may sign in to the demo, and everyone knows its PINs.
    if manifest.demo != settings.DEMO:
        advice = "the demo's. Restore it with --demo" if manifest.demo else "a shop's. Restore it without --demo"
        raise Refused("other-data", f"That backup is {advice}.")


def restore(backup: Backup, *, overwrite: bool) -> None:
    check_fit(backup.manifest)
    try:
        # A command that starts now waits at this lock until the restore is over.
        with wait_for_lock("migrate"):
            _refuse_if_in_use()
            absent, different = uploads.compare(backup)
            before = None
            if different or tables.holds_data(tables.own_link()):
                if not overwrite:
                    raise Refused("has-data", "There is data here already. To replace it, add --overwrite.")
                refusal = "Nothing was restored, because the backup before it failed."
                before = back_up_first(BackupAttempt.Kind.RESTORE, refusal, spare=backup.path)
            _replace(backup, absent, different, before)
    except Refused:
        raise
    except Exception as error:
        raise Refused("restore-failed", f"Nothing was restored: {cause_of(error)}.") from error


def keeps_key(manifest: Manifest) -> bool:
    """Whether the secret key, after a restore, is the one that the data was made with."""
    return _brings_key(manifest) or manifest.key_digest == key_digest()


def _brings_key(manifest: Manifest) -> bool:
    return archive.SECRET_KEY in manifest.sha256 and not key_is_in_environment()


def _refuse_if_in_use() -> None:
    # `check_sharing` gives this name to the connections of every server and worker, on whichever machine.
    others = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name ^@ 'baybook key='"
    if tables.own_link().execute(others).fetchone():
        raise Refused("in-use", "Baybook is running on this database. Stop its servers and workers, then restore.")


def _replace(backup: Backup, absent: list[str], different: list[str], before: BackupAttempt | None) -> None:
    # In this order, the commit comes first, and decides whether the uploads stay and the key takes its name.
    with ExitStack() as if_committed, transaction.atomic():
        _load_tables(backup)
        migrate_to_newest()
        _record(backup, before)
        if _brings_key(backup.manifest):
            key = if_committed.enter_context(archive.replacing(environment.data_folder() / "secret-key")).file
            key.writelines(backup.chunks(archive.SECRET_KEY))
            key.flush()
        if_committed.enter_context(uploads.put_in_place(backup, absent, different))


def _record(backup: Backup, before: BackupAttempt | None) -> None:
    """The log has just gone back in time too, so its next entry says where the lost ones are."""
    details = f"It holds {backup.manifest.summary}."
    if before:
        before.save()
        details += f" The data that it replaced, with its log, is in {before.path}"
    attempt = _attempt_that_wrote(backup)
    attempt.save()
    log_command("Restored a backup", attempt.path, details)


def _attempt_that_wrote(backup: Backup) -> BackupAttempt:
    """A backup is recorded once it is written, so its own tables know only of older ones."""
    named = (kind for kind in BackupAttempt.Kind.values if backup.path.name.startswith(f"baybook-{kind}-"))
    missing = set(backup.manifest.missing_uploads)
    return BackupAttempt(
        kind=next(named, BackupAttempt.Kind.MANUAL),
        started_at=backup.manifest.made_at,
        path=str(backup.path).encode(errors="replace").decode(),
        size=backup.path.stat().st_size,
        missing_uploads=len(missing) - DismissedUpload.objects.filter(name__in=missing).count(),
    )


def _load_tables(backup: Backup) -> None:
    """Into tables made by the migrations that the backup had. No SQL is ever taken from the file."""
    link, manifest = tables.own_link(), backup.manifest
    link.execute("SET LOCAL statement_timeout = 0")
    tables.drop_all(link)
    apply_migrations([one for one in pending_migrations() if (one.app_label, one.name) in manifest.migrations])
    made = {(table, column) for table, columns in tables.list_tables(link).items() for column in columns}
    if odd := made ^ {(name, column) for name, table in manifest.tables.items() for column in table.columns}:
        raise ValueError(f"the backup and its migrations disagree about the column {'.'.join(min(odd))}")
    with tables.refilling(link, list(manifest.tables)):
        for name, table in manifest.tables.items():
            if tables.copy_in(link, name, table.columns, backup.chunks(archive.TABLES + name)) != table.rows:
                raise ValueError(f"{name} does not have the {table.rows:,} rows that it should")
    for name in tables.list_sequences(link).keys() & manifest.sequences.keys():
        link.execute("SELECT setval(%s, %s)", [name, manifest.sequences[name]])
