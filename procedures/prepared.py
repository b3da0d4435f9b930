"""Queries that are built once and planned once, for the few that every page or answer makes.

Building a queryset and its SQL costs several times what Postgres takes to answer. Rows are never kept: every call
reads them afresh.
"""

from collections.abc import Callable, Sequence
from functools import cache
from inspect import signature
from typing import Any, Generic, TypeVar

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.base import ModelState
from django.utils.functional import cached_property

Row = TypeVar("Row", bound=models.Model)
# In a prepared query's function, an argument only marks where the caller's value will go.
Slot = Any

_BIGGEST_NUMBER = 2**63 - 1


def rows(statement: str, values: Sequence[Any] = ()) -> list[Any]:
    """For a statement that never changes. Django's own cursor writes the values into the SQL, so no plan is kept."""
    connection: Any = connections[DEFAULT_DB_ALIAS]
    if connection.connection is None:
        connection.ensure_connection()
    # A cursor that repeats its statement has already worked out how to read each column.
    cursors = vars(connection.connection).setdefault("cursors", {})
    if statement not in cursors:
        with connection.wrap_database_errors:
            cursors[statement] = psycopg.RawCursor(connection.connection)
    connection._prepare_cursor(cursors[statement]).execute(statement, values)
    found: list[Any] = cursors[statement].fetchall()
    return found


def insert(new: models.Model) -> None:
    """Like `save`, for a new row whose id is all that Postgres adds."""
    statement, fields = _insertion(type(new))
    connection = connections[DEFAULT_DB_ALIAS]
    [(new.pk,)] = rows(statement, [field.get_db_prep_save(field.pre_save(new, True), connection) for field in fields])
    new._state.db, new._state.adding = DEFAULT_DB_ALIAS, False


@cache
def _insertion(model: Any) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    slots = ", ".join(f"${number + 1}" for number in range(len(fields)))
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({slots}) RETURNING id", fields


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
        return list(map(plan.instance, plan.compiler.apply_converters(rows(plan.sql, values), plan.converters)))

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
        self.compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql = self.compiler.connection.ops.compose_sql(*self.compiler.as_sql())
        self.converters = self.compiler.get_converters([column for column, *_ in self.compiler.select])
        self._shape = _Shape(self.compiler.klass_info, self.compiler.select)

    def instance(self, row: list[Any]) -> Any:
        made = self._shape.instance(row)
        for name, column in self.compiler.annotation_col_map.items():
            setattr(made, name, row[column])
        return made


class _Shape:
    """Where in a row one model's fields lie, and those of the models that it is joined to."""

    def __init__(self, klass_info: dict[str, Any], selected: list[Any]) -> None:
        own = klass_info["select_fields"]
        self.model, self.columns = klass_info["model"], slice(own[0], own[-1] + 1)
        self.names = [column.target.attname for column, *_ in selected[self.columns]]
        self.key_column = own[self.names.index(self.model._meta.pk.attname)]
        self.joined = [
            (_Shape(joined, selected), joined["local_setter"], joined["remote_setter"])
            for joined in klass_info.get("related_klass_infos", [])
        ]

    def instance(self, row: list[Any]) -> Any:
        if row[self.key_column] is None:
            return None
        # As unpickling does. A model's constructor would take longer than the query.
        made = self.model.__new__(self.model)
        made.__dict__.update(zip(self.names, row[self.columns], strict=True))
        made._state = ModelState()
        made._state.db, made._state.adding = DEFAULT_DB_ALIAS, False
        for shape, point_there, point_back in self.joined:
            point_there(made, other := shape.instance(row))
            if other is not None:
                point_back(other, made)
        return made
