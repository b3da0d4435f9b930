"""Django and its database, ready for a command that touches data."""

from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections

from portal import database


@contextmanager
def opened() -> Iterator[None]:
    """Migrated, and in the demo, stocked."""
    with database.running():
        django.setup()
        try:
            _bring_up_to_date()
            yield
        finally:
            release_connections()


def _bring_up_to_date() -> None:
    from portal.demo import stock_demo
    from procedures.locks import wait_for_lock

    # Two commands may start at once, on this machine or on two.
    with wait_for_lock("migrate"):
        call_command("migrate", verbosity=0, interactive=False)
        if settings.DEMO:
            stock_demo()


def release_connections() -> None:
    connections.close_all()
    connection.close_pool()  # type: ignore[attr-defined]
