"""Bring the database up to this version's migrations, with a backup first and in one transaction."""

from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor

from portal.backups import tables
from portal.backups.backup import back_up_first
from portal.backups.models import BackupAttempt


def _executor() -> MigrationExecutor:
    # In one transaction, a migration's changed rows must be checked before the next may alter their table.
    return MigrationExecutor(connection, lambda *_: connection.check_constraints())


def pending_migrations() -> list[Migration]:
    executor = _executor()
    return [migration for migration, _ in executor.migration_plan(executor.loader.graph.leaf_nodes())]


def apply_migrations(migrations: list[Migration]) -> None:
    _executor().migrate(None, plan=[(migration, False) for migration in migrations])


@transaction.atomic
def migrate_to_newest() -> None:
    apply_migrations(pending_migrations())
    # Nothing is left to apply, but Django's own apps fill their tables after this command.
    call_command("migrate", verbosity=0, interactive=False)


def back_up_if_upgrading() -> BackupAttempt | None:
    """The caller holds the lock "migrate"."""
    if not pending_migrations() or not tables.holds_data(tables.own_link()):
        return None
    return back_up_first(BackupAttempt.Kind.UPGRADE, "The database was not upgraded, because its backup failed.")


def upgrade() -> None:
    """A migration that fails leaves the database as the earlier version of Baybook had it."""
    if not pending_migrations():
        return
    attempt = back_up_if_upgrading()
    migrate_to_newest()
    if attempt:
        attempt.save()
