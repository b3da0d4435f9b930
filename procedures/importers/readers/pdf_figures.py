"""The pictures on one PDF page, as the page shows them."""

from collections.abc import Iterator

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]
from PIL.Image import Image, Transpose

from procedures.importers.bounds import MAX_PICTURE_PIXELS
from procedures.importers.pages import Picture
from procedures.importers.readers.pictures import encoded
from procedures.importers.results import Hooks

_SMALLEST_FIGURE = 40


def page_figures(page: pypdfium2.PdfPage, number: int, hooks: Hooks) -> Iterator[Picture]:
    for image in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE]):
        try:
            left, bottom, right, top = image.get_bounds()
            width, height = image.get_px_size()
            if min(right - left, top - bottom) < _SMALLEST_FIGURE or width * height > MAX_PICTURE_PIXELS:
                continue
            is_photo = "DCTDecode" in image.get_filters()
            data = _figure_data(image, is_photo)
        except (pypdfium2.PdfiumError, OSError):
            yield Picture(f"Figure on page {number}", 0, page=number)
        else:
            name = hooks.keep_picture(data, ".jpg" if is_photo else ".png") if hooks.keep_picture else ""
            yield Picture(f"Figure on page {number}", 0, name, number, page.get_height() - top)


def _figure_data(image: pypdfium2.PdfImage, is_photo: bool) -> bytes:
    picture = image.get_bitmap(render=False).to_pil()
    if picture.mode == "L" and _is_stencil(image):
        # PDFium gives a stencil's coverage, which is brightest where the page has ink.
        picture = picture.point(range(255, -1, -1))
    picture = _as_drawn(picture, image)
    return encoded(picture.convert("RGB"), "JPEG") if is_photo else encoded(picture, "PNG")


def _as_drawn(picture: Image, image: pypdfium2.PdfImage) -> Image:
    """A picture may be stored mirrored or on its side, and put right only as the page is drawn."""
    matrix, holder = image.get_matrix(), image.container
    while holder is not None:
        matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
    matrix = matrix.rotate(image.page.get_rotation())
    across, up = matrix.a, matrix.d
    if abs(matrix.b) > abs(matrix.a):
        picture, across, up = picture.transpose(Transpose.TRANSVERSE), matrix.c, matrix.b
    if across < 0:
        picture = picture.transpose(Transpose.FLIP_LEFT_RIGHT)
    return picture.transpose(Transpose.FLIP_TOP_BOTTOM) if up < 0 else picture


def _is_stencil(image: pypdfium2.PdfImage) -> bool:
    """An image mask has no colours of its own, and only says where to paint."""
    metadata = image.get_metadata()
    return bool(metadata.bits_per_pixel == 1 and metadata.colorspace == pdfium.FPDF_COLORSPACE_UNKNOWN)
