"""A VIN's spelling, apart from what it says, for code that runs without Django."""

VIN_LENGTH = 17


def tidy_vin(typed: str) -> str:
    text = "".join(typed.upper().split())
    # A dash is part of a Japanese frame number, but never of a VIN.
    bare = text.replace("-", "")
    return bare if len(bare) == VIN_LENGTH else text
