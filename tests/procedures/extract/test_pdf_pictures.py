"""A PDF's pictures come out as the page shows them."""

import pytest
from PIL import Image

from procedures.extract.report import as_json
from tests.procedures.extract.making import zipped
from tests.procedures.extract.pdf_making import document, form, grey, opened, typeset
from tests.procedures.extract.test_containers import Store

WORDS = typeset("The fan needs no oil.")
PLACED = b"q 200 0 0 100 300 400 cm /X0 Do Q "
BLACK = Image.new("L", (2, 2), 0)


def corner(ink, paper):
    """Inked in its top left quarter."""
    picture = Image.new("L", (200, 100), paper)
    picture.paste(ink, (0, 0, 100, 50))
    return picture


def dark_quarters(imported, file):
    store = Store()
    imported(file, "fan.pdf", keep_picture=store.keep)
    (figure,) = map(opened, store.values())
    small = figure.resize((2, 2), Image.Resampling.BOX)
    return [(x, y) for x in (0, 1) for y in (0, 1) if small.getpixel((x, y)) < 128]


@pytest.mark.parametrize(("turn", "dark"), [(0, (0, 0)), (90, (1, 0)), (180, (1, 1)), (270, (0, 1))])
def test_a_diagram_drawn_through_a_soft_mask_is_not_solid_black(imported, turn, dark):
    drawings = grey(BLACK, b"/SMask 5 0 R"), grey(corner(255, 0))
    page = b"/Rotate %d /CropBox [20 30 600 780]" % turn
    assert dark_quarters(imported, document([WORDS + PLACED], *drawings, page_entries=page)) == [dark]


def test_a_colour_that_is_masked_out_shows_the_paper(imported):
    assert dark_quarters(imported, document([WORDS + PLACED], grey(corner(60, 0), b"/Mask [0 0]"))) == [(0, 0)]


def test_a_mask_that_the_page_lays_over_a_picture_is_applied(imported):
    mask = form(b"1 g 300 450 100 50 re f", b"/Group << /S /Transparency /CS /DeviceGray >>")
    states = b"/M << /SMask << /S /Luminosity /G 5 0 R >> >>"
    assert dark_quarters(imported, document([WORDS + b"/M gs " + PLACED], grey(BLACK), mask, states=states)) == [(0, 0)]


@pytest.mark.parametrize(
    ("placing", "matrix", "dark"),
    [(b"200 0 0 100 300 400 cm", b"", (0, 0)), (b"", b"/Matrix [200 0 0 -100 300 500]", (0, 1))],
)
@pytest.mark.parametrize("outermost", [b"/X1", b"/X2"])
def test_a_picture_inside_a_scaled_form_is_kept(imported, placing, matrix, dark, outermost):
    drawings = grey(corner(0, 255)), form(b"/X0 Do", matrix), form(b"/X1 Do")
    assert dark_quarters(imported, document([WORDS + placing + b" %b Do" % outermost], *drawings)) == [dark]


def test_a_picture_that_a_form_shrinks_to_an_icon_is_no_figure(imported):
    file = document([WORDS + b".05 0 0 .05 0 0 cm /X1 Do"], grey(BLACK), form(PLACED))
    assert imported(file, "fan.pdf").procedures[0].figures == ()


def test_a_picture_past_the_limit_shows_as_missing(imported):
    huge = grey(BLACK).replace(b"/Width 2 /Height 2", b"/Width 9000 /Height 9000")
    manual = imported(document([WORDS + PLACED], huge), "fan.pdf", keep_picture=Store().keep)
    assert "![Figure on page 1]()" in manual.procedures[0].markdown
    assert "page 1 is damaged or too large" in manual.remarks[0]


def test_the_report_lists_figures_without_decoding_them(imported, monkeypatch):
    monkeypatch.delattr("procedures.extract.readers.pdf_pages.process.PdfProcess.figures")
    file = document(
        [WORDS + PLACED, typeset("Nor does the hub.") + PLACED + b"1 0 0 1 0 -200 cm " + PLACED], grey(BLACK)
    )
    listed = as_json(imported(file, "fan.pdf"))["procedures"][0]["figures"]
    assert listed == ["Figure on page 1", "Figure on page 2", "Figure 2 on page 2"]
    assert len(imported(zipped({"a/fan.pdf": file}), "fan.zip").procedures[0].figures) == 3
