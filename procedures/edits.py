"""Changing a row that someone else may be changing too."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils.text import capfirst

from procedures.refusals import Refused

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Edit:
    """The values wanted for some fields, and each field's `fingerprint` when the person last saw it."""

    wanted: dict[str, Any]
    seen: dict[str, str] | None = None


@dataclass(frozen=True)
class Difference:
    what: str
    before: str = ""
    after: str = ""

    def __str__(self) -> str:
        return f"{self.what}: {self.before or 'empty'} → {self.after or 'empty'}"


class Clash(Refused):
    """`present` holds what each contested field says now."""

    def __init__(self, row: Model, names: list[str]) -> None:
        fields = ", ".join(_label(row, name).lower() for name in names)
        super().__init__("stale", f"Nothing was saved: someone else has changed the {fields} meanwhile.")
        self.present = {name: (fingerprint(value_of(row, name)), _shown(row, name)) for name in names}


def value_of(row: Model, name: str) -> Any:
    if _is_many(row, name):
        return list(getattr(row, name).all()) if row.pk else []
    return getattr(row, name)


def fingerprint(value: object) -> str:
    match value:
        case None:
            return ""
        case Model():
            return str(value.pk)
        case Decimal():
            return f"{value.normalize():f}"
        case list() | QuerySet():
            return " ".join(sorted(map(fingerprint, value)))
    # A browser sends CRLF and a form trims, which would make untouched text look edited.
    return str(value).replace("\r\n", "\n").strip()


def apply_edit(row: Model, edit: Edit) -> list[Difference]:
    """Sets only the fields that the person changed, so two edits to different fields both count. Lock `row` first."""
    present = {name: fingerprint(value_of(row, name)) for name in edit.wanted}
    seen = present | (edit.seen or {})
    changed = [name for name, value in edit.wanted.items() if fingerprint(value) not in (seen[name], present[name])]
    if contested := [name for name in changed if seen[name] != present[name]]:
        raise Clash(row, contested)
    differences = []
    for name in changed:
        before = _shown(row, name)
        if _is_many(row, name):
            getattr(row, name).set(edit.wanted[name])
        else:
            setattr(row, name, edit.wanted[name])
        differences.append(Difference(_label(row, name), before, _shown(row, name)))
    return differences


def locked(row: Row) -> Row:
    """The row as it is stored. Nobody else can change it until the transaction ends."""
    present = row.__class__._default_manager.select_for_update(no_key=True).filter(pk=row.pk).first()
    if present is None:
        raise Refused("stale", "Nothing was saved: someone else has removed this meanwhile.")
    return present


@transaction.atomic
def save_edit(row: Row, edit: Edit) -> tuple[Row, list[Difference]]:
    row = locked(row)
    if differences := apply_edit(row, edit):
        row.save()
    return row, differences


def _is_many(row: Model, name: str) -> bool:
    return any(field.name == name for field in row._meta.many_to_many)


def _label(row: Model, name: str) -> str:
    labels = {field.name: field.verbose_name for field in row._meta.fields}
    return capfirst(str(labels.get(name, name)))


def _shown(row: Model, name: str) -> str:
    if display := getattr(row, f"get_{name}_display", None):
        return str(display())
    match value := value_of(row, name):
        case bool():
            return "yes" if value else "no"
        case int() if name != "year":
            return f"{value:,}"
        case Model():
            return str(value)
        case list():
            return ", ".join(map(str, value))
    return fingerprint(value)
