"""A picture as a viewer shows it, ready to be encoded anew."""

import io
from contextlib import suppress
from typing import cast

import pi_heif  # type: ignore[import-untyped]
from PIL import ExifTags, Image, ImageCms, ImageOps

pi_heif.register_heif_opener()

UNREADABLE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, Image.DecompressionBombError)
_PALEST_ON_WHITE = 220
_DARK_BACKGROUND = "#333"


def normalise(image: Image.Image, longest_side: int | None = None) -> Image.Image:
    """Upright, in 8-bit grey or sRGB, with alpha if it has any transparency, and with no metadata."""
    profile = image.info.get("icc_profile")
    picture = _in_eight_bits(image)
    if longest_side:
        picture.thumbnail((longest_side, longest_side))
    picture.load()
    # Only after loading, which turns a TIFF by itself.
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    picture = _in_srgb(picture, profile)
    picture.info = {}
    picture.getexif()[ExifTags.Base.Orientation] = orientation
    return ImageOps.exif_transpose(picture)


def flatten(picture: Image.Image) -> Image.Image:
    """For JPEG, which has no transparency. On white, unless nothing would show there."""
    if picture.mode != "RGBA":
        return picture

    def on(colour: str) -> Image.Image:
        return Image.alpha_composite(Image.new("RGBA", picture.size, colour), picture).convert("RGB")

    on_white = on("white")
    return on_white if any(on_white.convert("L").histogram()[:_PALEST_ON_WHITE]) else on(_DARK_BACKGROUND)


def _in_eight_bits(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return _scaled_grey(image)
    if image.has_transparency_data:
        return image.convert("RGBA")
    if image.mode in ("L", "RGB", "CMYK"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def _scaled_grey(image: Image.Image) -> Image.Image:
    """Pillow's own conversion cuts values off at 255, which leaves nearly everything white."""
    if not image.mode.startswith("I;16"):
        # Whole numbers of 32 bits and fractions have no agreed white, so the lightest is taken for it.
        levels = image.convert("F")
        lightest = max(cast("float", levels.getextrema()[1]), 1)
        return levels.point(lambda level: level * (255 / lightest)).convert("L")
    tiff_tags = getattr(image, "tag_v2", {})
    white = 2 ** tiff_tags.get(ExifTags.Base.BitsPerSample, (16,))[0] - 1
    levels = image.convert("I")
    grey = levels.point([min(255, level * 255 // white) for level in range(2**16)], "L")
    if tiff_tags.get(ExifTags.Base.PhotometricInterpretation) == 0:
        grey = ImageOps.invert(grey)
    if (clear := grey.info.pop("transparency", None)) is not None:
        alpha = levels.point([0 if level == clear else 255 for level in range(2**16)], "L")
        return Image.merge("RGBA", [grey, grey, grey, alpha])
    return grey


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        # Viewers ignore a profile that is damaged, or is for another kind of picture.
        with suppress(ImageCms.PyCMSError):
            mode = "RGBA" if picture.mode == "RGBA" else "RGB"
            srgb = ImageCms.createProfile("sRGB")
            picture = ImageCms.profileToProfile(picture, io.BytesIO(profile), srgb, outputMode=mode) or picture
    return picture.convert("RGB") if picture.mode == "CMYK" else picture
