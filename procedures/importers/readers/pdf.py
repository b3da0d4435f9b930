"""PDF files: their text, their figures, and scans."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from procedures.importers.bounds import MAX_PDF_PAGE_MEMORY, MAX_PDF_PAGE_SECONDS, MAX_PDF_PAGES, size_text
from procedures.importers.cleaning.characters import tidy_lines
from procedures.importers.cleaning.pipeline import clean_pdf
from procedures.importers.cleaning.print_headings import BANNER
from procedures.importers.pages import Item, Line, Picture, Refusal, Source
from procedures.importers.readers import ocr
from procedures.importers.readers.pdf_text import page_lines
from procedures.importers.readers.pictures import encoded
from procedures.importers.readers.rehearsal import PAGES_AN_OPENING, first_pdf_page_past
from procedures.importers.results import Hooks, SourceLine, UnreadableFile

# PDFium must never be entered by two threads at once, even for different files.
_PDFIUM = threading.RLock()
_VIEW_PIXELS = 1_800
_OCR_PIXELS = 3_300
# Fewer pages than this share without text are drawings in a typeset manual, not scanned text.
_SCANNED_SHARE = 0.1
_DAMAGED = "is a damaged or incomplete PDF. Download or copy it again."


@contextmanager
def _opened(path: Path) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with _PDFIUM:
            document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise Refusal("is encrypted. Save a copy without the password and import that.") from None
        raise Refusal(_DAMAGED) from None
    try:
        yield document
    finally:
        with _PDFIUM:
            document.close()


def render_page(path: Path, page: int) -> bytes:
    """One page, counted from 1, as a JPEG."""
    try:
        with _opened(path) as document, _PDFIUM:
            return _rendered(document[page - 1 if page > 0 else len(document)], _VIEW_PIXELS, "JPEG")
    except (Refusal, pypdfium2.PdfiumError):
        raise UnreadableFile(f"Page {page} of this file cannot be shown.") from None


def _rendered(page: pypdfium2.PdfPage, pixels: int, kind: str) -> bytes:
    bitmap = page.render(scale=pixels / max(*page.get_size(), 1), grayscale=kind == "PPM")
    with closing(bitmap):
        return encoded(bitmap.to_pil(), kind)


def read_pdf(path: Path, title: str, hooks: Hooks) -> Source:
    with _opened(path) as document, _PDFIUM:
        count = len(document)
    _refuse_truncated(path)
    if count > MAX_PDF_PAGES:
        raise Refusal(f"has {count:,} pages, and the limit is {MAX_PDF_PAGES:,}. Split it.")
    _refuse_nested_drawings(path)
    source = Source(title, [])
    texts: dict[int, list[tuple[str, float]]] = {}
    pictures: dict[int, list[Picture]] = {}
    textless: list[int] = []
    for number, page in _pages(path, list(range(1, count + 1)), source):
        with _PDFIUM:
            texts[number] = page_lines(page)
            if not any(text.strip() for text, _ in texts[number]):
                textless += [number] if pdfium.FPDFPage_CountObjects(page.raw) else []
            elif hooks.keep_picture:
                # Imported here so that reading only the text does not wait for the picture library.
                from procedures.importers.readers.pdf_figures import page_figures

                pictures[number] = list(page_figures(page, number, hooks))
        hooks.progress(number - len(textless), count)
    reads_scans = ocr.is_installed() and len(textless) >= _SCANNED_SHARE * count
    for done, (number, page) in enumerate(_pages(path, textless, source), 1):
        texts[number], pictures[number] = _scan(page, number, hooks, reads_scans)
        hooks.progress(count - len(textless) + done, count)
    source.scanned_pages = set(textless)
    source.remarks += [_scan_remark(len(textless), count, reads_scans)] if textless else []
    source.items = clean_pdf(_items(texts, pictures, source), source.furniture)
    return source


def _refuse_truncated(path: Path) -> None:
    """PDFium opens some files whose end is missing, and would give only their first pages."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 65_536, 0))
        if b"%%EOF" not in file.read():
            raise Refusal(_DAMAGED)


def _refuse_nested_drawings(path: Path) -> None:
    # A drawing that can be placed within another is a "form". Only a file that has several is worth trying first.
    with path.open("rb") as file:
        forms = sum(len(re.findall(rb"/Form\b", chunk)) for chunk in iter(lambda: file.read(2**22), b""))
    if forms > 1 and (page := first_pdf_page_past(path, MAX_PDF_PAGE_SECONDS, MAX_PDF_PAGE_MEMORY)) is not None:
        limit = f"{MAX_PDF_PAGE_SECONDS} s or {size_text(MAX_PDF_PAGE_MEMORY)}"
        raise Refusal(f"has drawings on page {page} that take more than {limit} to open. Save it without that page.")


def _pages(path: Path, numbers: list[int], source: Source) -> Iterator[tuple[int, pypdfium2.PdfPage]]:
    for start in range(0, len(numbers), PAGES_AN_OPENING):
        with _opened(path) as document:
            for number in numbers[start : start + PAGES_AN_OPENING]:
                try:
                    with _PDFIUM:
                        page = document[number - 1]
                except pypdfium2.PdfiumError:
                    source.remarks.append(f"Page {number} is damaged and was left out.")
                    continue
                yield number, page
                with _PDFIUM:
                    page.close()


def _scan(
    page: pypdfium2.PdfPage, number: int, hooks: Hooks, reads_scans: bool
) -> tuple[list[tuple[str, float]], list[Picture]]:
    with _PDFIUM:
        view = _rendered(page, _VIEW_PIXELS, "JPEG") if hooks.keep_picture else b""
        scan = _rendered(page, _OCR_PIXELS, "PPM") if reads_scans else b""
    lines = ocr.read_scan(scan, number).splitlines() if reads_scans else []
    name = hooks.keep_picture(view, ".jpg") if hooks.keep_picture else ""
    picture = Picture(f"Page {number}, as scanned", 0, name, number, top=100 * len(lines))
    return [(text, 10 * row) for row, text in enumerate(lines)], [picture]


def _scan_remark(textless: int, count: int, was_read: bool) -> str:
    pages = f"{textless:,} of {count:,} pages are pictures with no text"
    if was_read:
        return f"{pages}. Tesseract read them, and can misread a figure."
    advice = "" if ocr.is_installed() else " To read their text, install Tesseract and import the file again."
    return f"{pages}, and are kept for viewing.{advice}"


def _items(texts: dict[int, list[tuple[str, float]]], pictures: dict[int, list[Picture]], source: Source) -> list[Item]:
    items: list[Item] = []
    for page in list(texts):
        for text, top in texts.pop(page):
            pieces = tidy_lines(text)
            if pieces:
                source.lines.append(SourceLine(len(source.lines) + 1, text.strip(), page))
                items += [Line(piece, len(source.lines), page, top=top) for piece in pieces]
            if pieces and (banner := BANNER.fullmatch(pieces[0])):
                source.vehicle = f"{banner['year'].replace(' ', '')} {banner['model']}"
        for picture in pictures.get(page, ()):
            if not source.lines or source.lines[-1].page != page:
                source.lines.append(SourceLine(len(source.lines) + 1, f"[{picture.caption}]", page))
            picture.number = len(source.lines)
            items.append(picture)
    return items
