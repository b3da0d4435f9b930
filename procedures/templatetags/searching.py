"""Draw search results."""

from collections.abc import Iterable

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from procedures.keeping import Kept
from procedures.search.showing import Result

register = template.Library()

_KEY_CHARACTERS = 800
_rows: Kept[str] = Kept(most_characters=6_000_000)


@register.simple_tag(takes_context=True)
def result_rows(context: template.Context, results: Iterable[Result]) -> SafeString:
    """`{% kept %}` in a loop would do, at ten times the cost for each row."""
    user, vehicle = context["user"], context.get("vehicle")
    units, drawn = user.units, []
    for result in results:
        if (row := _rows.get(key := (result, units, not vehicle))) is None:
            row = render_to_string("parts/result.html", {"result": result, "user": user, "vehicle": vehicle})
            _rows.put(key, row, len(row) + _KEY_CHARACTERS)
        drawn.append(row)
    return SafeString("".join(drawn))
