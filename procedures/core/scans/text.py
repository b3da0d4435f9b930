"""A scan's text as lines, whatever it was copied through."""

import re

LONGEST_SCAN = 200_000

_COLOURS_AND_INVISIBLES = re.compile("\x1b\\[[0-9;]{0,20}m|[\x00\x1a\u00ad\u200b-\u200f\u2060\ufeff]")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN = _FULL_WIDTH | dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), 32) | {0x2010: 45, 0x2011: 45}


class BadScan(ValueError):
    """The message names the cause, for the technician."""


def lines_of(text: str) -> list[str]:
    if len(text) > LONGEST_SCAN:
        raise BadScan(f"A scan is at most {LONGEST_SCAN:,} characters. Paste only the part with the codes.")
    return _COLOURS_AND_INVISIBLES.sub("", text).translate(_PLAIN).splitlines()
