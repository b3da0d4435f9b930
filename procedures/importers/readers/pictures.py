"""Hand a picture to the caller only if it really is one."""

import base64
import io
import re
from typing import TYPE_CHECKING

from procedures.importers.bounds import MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS
from procedures.importers.results import Hooks

if TYPE_CHECKING:
    from PIL.Image import Image

_SHOWN_AS_THEY_ARE = {"PNG": ".png", "JPEG": ".jpg", "GIF": ".gif", "WEBP": ".webp"}
_SVG = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<[?!][^<>]*>\s*)*<svg[\s>]")


def keep_picture(data: bytes, hooks: Hooks) -> str:
    """The stored name, or "" for bytes that are no picture, which then shows as missing."""
    if not hooks.keep_picture or len(data) > MAX_PICTURE_BYTES:
        return ""
    if _SVG.match(data[:2_000]):
        return hooks.keep_picture(data, ".svg")
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=[*_SHOWN_AS_THEY_ARE, "BMP", "TIFF"]) as image:
            if image.width * image.height > MAX_PICTURE_PIXELS:
                return ""
            suffix = _SHOWN_AS_THEY_ARE.get(image.format or "")
            if suffix:
                image.verify()
            else:
                data, suffix = encoded(image.convert("RGB"), "PNG"), ".png"
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return ""
    return hooks.keep_picture(data, suffix)


def keep_embedded(address: str, hooks: Hooks) -> str:
    """A data: address holds its picture. Any other names something outside the file, which is never fetched."""
    head, _, payload = address.partition(",")
    if not hooks.keep_picture or not re.fullmatch(r"data:image/[\w+.-]+;base64", head):
        return ""
    try:
        data = base64.b64decode(payload)
    except ValueError:
        return ""
    return keep_picture(data, hooks)


def encoded(image: "Image", kind: str) -> bytes:
    buffer = io.BytesIO()
    # Harder compression takes several times as long, for a manual with thousands of figures.
    image.save(buffer, kind, compress_level=1)
    return buffer.getvalue()
