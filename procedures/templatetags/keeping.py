"""Tags that save work, in every template. procedures/keeping.py has the rule for what may be kept."""

import html

from django import template
from django.template import defaulttags
from django.template.base import FilterExpression, NodeList, Parser, Token
from django.utils.safestring import SafeString

from procedures.keeping import Kept, address

register = template.Library()

_KEY_CHARACTERS = 500
# As UTF-8: one character outside Latin-1 would double the size of a whole str.
_fragments: Kept[bytes] = Kept(most_characters=16_000_000)


@register.tag
def url(parser: Parser, token: Token) -> template.Node:
    """Django's tag, with its common form remembered."""
    node = defaulttags.url(parser, token)
    return node if node.kwargs or node.asvar else _AddressNode([node.view_name, *node.args])


class _AddressNode(template.Node):
    def __init__(self, values: list[FilterExpression]) -> None:
        self.values = values

    def render(self, context: template.Context) -> str:
        path = address(*[str(value.resolve(context)) for value in self.values])
        return html.escape(path) if context.autoescape else path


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
        drawn = _fragments.get((self, *values))
        if drawn is None:
            drawn = self.nodelist.render(context).encode()
            _fragments.put((self, *values), drawn, len(drawn) + _KEY_CHARACTERS)
        return SafeString(drawn.decode())
