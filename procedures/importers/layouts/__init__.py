"""The ways that manuals lay out a procedure. Each is a module with two pure functions, `score` and `read`."""

from typing import Protocol

from procedures.importers.layouts import plain, step_table
from procedures.importers.layouts.reading import Reading
from procedures.importers.pages import Part


class Layout(Protocol):
    def score(self, part: Part) -> int:
        """From 0, for a part that is not in this layout, to 100."""

    def read(self, part: Part) -> Reading: ...


LAYOUTS: tuple[Layout, ...] = (step_table, plain)


def read_parts(parts: list[Part]) -> list[Reading]:
    return [max(LAYOUTS, key=lambda layout: layout.score(part)).read(part) for part in parts]
