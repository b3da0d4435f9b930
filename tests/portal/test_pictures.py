"""However a picture was saved, it is stored looking as it did, and without what its file says of its maker."""

import io
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

from portal.bay.step_notes import read_photo
from procedures.extract.readers.pictures import keep_picture
from procedures.extract.results import Hooks

SECRET = b"12 Mill Lane"
BLACK, WHITE, RED, BLUE = (0, 0, 0), (255, 255, 255), (255, 0, 0), (0, 0, 255)
DARK, LIGHT = (64, 64, 64), (192, 192, 192)


def halves(mode, left, right, size=(64, 32)):
    image = Image.new(mode, size, right)
    image.paste(Image.new(mode, (size[0] // 2, size[1]), left))
    if mode == "P":
        image.putpalette([0, 0, 0] * 2)
    return image


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def as_photo(data):
    return read_photo(ContentFile(data, "picture"))


def as_figure(data):
    kept = []
    keep_picture(data, Hooks(keep_picture=lambda picture, suffix: kept.append(picture) or suffix))
    return kept[0]


def assert_shows(data, first, second):
    """On a white page, in its top left and bottom right corners."""
    image = Image.open(io.BytesIO(data)).convert("RGBA")
    page = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    shown = (*page.getpixel((3, 3)), *page.getpixel((page.width - 4, page.height - 4)))
    assert shown == pytest.approx((*first, *second), abs=8)


def camera_data(orientation=1):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = orientation, SECRET.decode()
    return exif


def png_text():
    text = PngImagePlugin.PngInfo()
    text.add_text("Comment", SECRET.decode())
    text.add_itxt("XML:com.adobe.xmp", SECRET.decode())
    return text


def profile_with_red_and_blue_swapped():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")


COLOURS = halves("RGB", RED, BLUE)
LOOKS = {
    "alpha": (halves("RGBA", (0, 0, 0, 255), (0, 0, 0, 0)), {}, BLACK, WHITE),
    "grey with alpha": (halves("LA", (0, 191), (0, 0)), {}, DARK, WHITE),
    "16 bits": (halves("I;16", 0x4040, 0xC0C0), {}, DARK, LIGHT),
    "16 bits, large": (halves("I;16", 0x4040, 0xC0C0, (10_000, 64)), {}, DARK, LIGHT),
    "1 bit": (halves("1", 0, 255), {}, BLACK, WHITE),
    "a profile": (COLOURS, {"icc_profile": profile_with_red_and_blue_swapped()}, BLUE, RED),
    "a damaged profile": (COLOURS, {"icc_profile": b"damaged"}, RED, BLUE),
    "upside down": (COLOURS, {"exif": camera_data(3)}, BLUE, RED),
    "on its side": (COLOURS, {"exif": camera_data(8)}, BLUE, RED),
}
PNG_LOOKS = {
    "a clear palette entry": (halves("P", 0, 1), {"transparency": 1}, BLACK, WHITE),
    "a clear colour": (halves("RGB", RED, BLACK), {"transparency": BLACK}, RED, WHITE),
    "a clear 16-bit grey": (halves("I;16", 0x4040, 0), {"transparency": 0}, DARK, WHITE),
    "white lines on nothing": (halves("RGBA", (*WHITE, 255), (*WHITE, 0)), {}, WHITE, (51, 51, 51)),
}
TIFF_LOOKS = {
    "CMYK": (halves("CMYK", (0, 255, 255, 0), (0, 0, 0, 0)), {}, RED, WHITE),
    "fractions": (halves("F", 0.25, 1.0), {}, DARK, WHITE),
    "32 bits": (halves("I", 250_000, 1_000_000), {}, DARK, WHITE),
    "16 bits, high byte first": (halves("I;16B", 0x4040, 0xC0C0), {}, DARK, LIGHT),
}
WITH_METADATA = {
    "JPEG comment": saved(COLOURS, "JPEG", comment=SECRET),
    "JPEG EXIF": saved(COLOURS, "JPEG", exif=camera_data()),
    "JPEG XMP": saved(COLOURS, "JPEG", xmp=SECRET),
    "CMYK JPEG": saved(COLOURS.convert("CMYK"), "JPEG", comment=SECRET),
    "a phone's two JPEGs in one": saved(COLOURS, "MPO", exif=camera_data(), save_all=True, append_images=[COLOURS]),
    "PNG text": saved(COLOURS, "PNG", pnginfo=png_text()),
    "PNG EXIF": saved(COLOURS, "PNG", exif=camera_data()),
    "after a PNG's end": saved(COLOURS, "PNG") + SECRET,
    "WebP": saved(COLOURS, "WEBP", exif=camera_data(), xmp=SECRET, lossless=True),
}


@pytest.mark.parametrize("name", LOOKS | PNG_LOOKS)
def test_a_png_photo_looks_as_it_did(name):
    image, options, *colours = (LOOKS | PNG_LOOKS)[name]
    assert_shows(as_photo(saved(image, "PNG", **options)), *colours)


@pytest.mark.parametrize("name", LOOKS | TIFF_LOOKS)
def test_a_tiff_figure_looks_as_it_did(name):
    image, options, *colours = (LOOKS | TIFF_LOOKS)[name]
    assert_shows(as_figure(saved(image, "TIFF", **options)), *colours)


@pytest.mark.parametrize("store", [as_photo, as_figure])
@pytest.mark.parametrize("name", WITH_METADATA)
def test_nothing_of_the_camera_or_its_owner_is_stored(store, name):
    stored = store(WITH_METADATA[name])
    assert (SECRET in WITH_METADATA[name], SECRET in stored) == (True, False)
    assert_shows(stored, RED, BLUE)
    assert as_figure(stored) == stored


@pytest.mark.parametrize(("kind", "options"), [("GIF", {"comment": SECRET}), ("WEBP", {"xmp": SECRET})])
def test_a_moving_figure_loses_its_comment_and_keeps_its_frames(kind, options):
    stored = as_figure(saved(COLOURS, kind, save_all=True, append_images=[COLOURS.rotate(180)], **options))
    assert (SECRET in stored, Image.open(io.BytesIO(stored)).n_frames) == (False, 2)


def test_a_phones_photo_is_an_upright_figure():
    heic = (Path(__file__).parent / "bay" / "sideways.heic").read_bytes()
    for photo in (heic, saved(halves("RGB", RED, BLUE, (128, 64)), "JPEG", exif=camera_data(6))):
        figure = Image.open(io.BytesIO(as_figure(photo)))
        assert (figure.format, figure.size, dict(figure.getexif())) == ("JPEG", (64, 128), {})


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP"])
def test_a_figure_with_nothing_to_remove_keeps_its_bytes(kind):
    assert as_figure(saved(COLOURS, kind)) == saved(COLOURS, kind)
