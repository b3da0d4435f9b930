"""Tell what kind of file some bytes are, and read the kinds that are text."""

import re
from pathlib import PurePosixPath

from procedures.extract.limits import MAX_TEXT_BYTES, MAX_TEXT_PIECES, size_text
from procedures.extract.pages import Source, UnreadableSource
from procedures.extract.readers.markdown import FindPicture
from procedures.extract.readers.text import read_text

WHAT_IS_READ = "Baybook reads text, Markdown, saved HTML, PDF, and zips of those."

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_OTHER_KINDS = {
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0", b"MM\0*", b"RIFF"): "a picture or a recording",
    (b"\xd0\xcf\x11\xe0", b"{\\rtf"): "an office document; save it as PDF or HTML first",
    (b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b"): "an archive, but not a zip",
    (b"\x7fELF", b"MZ\x90"): "a program",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_HTML = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.{0,2000}?-->\s*)?<(?:!doctype html|html|head|body|meta)\b", re.I | re.S
)


def title_from_name(name: str) -> str:
    stem = " ".join(re.sub(r"[_-]+", " ", PurePosixPath(name.replace("\\", "/")).stem).split())
    return stem[:1].upper() + stem[1:]


def is_pdf(start: bytes) -> bool:
    return start.lstrip().startswith(b"%PDF-")


def refuse_other_kinds(start: bytes) -> None:
    for signatures, kind in _OTHER_KINDS.items():
        if start.startswith(signatures):
            raise UnreadableSource(f"is {kind}. {WHAT_IS_READ}")


def refuse_long_text(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise UnreadableSource(
            f"is {size_text(size)}, and text or HTML may be {size_text(MAX_TEXT_BYTES)} a file. Split it."
        )


def _refuse_many_pieces(text: str) -> None:
    if len(text) > MAX_TEXT_PIECES and sum(map(text.count, "\n\r|<")) - text.count("\r\n") > MAX_TEXT_PIECES:
        raise UnreadableSource(f"holds more than {MAX_TEXT_PIECES:,} lines, cells and tags. Split it.")


def as_text(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # Its own best, for a few lines of values with a − or a €, may be UTF-8 misread as Windows text.
    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    decoded = min(fitting, key=lambda one: one.encoding != "utf_8" or b"\0" in data, default=None)
    return None if decoded is None else str(decoded).removeprefix("\ufeff")


def read_page(data: bytes, name: str, find_picture: FindPicture) -> Source:
    text = as_text(data)
    if text is None or len(_CONTROL.findall(text[:10_000])) * 50 > len(text[:10_000]):
        raise UnreadableSource(f"is not text. {WHAT_IS_READ}")
    if not text.strip():
        raise UnreadableSource("is empty.")
    _refuse_many_pieces(text)
    if _HTML.match(text) or (name.lower().endswith((".html", ".htm", ".xhtml")) and "<" in text):
        from procedures.extract.readers.html import read_html

        return read_html(text, title_from_name(name), find_picture)
    return read_text(text, title_from_name(name), find_picture)
