"""Commands that share a database must share its key and its uploads too. One that does not is stopped at its start."""

import hashlib
import os
import secrets

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from portal import environment, postgres
from portal.environment import CannotStart
from procedures.locks import wait_for_lock

STORE_MARK = "store-id"

_OTHER_KEY = (
    "Another Baybook is using this database with another secret key, so each would sign the other's users out. "
    "Give them all the same BAYBOOK_SECRET_KEY. To change it, stop them all first."
)
_OTHER_STORE = (
    "Another Baybook is using this database, and its uploads are not in {store}, so each would miss the other's files. "
    "Give them all the same BAYBOOK_S3_ variables. To move the uploads, stop them all first."
)


def check_sharing() -> None:
    """Each connection's name says which key and store it goes with. That ends with it, so nothing can go stale."""
    with wait_for_lock("check sharing"), connection.cursor() as cursor:
        key, store = _fingerprint(settings.SECRET_KEY), _fingerprint(_store_mark())
        cursor.execute(
            "SELECT DISTINCT application_name FROM pg_stat_activity"
            " WHERE datname = current_database() AND application_name LIKE 'baybook key=% store=%'"
        )
        others = [name.split()[1:] for (name,) in cursor.fetchall()]
        faults = [_OTHER_KEY] if any(theirs != f"key={key}" for theirs, _ in others) else []
        if any(theirs != f"store={store}" for _, theirs in others):
            faults.append(_OTHER_STORE.format(store=default_storage if environment.bucket() else settings.MEDIA_ROOT))
        if faults:
            raise CannotStart("\n".join(faults))
        # libpq gives this name to every later connection, those of the workers too.
        name = os.environ["PGAPPNAME"] = f"baybook key={key} store={store}"
        cursor.execute("SELECT set_config('application_name', %s, false)", [name])


def _fingerprint(of: str) -> str:
    return hashlib.sha256(of.encode()).hexdigest()[:8]


def _store_mark() -> str:
    """A mark in the store itself, because two machines may reach one store by different names."""
    if postgres.private_cluster() and not environment.bucket():
        return "the data folder that holds the database"
    try:
        if environment.bucket():
            # Some stores would make a mistyped bucket at the first write, but none lists one.
            default_storage.listdir("")
        if not default_storage.exists(STORE_MARK):
            default_storage.save(STORE_MARK, ContentFile(secrets.token_hex(8).encode()))
        with default_storage.open(STORE_MARK) as mark:
            return str(mark.read().hex())
    except OSError as error:
        advice = "Check the BAYBOOK_S3_ variables." if environment.bucket() else "Check the data folder."
        raise CannotStart(f"Cannot keep uploads: {error}. {advice}") from error
