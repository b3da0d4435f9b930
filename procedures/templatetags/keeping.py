"""Tags that save work, in every template. procedures/keeping.py has the rule for what may be kept."""

from django import template
from django.template.base import FilterExpression, NodeList, Parser, Token
from django.utils.safestring import SafeString

from procedures.keeping import Kept, address

register = template.Library()

_KEY_CHARACTERS = 500
# As UTF-8: one character outside Latin-1 would double the size of a whole str.
_fragments: Kept[bytes] = Kept(most_characters=16_000_000)


@register.simple_tag
def url(route: str, *arguments: object) -> str:
    """Takes the place of Django's tag. Arguments go by position."""
    return address(route, *map(str, arguments))


@register.tag
def kept(parser: Parser, token: Token) -> template.Node:
    """{% kept a b %}...{% endkept %} is drawn once for each set of values, which are text, numbers or tuples of them.

    What it encloses must depend on nothing else: no form's token, and nothing from the database that is not named.
    If a value is None, or its name is misspelt, nothing is kept.
    """
    enclosed = parser.parse(["endkept"])
    parser.delete_first_token()
    return _KeptNode(enclosed, [parser.compile_filter(value) for value in token.split_contents()[1:]])


class _KeptNode(template.Node):
    def __init__(self, nodelist: NodeList, values: list[FilterExpression]) -> None:
        self.nodelist, self.values = nodelist, values

    def render(self, context: template.Context) -> SafeString:
        values = [value.resolve(context, ignore_failures=True) for value in self.values]
        if None in values:
            return self.nodelist.render(context)
        html = _fragments.get((self, *values))
        if html is None:
            html = self.nodelist.render(context).encode()
            _fragments.put((self, *values), html, len(html) + _KEY_CHARACTERS)
        return SafeString(html.decode())
