"""When two plates, or two phone numbers, are the same one. The counter and the history import both ask here."""

import re
import unicodedata

SHORTEST_NATIONAL_NUMBER = 7


def plate_key(plate: str) -> str:
    """Only its letters and digits count. Accents do too: MÜ and MU are different districts."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", plate).upper())


def are_one_plate(one: str, other: str) -> bool:
    """Spaces may be left out. Where both have them between letters, they must agree: K LE 123 is not KL E 123."""
    breaks = _letter_breaks(one), _letter_breaks(other)
    return plate_key(one) == plate_key(other) and (breaks[0] <= breaks[1] or breaks[1] <= breaks[0])


def _letter_breaks(plate: str) -> set[int]:
    """How many letters and digits stand before each gap between two letters."""
    gaps = re.finditer(r"(?<=[^\W\d_])[\W_]+(?=[^\W\d_])", plate)
    return {len(plate_key(plate[: gap.start()])) for gap in gaps}


def phone_key(phone: str) -> str:
    """A spreadsheet drops a leading zero. Empty for a word such as "none", which many customers may share."""
    return re.sub(r"\D", "", phone).lstrip("0")


def are_one_phone(one: str, other: str) -> bool:
    """One may have the country's code where the other has a leading zero, or nothing."""
    # In "+49 (0)221", the zero is dialled only from inside the country.
    one, other = (re.sub(r"(?<=\d) ?\(0\)", "", phone) for phone in (one, other))
    key, other_key = phone_key(one), phone_key(other)
    return bool(key) and (key == other_key or key in _without_country(other) or other_key in _without_country(one))


def _without_country(phone: str) -> set[str]:
    """A country's code has one to three digits. North Americans write their 1 without a plus."""
    digits = phone_key(phone)
    lengths = (1, 2, 3) if re.match(r"[^\d+]*(?:\+|00)", phone) else (1,) if re.fullmatch(r"1\d{10}", digits) else ()
    return {rest for length in lengths if len(rest := digits[length:].lstrip("0")) >= SHORTEST_NATIONAL_NUMBER}
