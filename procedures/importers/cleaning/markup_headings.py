"""Decide which of the headings that Markdown or HTML gives are chapters, articles and sections."""

from procedures.importers.pages import Heading, Item, Line
from procedures.importers.vocabulary import (
    ONLY_CODES,
    STEP_TITLE,
    is_code_title,
    is_section_name,
    is_tree_title,
    without_outline_number,
)


def rank_markup_headings(items: list[Item], *, one_article: bool) -> list[Item]:
    """With `one_article`, only another top heading or a trouble code's title starts a second."""
    ranked: list[Item] = []
    article_level, article_title, has_body = 0, "", False
    for index, item in enumerate(items):
        if not isinstance(item, Line) or not item.level or STEP_TITLE.match(item.text) or item.text.startswith("Q. "):
            has_body = has_body or not (ranked and isinstance(ranked[-1], Heading) and ranked[-1].rank == "section")
            ranked.append(item)
            continue
        title = without_outline_number(item.text)
        is_deeper = 0 < article_level < item.level
        holds_it = one_article or is_code_title(article_title) or (has_body and article_level > 1)
        is_new_tree = is_tree_title(title) and not ONLY_CODES.fullmatch(title) and not is_code_title(article_title)
        if is_deeper and (is_section_name(title) or (holds_it and not is_new_tree)):
            ranked.append(Heading(title, item.number, "section"))
            continue
        following = items[index + 1] if index + 1 < len(items) else None
        has_child = isinstance(following, Line) and following.level > item.level and not one_article
        is_chapter = has_child and isinstance(following, Line) and not is_section_name(following.text)
        ranked.append(Heading(title, item.number, "chapter" if is_chapter else "article"))
        article_level, article_title, has_body = item.level, title, False
    return ranked
