"""Tags that save work, in every template. procedures/keeping.py has the rule for what may be kept."""

import html
import secrets
from itertools import takewhile

from django import template
from django.template import defaulttags
from django.template.base import FilterExpression, NodeList, Parser, Token, token_kwargs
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
    """{% kept a b but c=d %}...{% endkept %} is drawn once for each a and b: text, numbers or tuples of them.

    What it encloses must depend on nothing else, except for its holes, which are filled each time. Those are
    {% csrf_token %}, and the names after "but", which it may print but not test or filter.
    If a value is None, or its name is misspelt, nothing is kept.
    """
    enclosed = parser.parse(["endkept"])
    parser.delete_first_token()
    words = token.split_contents()[1:]
    values = list(takewhile(lambda word: word != "but", words))
    holes = token_kwargs(["csrf_token=csrf_token", *words[len(values) + 1 :]], parser)
    return _KeptNode(enclosed, list(map(parser.compile_filter, values)), holes)


class _KeptNode(template.Node):
    # It holds no {% block %}, so Django need not search it for one at every request.
    child_nodelists = ()

    def __init__(self, nodelist: NodeList, values: list[FilterExpression], holes: dict[str, FilterExpression]) -> None:
        self.nodelist, self.values = nodelist, values
        # Random, so that nobody's text can pass for a hole.
        self.marks = {name: secrets.token_hex(12) for name in holes}
        self.holes = {self.marks[name]: filling for name, filling in holes.items()}

    def render(self, context: template.Context) -> SafeString:
        key = (self, *[value.resolve(context, ignore_failures=True) for value in self.values])
        drawn = _fragments.get(key)
        if drawn is None:
            with context.push(self.marks):
                drawn = self.nodelist.render(context).encode()
            if None not in key:
                _fragments.put(key, drawn, len(drawn) + _KEY_CHARACTERS)
        text = drawn.decode()
        for mark, filling in self.holes.items():
            if mark in text:
                value = filling.resolve(context)
                text = text.replace(mark, value if isinstance(value, SafeString) else html.escape(str(value)))
        return SafeString(text)
