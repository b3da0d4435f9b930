import re

from django.template import Origin
from django.template.loaders import filesystem

_INDENT = re.compile(r"\n +")


class Loader(filesystem.Loader):
    """Drops the templates' own indentation, a tenth of most replies. What is put into them is not touched."""

    def get_contents(self, origin: Origin) -> str:
        return _INDENT.sub("\n", super().get_contents(origin))
