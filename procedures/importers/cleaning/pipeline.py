"""The order in which cleaning is done, for each kind of source."""

from collections import Counter
from itertools import pairwise

from procedures.importers.cleaning.asides import gather_asides
from procedures.importers.cleaning.furniture import drop_furniture
from procedures.importers.cleaning.headings import find_headings, rank_markup_headings
from procedures.importers.cleaning.paragraphs import join_lines, unglue
from procedures.importers.pages import Item, Line


def clean_text(items: list[Item], dropped: set[int]) -> list[Item]:
    items = gather_asides(join_lines(unglue(drop_furniture(items, dropped)), wrapped=False, words=Counter()))
    if any(isinstance(item, Line) and item.level for item in items):
        return rank_markup_headings(items, one_article=False)
    return find_headings(items)
