"""Make calls collide, each on a thread and a database connection of its own."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection


def at_once(calls):
    """What each call returned, in order."""
    start = Barrier(len(calls))

    def on_its_own(call):
        try:
            connection.ensure_connection()
            start.wait(60)
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(on_its_own, calls))


def meanwhile(call):
    """Finish `call` as another user would, outside any transaction that this thread has open."""
    return at_once([call])[0]
