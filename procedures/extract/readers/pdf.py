"""PDF files: their text, their figures, and scans."""

import threading
import time
from contextlib import closing, suppress
from pathlib import Path

from procedures.extract import limits
from procedures.extract.cleaning.characters import tidy_lines
from procedures.extract.cleaning.pipeline import clean_pdf
from procedures.extract.cleaning.print_headings import BANNER
from procedures.extract.limits import size_text
from procedures.extract.pages import Item, Line, Picture, Source, UnreadableSource
from procedures.extract.readers.pdf_pages.process import PdfProcess
from procedures.extract.readers.pdf_pages.results import Damaged, Encrypted, Lines, Survey, TooCostly
from procedures.extract.readers.pdf_scans import Fate, Scan, Scanner, has_no_words
from procedures.extract.results import Hooks, SourceLine, UnreadableFile

_VIEW_PIXELS = 1_800
# However many people look at source pages, they take the memory of two.
_VIEWERS = threading.BoundedSemaphore(2)
_DAMAGED = "is a damaged or incomplete PDF. Download or copy it again."
_REMARKS: dict[Fate, str] = {
    "damaged": "Damaged, and not read: {}.",
    "no-tesseract": "Scanned, and not read: {}. To read scans, install Tesseract and read the file again.",
    "timed-out": "Scanned, and not read because Tesseract took too long: {}.",
    "illegible": "Scanned, and not read because Tesseract could not make out the words: {}.",
    "garbled": "Not read, because the font does not say which letters it draws: {}.",
    "read": "Scanned, and read by Tesseract, which can misread a number: {}.",
    "drawing": "Kept for viewing, as pictures with no text: {}.",
}


def _new_process() -> PdfProcess:
    return PdfProcess(limits.MAX_PDF_PAGE_SECONDS, limits.MAX_PDF_PAGE_MEMORY)


def render_page(path: Path, page: int) -> bytes:
    """One page, counted from 1, as a JPEG."""
    if _VIEWERS.acquire(timeout=limits.MAX_PDF_PAGE_SECONDS):
        try:
            with closing(_new_process()) as process, suppress(Damaged, TooCostly):
                return process.render(path, page, _VIEW_PIXELS, "JPEG")
        finally:
            _VIEWERS.release()
    raise UnreadableFile(f"Page {page} of this file cannot be shown.")


class PdfReader:
    """The PDFs of one upload share a process, and what the upload may cost. Close it afterwards."""

    def __init__(self) -> None:
        self._process = _new_process()
        self._seconds, self._scan_seconds_left = float(limits.PDF_SECONDS), float(limits.OCR_SECONDS)
        self._picture_bytes = 0

    def close(self) -> None:
        self._process.close()

    def read(self, path: Path, title: str, hooks: Hooks) -> Source:
        megabytes = path.stat().st_size / 1e6
        self._seconds += megabytes * limits.PDF_SECONDS_A_MEGABYTE
        self._scan_seconds_left += megabytes * limits.OCR_SECONDS_A_MEGABYTE
        self._refuse_slow_file()
        count = self._count_pages(path)
        self._seconds += count * limits.PDF_SECONDS_A_PAGE
        surveys = self._survey(path, count, hooks)
        source = Source(title, [])
        scanner = Scanner(self._process, path, surveys)
        maybe_scans = set(scanner.pages)
        pages: dict[int, tuple[Lines, list[Picture]]] = {}
        fates: dict[int, Fate] = {}
        for number in range(1, count + 1):
            hooks.progress(count + 3 * number, 4 * count)
            if number not in surveys:
                fates[number], pages[number] = "damaged", ([], [Picture(f"Page {number}, damaged", 0, page=number)])
            elif number in maybe_scans and (scan := self._scan(scanner, path, number, surveys[number], hooks)):
                fates[number], pages[number] = scan
            else:
                pages[number] = surveys[number].lines, self._figures(path, number, surveys[number], hooks, source)
            surveys.pop(number, None)
        source.scanned_pages = {number for number, fate in fates.items() if fate != "damaged"}
        source.unread_pages = {number for number, fate in fates.items() if fate not in ("read", "drawing")}
        source.remarks[:0] = _remarks(fates)
        source.items = clean_pdf(_items(pages, source), source.boilerplate)
        return source

    def _count_pages(self, path: Path) -> int:
        try:
            count = self._process.count_pages(path)
        except Encrypted:
            raise UnreadableSource("is encrypted. Save a copy without the password and import that.") from None
        except Damaged:
            raise UnreadableSource(_DAMAGED) from None
        except TooCostly:
            raise UnreadableSource(
                f"takes more than {_page_limit()} to open. Print it to a new PDF and import that."
            ) from None
        _refuse_truncated(path)
        if count > limits.MAX_PDF_PAGES:
            raise UnreadableSource(f"has {count:,} pages, and the limit is {limits.MAX_PDF_PAGES:,}. Split it.")
        return count

    def _survey(self, path: Path, count: int, hooks: Hooks) -> dict[int, Survey]:
        """A damaged page is left out."""
        surveys = {}
        pieces = characters = 0
        for number in range(1, count + 1):
            hooks.progress(number, 4 * count)
            self._refuse_slow_file()
            try:
                surveys[number] = survey = self._process.survey(path, number)
            except Damaged:
                continue
            except TooCostly:
                raise _costly_page(number) from None
            pieces += len(survey.lines) + len(survey.figures)
            characters += sum(len(text) for text, _ in survey.lines)
            if pieces > limits.MAX_TEXT_PIECES or characters > limits.MAX_PDF_CHARACTERS:
                most = f"{limits.MAX_TEXT_PIECES:,} lines and pictures, or {limits.MAX_PDF_CHARACTERS:,} characters"
                raise UnreadableSource(f"holds more than {most}. Split it.")
        return surveys

    def _figures(self, path: Path, number: int, survey: Survey, hooks: Hooks, source: Source) -> list[Picture]:
        """Where pictures are not stored, none is decoded, and each is named by its bytes in the file."""
        names = [figure.digest + figure.suffix for figure in survey.figures]
        if names and hooks.keep_picture:
            try:
                decoded = self._process.figures(path, number)
            except (Damaged, TooCostly):
                decoded = [b""] * len(names)
            self._refuse_slow_file()
            names = [self._keep(data, one.suffix, hooks) for data, one in zip(decoded, survey.figures, strict=True)]
            if not all(names):
                source.remarks.append(f"A picture on page {number} is damaged or too large, and shows as missing.")
        return [
            Picture(f"Figure on page {number}", 0, name, number, figure.top, address=_place(index, number))
            for index, (name, figure) in enumerate(zip(names, survey.figures, strict=True))
        ]

    def _scan(
        self, scanner: Scanner, path: Path, number: int, survey: Survey, hooks: Hooks
    ) -> tuple[Fate, tuple[Lines, list[Picture]]] | None:
        """None for a typeset page with a large drawing."""
        if self._scan_seconds_left < 0:
            limit = f"{limits.OCR_SECONDS} s and {limits.OCR_SECONDS_A_MEGABYTE:,} s a megabyte"
            raise UnreadableSource(f"has scans that take more than {limit} to read. Split it before page {number}.")
        start, spent, name = time.monotonic(), self._process.seconds_spent, ""
        try:
            scan = scanner.read(number)
            if scan.fate == "drawing" and not has_no_words(survey):
                return None
            if hooks.keep_picture:
                name = self._keep(
                    self._process.render(path, number, _VIEW_PIXELS, "JPEG", turn=scan.turn), ".jpg", hooks
                )
        except Damaged:
            scan = Scan("damaged", [])
        except TooCostly:
            raise _costly_page(number) from None
        finally:
            # Drawing a scan counts with reading it, and not twice.
            self._scan_seconds_left -= time.monotonic() - start
            self._seconds += self._process.seconds_spent - spent
        picture = Picture(f"Page {number}, as scanned", 0, name, number, top=survey.height + 10 * len(scan.lines))
        return scan.fate, (scan.lines, [picture])

    def _keep(self, data: bytes, suffix: str, hooks: Hooks) -> str:
        self._picture_bytes += len(data)
        if self._picture_bytes > limits.MAX_UNPACKED_BYTES:
            raise UnreadableSource(
                f"has pictures that unpack to more than {size_text(limits.MAX_UNPACKED_BYTES)}. Split it."
            )
        return hooks.keep_picture(data, suffix) if data and hooks.keep_picture else ""

    def _refuse_slow_file(self) -> None:
        if self._process.seconds_spent > self._seconds:
            rates = f"{limits.PDF_SECONDS_A_PAGE} s a page and {limits.PDF_SECONDS_A_MEGABYTE} s a megabyte"
            raise UnreadableSource(
                f"takes longer to read than the limit of {limits.PDF_SECONDS} s, plus {rates}. Split it."
            )


def _place(index: int, page: int) -> str:
    """Tells a page's later figures from its first, whose caption they share."""
    return f"Figure {index + 1} on page {page}" if index else ""


def _page_limit() -> str:
    return f"{limits.MAX_PDF_PAGE_SECONDS} s or {size_text(limits.MAX_PDF_PAGE_MEMORY)}"


def _costly_page(number: int) -> UnreadableSource:
    return UnreadableSource(f"takes more than {_page_limit()} to open at page {number}. Save it without that page.")


def _refuse_truncated(path: Path) -> None:
    """PDFium opens some files whose end is missing, and would give only their first pages."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 65_536, 0))
        if b"%%EOF" not in file.read():
            raise UnreadableSource(_DAMAGED)


def _remarks(fates: dict[int, Fate]) -> list[str]:
    remarks = []
    for fate, remark in _REMARKS.items():
        if pages := [str(number) for number in fates if fates[number] == fate]:
            more = f" and {len(pages) - 10:,} more" if pages[10:] else ""
            remarks.append(remark.format(f"page{'s' if pages[1:] else ''} {', '.join(pages[:10])}{more}"))
    return remarks


def _items(pages: dict[int, tuple[Lines, list[Picture]]], source: Source) -> list[Item]:
    items: list[Item] = []
    for page in list(pages):
        lines, pictures = pages.pop(page)
        for text, top in lines:
            pieces = tidy_lines(text)
            if pieces:
                source.lines.append(SourceLine(len(source.lines) + 1, text.strip(), page))
                items += [Line(piece, len(source.lines), page, top=top) for piece in pieces]
            if pieces and (banner := BANNER.fullmatch(pieces[0])):
                source.vehicle = f"{banner['year'].replace(' ', '')} {banner['model']}"
        for picture in pictures:
            if not source.lines or source.lines[-1].page != page:
                source.lines.append(SourceLine(len(source.lines) + 1, f"[{picture.caption}]", page))
            picture.number = len(source.lines)
            items.append(picture)
    return items
