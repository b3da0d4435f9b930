"""Prose and tables, as they stand. It always matches, so no text is lost."""

from procedures.core.format.document import Text
from procedures.core.format.plain import escape_markdown
from procedures.extract.content.prose import blocks_of, merged
from procedures.extract.layouts.result import Reading
from procedures.extract.pages import Part, Picture, texts_in


def score(part: Part) -> int:
    return 1


def read(part: Part) -> Reading:
    return Reading(blocks_of(part.items, part.title))


def read_bare(part: Part) -> Reading:
    lines = (Text(escape_markdown(" ".join(text.split())), line=number) for number, text in texts_in(part.items))
    return Reading(merged([*lines, *blocks_of(item for item in part.items if isinstance(item, Picture))]))
