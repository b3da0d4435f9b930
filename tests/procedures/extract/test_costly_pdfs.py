"""However a PDF is costly, it is refused with the limit that it passed."""

import pytest

from procedures.extract import limits
from procedures.extract.readers.pdf import render_page
from procedures.extract.results import UnreadableFile
from tests.procedures.extract.making import _stream, nested_drawings, only, zipped
from tests.procedures.extract.pdf_making import WHOLE_PAGE, document, grey, line_drawing, typeset

WORDS = typeset("Oil the hinge.")
MANY_LINES = WORDS + b"0 0 m 9 9 l S\n" * 1_000_000
# Quick to open, and slow to draw: every sheet is blended with what lies under it.
VEILS = {"states": b"/V << /ca 0.5 /BM /Hue >>"}, b"/V gs " + b"0 0 612 792 re f\n" * 5_000


@pytest.fixture
def limit(monkeypatch):
    return lambda **new: [monkeypatch.setattr(limits, name, value) for name, value in new.items()]


def test_drawings_that_double_with_every_level(imported, limit):
    limit(MAX_PDF_PAGE_SECONDS=0.5)
    assert "Oil the hinge" in only(imported(nested_drawings(levels=2), "shallow.pdf")).markdown
    with pytest.raises(UnreadableFile, match=r"deep.pdf takes more than 0.5 s or 750 MB to open at page 1"):
        imported(nested_drawings(levels=35), "deep.pdf")


@pytest.mark.parametrize("content", [lambda: MANY_LINES, lambda: b" " * 150_000_000], ids=["lines", "padding"])
def test_a_page_that_takes_too_much_memory(imported, limit, content):
    limit(MAX_PDF_PAGE_MEMORY=100_000_000)
    with pytest.raises(UnreadableFile, match=r"100 MB to open at page 2"):
        imported(document([WORDS, content()]), "large.pdf")


def test_a_page_that_is_slow_to_draw_is_neither_read_as_a_scan_nor_shown(imported, limit, tmp_path):
    limit(MAX_PDF_PAGE_SECONDS=0.5)
    (tmp_path / "slow").write_bytes(file := document([VEILS[1]], **VEILS[0]))
    with pytest.raises(UnreadableFile, match="to open at page 1"):
        imported(file, "slow.pdf")
    with pytest.raises(UnreadableFile, match="Page 1 of this file cannot be shown"):
        render_page(tmp_path / "slow", 1)


def test_a_picture_that_takes_too_much_memory_shows_as_missing_and_the_rest_is_read(imported, limit):
    limit(MAX_PDF_PAGE_MEMORY=100_000_000)
    entries = b"/Subtype /Image /Width 7000 /Height 7000 /ColorSpace /DeviceRGB /BitsPerComponent 8"
    file = document([WORDS + b"99 0 0 99 0 0 cm /X0 Do", typeset("Wipe it.")], _stream(bytes(21_000), entries))
    page = only(imported(file, "large.pdf", keep_picture=lambda *_: "kept.png"))
    assert ("![Figure on page 1]()" in page.markdown, "Wipe it." in page.markdown) == (True, True)


def test_many_pages_that_each_stay_within_the_limits(imported, limit):
    limit(PDF_SECONDS=0.3, PDF_SECONDS_A_PAGE=0, PDF_SECONDS_A_MEGABYTE=0)
    with pytest.raises(UnreadableFile, match=r"takes longer to read than the limit of 0.3 s"):
        imported(document([MANY_LINES[:500_000]] * 2_000), "long.pdf")


def test_many_pages_that_share_one_scan(imported, limit):
    limit(OCR_SECONDS=0.3, OCR_SECONDS_A_MEGABYTE=0)
    with pytest.raises(UnreadableFile, match=r"has scans that take more than 0.3 s"):
        imported(document([WHOLE_PAGE] * 200, grey(line_drawing())), "long.pdf")


@pytest.mark.parametrize("name", ["MAX_PDF_CHARACTERS", "MAX_TEXT_PIECES"])
def test_many_pages_that_share_their_text(imported, limit, name):
    limit(**{name: 20})
    with pytest.raises(UnreadableFile, match=r"holds more than .*20 "):
        imported(document([WORDS] * 30), "long.pdf")


def test_pictures_that_would_fill_the_disk(imported, limit):
    limit(MAX_UNPACKED_BYTES=50_000)
    file = document([WORDS + b"99 0 0 99 0 0 cm /X0 Do"] * 30, grey(line_drawing()))
    with pytest.raises(UnreadableFile, match="has pictures that unpack to more than"):
        imported(file, "long.pdf", keep_picture=lambda *_: "kept.png")


def test_a_costly_pdf_in_a_zip_is_named_and_the_next_is_read(imported, limit):
    limit(MAX_PDF_PAGE_SECONDS=0.5)
    manual = imported(zipped({"a.pdf": nested_drawings(levels=35), "b.pdf": document([WORDS])}), "both.zip")
    assert (only(manual).source_path, manual.remarks[0][:21]) == ("b.pdf", "a.pdf takes more than")
