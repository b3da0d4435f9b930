"""Queries that are written in SQL, and Postgres's plans for the queries of everyday pages."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from django.db import connection


def fetch_all(sql: str, params: Sequence[Any] | Mapping[str, Any] | None = None) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())


@contextmanager
def prepared_statements() -> Iterator[None]:
    """Decorates a view whose queries take Postgres longer to plan than to run. Each connection then keeps their plans.

    It is Django's `server_side_binding` for one view. As a setting, that would limit every query to 65,535 values.
    Postgres plans again whenever a value might change the plan, which `(SELECT %s)` in place of `%s` prevents.
    """
    connection.ensure_connection()
    link = connection.connection
    usual = link.cursor_factory, link.prepare_threshold
    link.cursor_factory, link.prepare_threshold = psycopg.Cursor, 1
    try:
        yield
    finally:
        link.cursor_factory, link.prepare_threshold = usual
