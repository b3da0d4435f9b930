"""Prose and tables, as they stand. It always matches, so no text is lost."""

from procedures.importers.content.prose import blocks_of
from procedures.importers.layouts.reading import Reading
from procedures.importers.pages import Part


def score(part: Part) -> int:
    return 1


def read(part: Part) -> Reading:
    return Reading(blocks_of(part.items))
