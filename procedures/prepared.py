"""Queries that are built once and planned once, for the few that every page or answer makes.

Building a queryset and its SQL costs several times what Postgres takes to answer. Rows are never kept: every call
reads them afresh.
"""

from collections.abc import Callable
from functools import cached_property
from inspect import signature
from typing import Any, Generic, TypeVar

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.query import get_related_populators

Row = TypeVar("Row", bound=models.Model)
# In a prepared query's function, an argument only marks where the caller's value will go.
Slot = Any

_BIGGEST_NUMBER = 2**63 - 1


class _Slot(models.Expression):
    def __init__(self, index: int) -> None:
        super().__init__(models.Field())
        self.index = index

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        # Where the planner can see a value, it may plan again for each one, at many times the cost of the query.
        return f"(SELECT ${self.index + 1})", ()


class AnyOf(models.Lookup[Any]):
    """`filter(AnyOf(F("name"), names))` is `name__in=names`, for a list of text or of ids that fills one slot."""

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        column, constants = self.process_lhs(compiler, connection)
        kind = "bigint[]" if isinstance(self.lhs.output_field, models.IntegerField) else "text[]"
        return f"{column} = ANY((SELECT ${self.rhs.index + 1}::{kind})::{kind})", tuple(constants)


class prepared(Generic[Row]):
    """Decorates a function from slots to a queryset. Calling it with their values gives a list of instances.

    `select_related`, `only`, `defer`, `annotate`, slices and `select_for_update` work. `values` and
    `prefetch_related` do not.
    """

    def __init__(self, build: Callable[..., models.QuerySet[Row]]) -> None:
        self._build = build

    def __call__(self, *values: object) -> list[Row]:
        if not all(map(_can_be_stored, values)):
            return []
        plan = self._plan
        connection: Any = connections[DEFAULT_DB_ALIAS]
        connection.ensure_connection()
        # Django's own cursor writes the values into the SQL, so Postgres could not keep its plan.
        with connection._prepare_cursor(psycopg.RawCursor(connection.connection)) as cursor:
            cursor.execute(plan.sql, values)
            return [plan.instance(row) for row in plan.compiler.apply_converters(cursor.fetchall(), plan.converters)]

    def first(self, *values: object) -> Row | None:
        return next(iter(self(*values)), None)

    @cached_property
    def _plan(self) -> "_Plan":
        return _Plan(self._build(*map(_Slot, range(len(signature(self._build).parameters)))))


def _can_be_stored(value: object) -> bool:
    """An address can hold a number, and a cookie a character, that no row does."""
    return abs(value) <= _BIGGEST_NUMBER if isinstance(value, int) else not (isinstance(value, str) and "\0" in value)


class _Plan:
    """What Django's `ModelIterable` works out for every query, worked out once."""

    def __init__(self, queryset: models.QuerySet[Any]) -> None:
        self.model = queryset.model
        self.compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql = self.compiler.connection.ops.compose_sql(*self.compiler.as_sql())
        selected, own = self.compiler.select, self.compiler.klass_info["select_fields"]
        self.converters = self.compiler.get_converters([column for column, *_ in selected])
        self.own_columns = slice(own[0], own[-1] + 1)
        self.names = [column.target.attname for column, *_ in selected[self.own_columns]]
        self.related = get_related_populators(self.compiler.klass_info, selected, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def instance(self, row: list[Any]) -> Any:
        made = self.model.from_db(self.compiler.using, self.names, row[self.own_columns])
        for related in self.related:
            related.populate(row, made)
        for name, column in self.compiler.annotation_col_map.items():
            setattr(made, name, row[column])
        return made
