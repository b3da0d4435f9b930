"""What a process remembers from one request to the next.

Nothing here is ever invalidated, because other servers could not be told. So a key must hold everything that its
value depends on: a frozen revision, the text itself, or what this very request has read from Postgres.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Generic, TypeVar

from django.db.models import Model
from django.urls import reverse

from procedures.core.document import Document

Value = TypeVar("Value")


class Kept(Generic[Value]):
    """Bounded by size, since one page can be a thousand times another. What was used longest ago goes first."""

    def __init__(self, most_characters: int) -> None:
        self._room, self._largest = most_characters, most_characters // 8
        self._values: OrderedDict[Hashable, tuple[Value, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if key not in self._values:
                return None
            self._values.move_to_end(key)
            return self._values[key][0]

    def put(self, key: Hashable, value: Value, characters: int) -> Value:
        with self._lock:
            if key not in self._values and characters <= self._largest:
                self._values[key] = value, characters
                self._room -= characters
            while self._room < 0:
                _, (_, freed) = self._values.popitem(last=False)
                self._room += freed
        return value


def once_a_document(derive: Callable[[Document], Value]) -> Callable[[Document], Value]:
    """Like `cached_property`, from outside the class: the result lives as long as the document does."""
    name = f"{derive.__module__}.{derive.__qualname__}"

    @wraps(derive)
    def kept(document: Document) -> Value:
        held: dict[str, Value] = vars(document)
        if name not in held:
            held[name] = derive(document)
        return held[name]

    return kept


def stamp_of(*rows: Model | None) -> Hashable:
    """Every value of these rows, as the request read them."""
    return tuple(row and tuple(getattr(row, field.attname) for field in row._meta.fields) for row in rows)


@lru_cache(maxsize=10_000)
def address(route: str, *arguments: str | int) -> str:
    """A page holds dozens of links, and `reverse` is slow."""
    return reverse(route, args=arguments)
