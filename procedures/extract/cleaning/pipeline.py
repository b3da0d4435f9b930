"""The order in which cleaning is done, for each kind of source."""

import re
from collections import Counter
from itertools import pairwise

from procedures.extract.cleaning.asides import gather_asides
from procedures.extract.cleaning.boilerplate import drop_boilerplate, drop_page_edges
from procedures.extract.cleaning.headings import find_headings
from procedures.extract.cleaning.markup_headings import rank_markup_headings
from procedures.extract.cleaning.paragraphs import join_lines, unglue
from procedures.extract.cleaning.placement import mark_strays, place_by_height
from procedures.extract.cleaning.print_headings import find_print_headings, mark_print_structure
from procedures.extract.cleaning.running_heads import has_running_heads, read_running_heads
from procedures.extract.cleaning.words import count_words, mend_words
from procedures.extract.pages import Heading, Item, Line, Table

_FLOWING = re.compile(r"Circuit/System |(?:Removal|Installation) Procedure$|Q\. ")
_PRINTED_TREE = re.compile(r"(?:YES|NO|OK|NG) ?>>|STEP INSPECTION|.*INFOID:\d")


def clean_text(items: list[Item], dropped: set[int]) -> list[Item]:
    items = drop_boilerplate(items, dropped)
    lines = [item for item in items if isinstance(item, Line)]
    has_markup = any(line.level for line in lines)
    if not has_markup and _was_printed(lines):
        return _clean_print(read_running_heads(items, dropped), dropped, has_positions=False)
    items = gather_asides(join_lines(unglue(items), wrapped=False, words=Counter()))
    return rank_markup_headings(items, one_article=False) if has_markup else find_headings(items)


def clean_pdf(items: list[Item], dropped: set[int]) -> list[Item]:
    items = drop_page_edges(read_running_heads(drop_boilerplate(items, dropped), dropped), dropped)
    return _clean_print(place_by_height(items), dropped, has_positions=True)


def _was_printed(lines: list[Line]) -> bool:
    """Whether the text was copied from pages, and so is broken at their margins."""
    if has_running_heads(lines) or any(_PRINTED_TREE.match(line.text) for line in lines):
        return True
    broken = sum(len(one.text) > 40 and other.text[0].islower() for one, other in pairwise(lines))
    return broken * 10 > len(lines) > 20 and sum(len(line.text) > 140 for line in lines) * 20 < len(lines)


def _clean_print(items: list[Item], dropped: set[int], *, has_positions: bool) -> list[Item]:
    words = count_words(items)
    mend_words(items, words)
    items = join_lines(unglue(mark_print_structure(items, dropped)), wrapped=True, words=words)
    if not has_positions:
        mark_strays(items)
    items = gather_asides(items)
    return find_headings(items) if _is_headed_like_text(items) else find_print_headings(items)


def _is_headed_like_text(items: list[Item]) -> bool:
    """Whether this is a layout whose headings are plain lines, which was only wrapped when it was printed."""
    if any(isinstance(item, Heading) or (isinstance(item, Line) and item.level) for item in items):
        return False
    return any(isinstance(item, Table) or (isinstance(item, Line) and _FLOWING.match(item.text)) for item in items)
