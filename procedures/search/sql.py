"""`prepared.rows`, for a statement whose values are named."""

from collections.abc import Mapping
from typing import Any

import psycopg

from procedures import prepared


def rows(statement: str, values: Mapping[str, Any]) -> list[Any]:
    return prepared.rows(statement, values, psycopg.Cursor)
