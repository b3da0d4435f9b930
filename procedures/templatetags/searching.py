"""Search results as rows. They are drawn at every keystroke, and a template takes twenty times as long."""

from collections.abc import Iterable
from functools import lru_cache
from html import escape

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from procedures.rendering.units import with_conversions
from procedures.search.display import Result

register = template.Library()


@register.simple_tag(takes_context=True)
def result_rows(context: template.Context, results: Iterable[Result]) -> SafeString:
    """Each names its vehicles, unless the page is about one."""
    units, names_vehicles = context["user"].units, not context.get("vehicle")
    return SafeString("".join([_row(result, units, names_vehicles) for result in results]))


def _row(result: Result, units: str, names_vehicles: bool) -> str:
    kind, title, url, snippet, within, vehicles, passes, caveat = result
    title = with_conversions(title, units) if kind in ("capacity", "fluid") else escape(title)
    body = f"<span>{escape(snippet)}</span>" if snippet else _torque(passes, units) if passes else ""
    footnote = " · ".join(filter(None, [within, vehicles if names_vehicles else "", caveat]))
    return (
        f'<li><a href="{escape(url)}"><span><strong>{title}</strong> {body} <small>{escape(footnote)}</small></span> '
        f'<span class="tag">{escape(kind.capitalize())}</span></a></li>\n'
    )


@lru_cache(maxsize=2000)
def _torque(passes: tuple[str, ...], units: str) -> str:
    drawn = render_to_string("procedures/parts/passes.html", {"passes": passes, "user": {"units": units}})
    return f'<div class="torque">{drawn}</div>'
