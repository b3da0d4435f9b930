"""Baybook's tables, as Postgres's catalogue has them now. That need not be as the models say, before an upgrade."""

import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from django.apps import apps
from django.db import connection
from django.db.migrations import RunSQL
from django.db.migrations.loader import MigrationLoader
from psycopg.sql import SQL, Composable, Identifier

from portal.backups.archive import CHUNK

Link = psycopg.Connection[Any]

# These have rows in an installation that nobody has used yet.
_BOOKKEEPING = ("django_", "auth_", "upkeep_", "procedures_edition", "shop_session")


def own_link() -> Link:
    """The connection under Django's, and so in its transaction."""
    connection.ensure_connection()
    link: Link = connection.connection
    return link


def _is_ours(name: str) -> bool:
    return name.startswith(("django_", *(f"{app.label}_" for app in apps.get_app_configs())))


def list_tables(link: Link) -> dict[str, list[str]]:
    """Each table's columns, but for those that Postgres computes."""
    found = link.execute("""
        SELECT relname, array_agg(attname::text ORDER BY attnum) FROM pg_class JOIN pg_attribute ON attrelid = oid
        WHERE relkind = 'r' AND pg_table_is_visible(oid) AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
        GROUP BY relname ORDER BY relname""")
    return {name: columns for name, columns in found if _is_ours(name)}


def list_sequences(link: Link) -> dict[str, int | None]:
    """The last number that each has given out."""
    found = link.execute(
        "SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = ANY (current_schemas(false)) ORDER BY 1"
    )
    return {name: last for name, last in found if _is_ours(name)}


def holds_data(link: Link) -> bool:
    used = (name for name in list_tables(link) if not name.startswith(_BOOKKEEPING))
    return any(link.execute(SQL("SELECT 1 FROM {} LIMIT 1").format(Identifier(name))).fetchone() for name in used)


def _listed(names: Iterable[str]) -> Composable:
    return SQL(", ").join(map(Identifier, names))


@contextmanager
def new_link() -> Iterator[Link]:
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as link:
        yield link


def begin_snapshot(link: Link) -> dict[str, list[str]]:
    """From here on, `link` sees the tables as they are at this moment. Writers are not held up."""
    tables = list_tables(link)
    link.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
    # Rows are written the same way whatever the server is set to, and take the time that they need.
    link.execute("""
        SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL TimeZone = UTC;
        SET LOCAL extra_float_digits = 3; SET LOCAL statement_timeout = 0""")
    if tables:
        # Before the first query: a table that was truncated after the snapshot began would look empty in it.
        link.execute(SQL("LOCK {} IN ACCESS SHARE MODE").format(_listed(tables)))
    link.execute("SELECT 1")
    return tables


def copy_out(cursor: psycopg.Cursor[Any], table: str, columns: list[str]) -> Generator[bytes, None, None]:
    gathered = bytearray()
    with cursor.copy(SQL("COPY {} ({}) TO STDOUT").format(Identifier(table), _listed(columns))) as copy:
        for row in copy:
            gathered += row
            if len(gathered) >= CHUNK:
                yield bytes(gathered)
                gathered.clear()
    yield bytes(gathered)


def copy_in(link: Link, table: str, columns: list[str], chunks: Iterable[bytes]) -> int:
    """The number of rows."""
    cursor = link.cursor()
    with cursor.copy(SQL("COPY {} ({}) FROM STDIN").format(Identifier(table), _listed(columns))) as copy:
        for chunk in chunks:
            copy.write(chunk)
    return cursor.rowcount


def _functions_of_migrations() -> list[str]:
    operations = (one for migration in MigrationLoader(None).disk_migrations.values() for one in migration.operations)
    written = " ".join(str(operation.sql) for operation in operations if isinstance(operation, RunSQL))
    return re.findall(r"CREATE (?:OR REPLACE )?FUNCTION (\w+)", written)


def drop_all(link: Link) -> None:
    """The tables, with their sequences and functions."""
    tables = list(list_tables(link))
    functions = link.execute(
        """SELECT oid::regprocedure::text FROM pg_proc WHERE pg_function_is_visible(oid) AND (proname = ANY (%s)
        OR proname ^@ 'pgtrigger_' AND oid IN (SELECT tgfoid FROM pg_trigger WHERE tgrelid = ANY (%s::regclass[])))""",
        [_functions_of_migrations(), tables],
    ).fetchall()
    if tables:
        link.execute(SQL("DROP TABLE {} CASCADE").format(_listed(tables)))
    for (function,) in functions:
        link.execute(SQL("DROP FUNCTION {}").format(SQL(function)))
    if sequences := list_sequences(link):
        link.execute(SQL("DROP SEQUENCE {}").format(_listed(sequences)))


@contextmanager
def refilling(link: Link, tables: list[str]) -> Iterator[None]:
    """Empty tables that take rows in any order, with no trigger to freeze or add any. Use it in a transaction."""
    keys = link.execute(
        """SELECT conrelid::regclass::text, conname, pg_get_constraintdef(oid) FROM pg_constraint
        WHERE contype = 'f' AND conrelid = ANY (%s::regclass[])""",
        [tables],
    ).fetchall()
    for table, name, _ in keys:
        link.execute(SQL("ALTER TABLE {} DROP CONSTRAINT {}").format(SQL(table), Identifier(name)))
    for table in tables:
        link.execute(SQL("ALTER TABLE {} DISABLE TRIGGER USER").format(Identifier(table)))
    link.execute(SQL("TRUNCATE {}").format(_listed(tables)))
    yield
    link.execute(SQL("ANALYZE {}").format(_listed(tables)))
    # Adding a key again checks every row.
    for table, name, definition in keys:
        link.execute(SQL("ALTER TABLE {} ADD CONSTRAINT {} {}").format(SQL(table), Identifier(name), SQL(definition)))
    for table in tables:
        link.execute(SQL("ALTER TABLE {} ENABLE TRIGGER USER").format(Identifier(table)))
