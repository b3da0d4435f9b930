"""When two plates, or two phone numbers, are the same one. The counter and the history import both ask here."""

import re
import unicodedata


def plate_key(plate: str) -> str:
    """Only its letters and digits count. Accents do too: MÜ and MU are different districts."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", plate).upper())


def phone_key(phone: str) -> str:
    """A spreadsheet drops a leading zero. Empty for a word such as "none", which many customers may share."""
    return re.sub(r"\D", "", phone).lstrip("0")
