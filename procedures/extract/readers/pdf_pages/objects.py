"""What is drawn on a PDF page, and where. A "form" is a drawing that is placed as one, and may hold others."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

# Left, bottom, right and top, in the page's points.
Box = tuple[float, float, float, float]


class PlacedPicture(NamedTuple):
    image: pypdfium2.PdfImage
    # The forms around it, the outermost first.
    forms: tuple[Any, ...]
    matrix: pypdfium2.PdfMatrix
    # As much of it as lies on the page.
    box: Box

    @property
    def size(self) -> tuple[float, float]:
        left, bottom, right, top = self.box
        return max(right - left, 0), max(top - bottom, 0)

    @property
    def area(self) -> float:
        return self.size[0] * self.size[1]


def _objects(page: pypdfium2.PdfPage, kind: int, forms: tuple[Any, ...] = ()) -> Iterator[tuple[Any, tuple[Any, ...]]]:
    # Bare handles: a page has thousands of lines and letters, and wrapping each takes longer than reading its text.
    holder = forms[-1] if forms else page.raw
    count = pdfium.FPDFFormObj_CountObjects if forms else pdfium.FPDFPage_CountObjects
    get = pdfium.FPDFFormObj_GetObject if forms else pdfium.FPDFPage_GetObject
    for index in range(count(holder)):
        handle = get(holder, index)
        found = pdfium.FPDFPageObj_GetType(handle)
        if found == kind:
            yield handle, forms
        elif found == pdfium.FPDF_PAGEOBJ_FORM:
            yield from _objects(page, kind, (*forms, handle))


def placed_pictures(page: pypdfium2.PdfPage) -> list[PlacedPicture]:
    edges = page.get_bbox()
    pictures = []
    for handle, forms in _objects(page, pdfium.FPDF_PAGEOBJ_IMAGE):
        image = pypdfium2.PdfObject(handle, page=page)
        matrix = image.get_matrix()
        for form in reversed(forms):
            matrix = matrix.multiply(pypdfium2.PdfObject(form, page=page).get_matrix())
        left, bottom, right, top = matrix.on_rect(0, 0, 1, 1)
        box = max(left, edges[0]), max(bottom, edges[1]), min(right, edges[2]), min(top, edges[3])
        pictures.append(PlacedPicture(image, forms, matrix, box))
    return pictures


def has_hidden_text(page: pypdfium2.PdfPage) -> bool:
    modes = (pdfium.FPDFTextObj_GetTextRenderMode(text) for text, _ in _objects(page, pdfium.FPDF_PAGEOBJ_TEXT))
    return pdfium.FPDF_TEXTRENDERMODE_INVISIBLE in modes


def hide_text(page: pypdfium2.PdfPage) -> None:
    """Until the page is closed."""
    for text, _ in _objects(page, pdfium.FPDF_PAGEOBJ_TEXT):
        pdfium.FPDFTextObj_SetTextRenderMode(text, pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
