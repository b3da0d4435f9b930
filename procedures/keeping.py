"""What a process remembers from one request to the next.

Nothing here is ever invalidated, because other servers could not be told. So a key must hold everything that its
value depends on: a frozen revision, the text itself, the library's edition, or what this very request has read.
"""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from functools import lru_cache
from typing import Generic, TypeVar

from django.urls import reverse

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


@lru_cache(maxsize=10_000)
def address(route: str, *arguments: str | int) -> str:
    """A page holds dozens of links, and `reverse` is slow."""
    return reverse(route, args=arguments)
