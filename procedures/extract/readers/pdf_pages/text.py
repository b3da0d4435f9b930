"""The lines of one PDF page, each with its height on the page."""

import ctypes
import re

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

_LINE = re.compile(r"[^\r\n]+")
# PDFium writes this where it has joined a word that was hyphenated at the margin.
_JOINED_HYPHEN = re.compile("[\ufffe\x02]")
# With a substituted font, PDFium adds spaces inside words and numbers: "VERI FY", "0 .2 V".
_FALSE_SPACES = re.compile(r" (?:(?<=\d )\.\d|(?<=[A-Z]I )[A-Z]{1,2} |(?<=\[ )[A-Z]|(?<=P0 )\d \d|(?<=\bI )N[A-Z]{3})")
_NEW_WORD = re.compile(r"[a-z] [A-Z\d]|\d [A-Za-z]{2}")
# As a share of the font's size. Letters of one word, however badly spaced, stand closer than this.
_WORD_GAP = 0.42


def page_lines(page: pypdfium2.PdfPage) -> list[tuple[str, float]]:
    text_page = page.get_textpage()
    text = text_page.get_text_range(errors="replace")
    height = page.get_height()
    # Indexes into the text are PDFium's own only while it holds no character outside the basic plane.
    is_aligned = len(text) == text_page.count_chars()
    has_false_spaces = is_aligned and bool(_FALSE_SPACES.search(text))
    x, y = ctypes.c_double(), ctypes.c_double()
    lines = []
    for line in _LINE.finditer(text):
        start = line.end() - len(line[0].lstrip())
        index = start if is_aligned else pdfium.FPDFText_GetCharIndexFromTextIndex(text_page.raw, start)
        pdfium.FPDFText_GetCharOrigin(text_page.raw, index, x, y)
        words = _without_false_spaces(text_page, line) if has_false_spaces else line[0]
        lines.append((_JOINED_HYPHEN.sub(_hyphen, words), height - y.value))
    text_page.close()
    return lines


def _hyphen(mark: re.Match[str]) -> str:
    """A hyphen before a digit or a change of case was part of the word, as in a page number."""
    before, after = mark.string[mark.start() - 1 : mark.start()], mark.string[mark.end() : mark.end() + 1]
    return "" if before.isalpha() and after.isalpha() and before.isupper() == after.isupper() else "-"


def _without_false_spaces(text_page: pypdfium2.PdfTextPage, line: re.Match[str]) -> str:
    kept = []
    for index, character in enumerate(line[0], line.start()):
        is_added = character == " " and pdfium.FPDFText_IsGenerated(text_page.raw, index) == 1
        if is_added and line.start() < index < line.end() - 1 and not _NEW_WORD.match(line.string, index - 1):
            _, bottom, right, top = text_page.get_charbox(index - 1, loose=True)
            if text_page.get_charbox(index + 1, loose=True)[0] - right < _WORD_GAP * (top - bottom):
                continue
        kept.append(character)
    return "".join(kept)
