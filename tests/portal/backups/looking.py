"""What an installation holds, read without the code under test."""

import json
import zipfile

from django.core.files.storage import default_storage
from django.db import connection

from portal.backups import archive
from portal.backups.restore import restore


def rows(cursor=None):
    cursor = cursor or connection.cursor()
    cursor.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename NOT LIKE 'upkeep%'")
    found = {}
    for (table,) in cursor.fetchall():
        but_for_these_commands = (
            "WHERE action NOT IN ('Backed up', 'Restored a backup')" if table == "accounts_logentry" else ""
        )
        cursor.execute(f"SELECT to_jsonb(t)::text FROM {table} t {but_for_these_commands}")
        found[table] = sorted(cursor.fetchall())
    return found


def schema():
    queries = [
        "SELECT indexdef FROM pg_indexes WHERE schemaname = 'public'",
        "SELECT conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace",
        "SELECT pg_get_triggerdef(oid), tgenabled FROM pg_trigger WHERE NOT tgisinternal",
    ]
    return [sorted(connection.connection.execute(query)) for query in queries]


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != "store-id")
    return {str(path.relative_to(folder)): path.read_bytes() for path in found}


def stored(name):
    with default_storage.open(name) as file:
        return file.read()


def restore_file(path, overwrite=True):
    with archive.reading(path) as backup:
        restore(backup, overwrite=overwrite)


def alter(path, change, *, mend_checksums=False):
    """Write the backup again after `change(entries, manifest)`."""
    with zipfile.ZipFile(path) as zipped:
        entries = {name: zipped.read(name) for name in zipped.namelist()}
    manifest = json.loads(entries.pop(archive.MANIFEST))
    change(entries, manifest)
    if mend_checksums:
        manifest["sha256"] = {name: archive.digest_of([data]) for name, data in entries.items()}
    with zipfile.ZipFile(path, "w") as zipped:
        for name, data in (entries | {archive.MANIFEST: json.dumps(manifest)}).items():
            zipped.writestr(name, data)
