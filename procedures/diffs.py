"""Two texts, side by side, with what differs."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

CONTEXT_LINES = 2


@dataclass(frozen=True)
class DiffRow:
    """A side is None where the other has a line that it lacks."""

    before: str | None
    after: str | None

    @property
    def is_changed(self) -> bool:
        return self.before != self.after


def compare(before: str, after: str) -> list[list[DiffRow]]:
    """Each run of changes with a little context. Blank lines are left out."""
    old, new = ([line for line in text.splitlines() if line.strip()] for text in (before, after))
    return [
        [DiffRow(*pair) for _, a, b, c, d in group for pair in zip_longest(old[a:b], new[c:d])]
        for group in SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT_LINES)
    ]
