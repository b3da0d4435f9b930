"""Tags for search results."""

from django import template

register = template.Library()


@register.simple_tag(takes_context=True)
def footnote(context: template.Context, within: str, vehicles: str, caveat: str) -> str:
    """A result names its vehicles, unless the page is about one."""
    return " · ".join(filter(None, [within, "" if context.get("vehicle") else vehicles, caveat]))
