"""Search runs at every keystroke. Building and planning a queryset costs more than answering it, so it uses SQL.

A value that is passed as `(SELECT %s)` is hidden from the planner, which then keeps one plan for all.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections

from procedures.editions import EDITION


def rows(statement: str, parameters: Sequence[Any] | Mapping[str, Any] = ()) -> list[tuple[Any, ...]]:
    connection: Any = connections[DEFAULT_DB_ALIAS]
    connection.ensure_connection()
    # Django's own cursor writes the values into the SQL, so Postgres could not keep its plan.
    with connection._prepare_cursor(psycopg.Cursor(connection.connection)) as cursor:
        cursor.execute(statement, parameters)
        found: list[tuple[Any, ...]] = cursor.fetchall()
    return found


def current_edition() -> str:
    """For a search that has no request to take it from."""
    return str(rows(EDITION.sql)[0][0])
