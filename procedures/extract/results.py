"""What reading a manual gives back, and how its caller takes part."""

from collections.abc import Callable
from dataclasses import dataclass, field

from procedures.core.format.document import Document
from procedures.core.format.findings import Finding


class UnreadableFile(Exception):
    """The message names the file and the cause, in words for the person who chose it."""


@dataclass(frozen=True, slots=True)
class SourceLine:
    """One line of the original. `page` counts from 1 in a PDF and is 0 elsewhere."""

    number: int
    text: str
    page: int = 0


@dataclass(frozen=True)
class ImportedProcedure:
    """`markdown` parses back to `document`. Each finding's line is the number of one of `source_lines`."""

    document: Document
    markdown: str
    findings: list[Finding]
    source_lines: list[SourceLine]
    # The page's path, when the file is a zip.
    source_path: str = ""
    # PDF pages that have no text, or only what OCR made of them, and so must be seen to be trusted.
    scanned_pages: tuple[int, ...] = ()
    # Each picture's path in the zip, or else its address or caption.
    figures: tuple[str, ...] = ()


@dataclass(frozen=True)
class LineCounts:
    """What became of the file's lines. Blank ones are not counted; a repeated page counts as boilerplate."""

    used: int = 0
    boilerplate: int = 0
    reported: int = 0


@dataclass(frozen=True)
class ImportedManual:
    """Titles are unique by slug. `vehicle` is set only when the file names one, as in "2008 Cadillac SRX"."""

    title: str
    procedures: list[ImportedProcedure]
    vehicle: str = ""
    # Messages about the file as a whole, such as a zip entry that could not be read.
    remarks: list[str] = field(default_factory=list)
    lines: LineCounts = LineCounts()


@dataclass(frozen=True)
class Hooks:
    """`progress(done, total)` may raise, which cancels the reading.

    `keep_picture(data, suffix)` stores a figure and returns the name to refer to it by. Without it, no picture
    is decoded.
    """

    progress: Callable[[int, int], None] = lambda done, total: None
    keep_picture: Callable[[bytes, str], str] | None = None
