"""Named places in a page that the apps above its own may fill. No template names a higher app's."""

from collections import defaultdict

from django import template
from django.template import Engine
from django.utils.safestring import SafeString

register = template.Library()

_TEMPLATES: dict[str, list[str]] = defaultdict(list)


def register_panel(place: str, template_name: str) -> None:
    """Call it from the app's `ready`. The template is drawn with the context of the page that it stands in."""
    _TEMPLATES[place].append(template_name)


@register.simple_tag(takes_context=True)
def panels(context: template.Context, place: str) -> SafeString:
    engine = Engine.get_default()
    return SafeString("".join(engine.get_template(name).render(context) for name in _TEMPLATES[place]))
