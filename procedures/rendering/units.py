"""Figures in the reader's units, as HTML. What the manual printed always stays in view."""

import html
import re
from collections.abc import Sequence

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from procedures.core.measures.conversions import SPELLED_OUT, Shown, conversions_in, torque_in, torques_disagree
from procedures.core.measures.quantities import find_quantities, unclear_figures

_HAS_DIGIT = re.compile(r"\d")


def _unit(shown: Shown) -> SafeString:
    """The two pound units differ twelvefold and by two letters, so they are spelled out and look unlike."""
    if name := SPELLED_OUT.get(shown.unit.symbol):
        return format_html('<span class="{}">{}</span>', name, name)
    return escape(shown.unit.symbol)


def with_conversions(text: str, system: str) -> SafeString:
    """Plain text as HTML, with a conversion after each figure that needs one."""
    if not _HAS_DIGIT.search(text):
        return escape(text)
    additions = [
        (end, format_html(' <span class="converted">≈ {} {}</span>', shown.figure, _unit(shown)))
        for end, shown in conversions_in(text, system)
    ]
    return _marked_up(text, additions)


def _marked_up(text: str, conversions: Sequence[tuple[int, SafeString]] = ()) -> SafeString:
    additions = list(conversions)
    for quantity in find_quantities(text.replace("\n", " ")):
        if quantity.unit.symbol == "lb-in":
            additions += [
                (quantity.start, mark_safe('<span class="inch-pounds">')),
                (quantity.end, mark_safe("</span>")),
            ]
    pieces, done = [], 0
    for position, addition in sorted(additions, key=lambda pair: (pair[0], pair[1] != "</span>")):
        pieces += [escape(text[done:position]), addition]
        done = position
    return mark_safe("".join([*pieces, escape(text[done:])]))


def convert_html_text(escaped: str, system: str) -> SafeString:
    return with_conversions(html.unescape(escaped), system)


def torque_pass(printed: str, system: str) -> SafeString:
    shown = torque_in(printed, system)
    if shown is None:
        if unclear_figures(printed):
            return format_html('<strong>{}</strong> <span class="tag alert">This figure is unclear</span>', printed)
        doubt = mark_safe(' <span class="tag alert">These figures disagree</span>') if torques_disagree(printed) else ""
        return format_html("<strong>{}</strong>{}", with_conversions(printed, system), doubt)
    lead = format_html("<strong>{}{} {}</strong>", "≈ " if shown.is_converted else "", shown.figure, _unit(shown))
    if printed == f"{shown.figure} {shown.unit.symbol}" and shown.unit.symbol not in SPELLED_OUT:
        return lead
    return format_html('{} <small class="printed">printed: {}</small>', lead, _marked_up(printed))
