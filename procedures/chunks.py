"""Bulk writes go a few hundred procedures at a time, to bound the size of each query."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

CHUNK = 200
Item = TypeVar("Item")


def in_chunks(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + CHUNK] for start in range(0, len(items), CHUNK))
