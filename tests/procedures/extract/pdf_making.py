"""PDFs made object by object: scans, masked pictures and costly pages."""

import io
import random

from PIL import Image, ImageDraw, ImageFont

from tests.procedures.extract.making import _drawn, _pdf_file, _stream

WHOLE_PAGE = b"q 612 0 0 792 0 0 cm /X0 Do Q\n"


def typeset(*lines):
    return b"\n".join(_drawn(row, line) for row, line in enumerate(lines)) + b"\n"


def grey(picture, more=b""):
    entries = b"/Subtype /Image /Width %d /Height %d /ColorSpace /DeviceGray /BitsPerComponent 8 " % picture.size
    return _stream(picture.tobytes(), entries + more)


def form(content, more=b""):
    return _stream(content, b"/Subtype /Form /BBox [0 0 1000 1000] /Resources 3 0 R " + more)


def document(pages, *drawings, page_entries=b"", states=b""):
    """Each page is its content, or None for a damaged one. Drawing n is named /Xn, and is object 4 + n."""
    named = b" ".join(b"/X%d %d 0 R" % (index, 4 + index) for index in range(len(drawings)))
    font = b"/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >> >>"
    resources = b"<< %b /XObject << %b >> /ExtGState << %b >> >>" % (font, named, states)
    objects, kids, streams = [b"<< /Type /Catalog /Pages 2 0 R >>", b"", resources, *drawings], [], {}
    for content in pages:
        if content not in streams:
            objects.append(_stream(content or b""))
            streams[content] = len(objects)
        page = b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources 3 0 R /Contents %d 0 R %b >>"
        objects.append(b"7" if content is None else page % (streams[content], page_entries))
        kids.append(b"%d 0 R" % len(objects))
    objects[1] = b"<< /Type /Pages /Count %d /Kids [%b] >>" % (len(kids), b" ".join(kids))
    return _pdf_file(objects)


def sheet(lines, turn=0):
    """A sheet of print as a scanner gives it."""
    size = (1650, 1275) if turn % 180 else (1275, 1650)
    picture = Image.new("L", size, 255)
    for row, line in enumerate(lines):
        ImageDraw.Draw(picture).text((120, 150 + 40 * row), line, font=ImageFont.load_default(26), fill=0)
    return picture.rotate(turn, expand=True)


def line_drawing():
    picture, dice = Image.new("L", (850, 1100), 255), random.Random(1)
    for _ in range(30):
        x, y = dice.randrange(600), dice.randrange(850)
        ImageDraw.Draw(picture).ellipse((x, y, x + dice.randrange(40, 240), y + dice.randrange(40, 240)), outline=0)
    return picture


def opened(data):
    return Image.open(io.BytesIO(data)).convert("L")
