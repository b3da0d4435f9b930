"""What PDFium's process sends back."""

from typing import NamedTuple

# Each line's text, and its distance from the top of the page in points.
Lines = list[tuple[str, float]]


class Damaged(Exception):
    pass


class Encrypted(Damaged):
    pass


class TooCostly(Exception):
    """The process passed its limit on time or memory."""


class PlacedFigure(NamedTuple):
    top: float
    suffix: str
    # Tells one picture from another without decoding either.
    digest: str


class Survey(NamedTuple):
    lines: Lines
    figures: list[PlacedFigure]
    height: float
    is_blank: bool
    # The share of the page that pictures cover.
    pictured: float
    # A scan that was made searchable has its words in a layer that is not drawn.
    has_hidden_text: bool


class Look(NamedTuple):
    """What a page looks like from arm's length."""

    has_ink: bool
    has_lines_of_text: bool
    is_sideways: bool
