"""Values in the reader's units, as HTML. What the manual printed always stays in view."""

import html
import re
from collections.abc import Sequence

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from procedures.core.measures.conversions import SPELLED_OUT, Shown, conversions_in, torque_in, torques_disagree
from procedures.core.measures.quantities import find_quantities, unclear_figures
from procedures.rendering.inline import inline_html

_HAS_DIGIT = re.compile(r"\d")


def _unit(shown: Shown) -> SafeString:
    """The two pound units differ twelvefold and by two letters, so they are spelled out and look unlike."""
    if name := SPELLED_OUT.get(shown.unit.symbol):
        return inline_html("unit", name=name)
    return escape(shown.unit.symbol)


def with_conversions(text: str, system: str) -> SafeString:
    """Plain text as HTML, with a conversion after each value that needs one."""
    if not _HAS_DIGIT.search(text):
        return escape(text)
    additions = [
        (end, inline_html("conversion", figure=shown.figure, unit=_unit(shown)))
        for end, shown in conversions_in(text, system)
    ]
    return _marked_up(text, additions)


def _marked_up(text: str, conversions: Sequence[tuple[int, SafeString]] = ()) -> SafeString:
    replacements = [(end, end, conversion) for end, conversion in conversions]
    replacements += [
        (quantity.start, quantity.end, inline_html("inch-pounds", printed=text[quantity.start : quantity.end]))
        for quantity in find_quantities(text.replace("\n", " "))
        if quantity.unit.symbol == "lb-in"
    ]
    pieces, done = [], 0
    for start, end, replacement in sorted(replacements):
        pieces += [escape(text[done:start]), replacement]
        done = max(done, end)
    return mark_safe("".join([*pieces, escape(text[done:])]))


def convert_html_text(escaped: str, system: str) -> SafeString:
    return with_conversions(html.unescape(escaped), system)


def torque_pass(printed: str, system: str) -> SafeString:
    shown = torque_in(printed, system)
    if shown is None:
        if unclear_figures(printed):
            return inline_html("torque", value=printed) + inline_html("alert", alert="This value is unclear")
        lead = inline_html("torque", value=with_conversions(printed, system))
        return lead + inline_html("alert", alert="These values disagree") if torques_disagree(printed) else lead
    lead = inline_html("torque", value=format_html("{}{} {}", "≈ " * shown.is_converted, shown.figure, _unit(shown)))
    if printed == f"{shown.figure} {shown.unit.symbol}" and shown.unit.symbol not in SPELLED_OUT:
        return lead
    return lead + inline_html("printed", printed=_marked_up(printed))
