"""Django's Postgres backend, but a pooled connection that was in use a moment ago is not checked by a round trip."""

import time
from contextlib import suppress
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import ConnectionPool

TRUSTED_SECONDS = 1


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        while True:
            link = super().get_new_connection(conn_params)
            if not self.pool or _is_alive(link):
                return link
            link.close()
            self.pool.putconn(link)


def _is_alive(link: psycopg.Connection[Any]) -> bool:
    taken_before, now = vars(link).get("taken_at", 0), time.monotonic()
    vars(link)["taken_at"] = now
    with suppress(psycopg.Error):
        if now - taken_before > TRUSTED_SECONDS:
            ConnectionPool.check_connection(link)
        return True
    return False
