"""A list that keeps all but its first items in a temporary file, so that a manual need not fit in memory."""

import pickle
import tempfile
import weakref
from collections.abc import Sequence
from functools import cached_property
from typing import IO, TypeVar, overload

HELD_IN_MEMORY = 200
Item = TypeVar("Item")


class Spool(Sequence[Item]):
    """An item must not change once it is added. The file has no name, so only this process ever reads or writes it."""

    def __init__(self) -> None:
        self._first: list[Item] = []
        self._offsets: list[int] = []

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file

    def append(self, item: Item) -> None:
        if len(self._first) < HELD_IN_MEMORY:
            self._first.append(item)
        else:
            self._offsets.append(self._file.seek(0, 2))
            pickle.dump(item, self._file)

    def __len__(self) -> int:
        return len(self._first) + len(self._offsets)

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        at = range(len(self))[index]
        if isinstance(at, range):
            return [self[one] for one in at]
        if at < len(self._first):
            return self._first[at]
        self._file.seek(self._offsets[at - len(self._first)])
        item: Item = pickle.load(self._file)
        return item
