"""Queries that are written in SQL, and Postgres's plans for the queries of everyday pages."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import psycopg
from django.db import connection
from django.db.models import Model

Row = TypeVar("Row", bound=Model)


def fetch_all(sql: str, params: Sequence[Any] | Mapping[str, Any] | None = None) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())


def from_row(model: type[Row], row: Mapping[str, Any], **related: Model | None) -> Row:
    """An instance from `to_json(table)`, for a query that reads several models. Fields that it lacks are deferred."""
    fields = [field for field in model._meta.concrete_fields if field.attname in row]
    values = [field.to_python(row[field.attname]) for field in fields]
    instance = model.from_db(connection.alias, [field.attname for field in fields], values)
    for name, other in related.items():
        setattr(instance, name, other)
    return instance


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
