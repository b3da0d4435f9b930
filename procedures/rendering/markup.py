"""Markdown to safe HTML. Raw HTML stays text, and nothing loads from elsewhere."""

import re
import threading

import markdown
import nh3

from procedures.rendering.inline import inline_html

_TAGS = {"a", "blockquote", "br", "code", "em", "h3", "h4", "h5", "h6", "hr", "li", "ol", "p", "pre", "strong", "ul"}
_TAGS |= {"table", "tbody", "td", "th", "thead", "tr"}
_LIST_OR_TABLE = re.compile(r"\s*(?:(?P<list>[-*+] |\d{1,3}\. )|(?P<table>\|))")
_DEEP_NESTING = re.compile(r"^(?:[ \t]*(?:[-*+]\s|\d+\.\s|>)){12}|^\s{49}", re.M)
_MARKUP_CHARACTERS = re.compile(r"(?<!\\)[\[*_`]")
MOST_MARKUP_A_PARAGRAPH = 1_000

_converters = threading.local()


def to_html(source: str) -> str:
    # The converter recurses on nesting and rescans on markup, so text past these limits is shown as it stands.
    if _DEEP_NESTING.search(source) or any(_is_too_dense(paragraph) for paragraph in source.split("\n\n")):
        return inline_html("verbatim-text", text=source)
    html = _converter().reset().convert(_with_blank_lines(source))
    attributes = {"a": {"href"}, "ol": {"start"}}
    return nh3.clean(html, tags=_TAGS, attributes=attributes, url_schemes={"http", "https"})


def _is_too_dense(paragraph: str) -> bool:
    return len(_MARKUP_CHARACTERS.findall(paragraph)) > MOST_MARKUP_A_PARAGRAPH


def _converter() -> markdown.Markdown:
    if not hasattr(_converters, "converter"):
        converter = markdown.Markdown(extensions=["tables", "sane_lists"])
        # Manuals write <Vehicles without KOS> and mean it as words.
        converter.preprocessors.deregister("html_block")
        for pattern in ("html", "image_link", "image_reference", "short_image_ref", "automail"):
            converter.inlinePatterns.deregister(pattern)
        # "[1]: see below" is a footnote in a manual, and would vanish as a link definition.
        converter.parser.blockprocessors.deregister("reference")
        converter.parser.blockprocessors.deregister("setextheader")
        _converters.converter = converter
    kept: markdown.Markdown = _converters.converter
    return kept


def _with_blank_lines(source: str) -> str:
    """People start a list or table straight under its lead-in, where Markdown wants a blank line."""
    lines: list[str] = []
    inside = None
    for line in source.split("\n"):
        opening = _LIST_OR_TABLE.match(line)
        if opening and opening.lastgroup != inside and lines and lines[-1]:
            lines.append("")
        inside = opening.lastgroup if opening else inside if line else None
        lines.append(line)
    return "\n".join(lines)
