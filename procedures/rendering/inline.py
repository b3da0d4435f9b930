from django.template.loader import render_to_string
from django.utils.safestring import SafeString


def inline_html(piece: str, **context: str) -> SafeString:
    return SafeString(render_to_string(f"procedures/parts/inline.html#{piece}", context))
