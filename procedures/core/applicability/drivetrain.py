"""Compare engines and gearboxes as people type them: "3.6L", "3.6 L V6" and "V6-3.6L" are one engine."""

import re
import unicodedata
from dataclasses import dataclass

from procedures.core.format.document import slug

# Each trait, a pattern that states it, and its value, which may use the pattern's groups.
Patterns = list[tuple[str, str, str]]

_ENGINE: Patterns = [
    ("litres", r"(?<![\d.])(\d{1,2})[.,](\d)0?(?!\d)(?:[ -]?(?:lit(?:re|er)s?|ltr|l)(?![a-z]))?", r"\1.\2"),
    ("litres", r"\b(\d)[ -]?(?:lit(?:re|er)s?|ltr|l)\b", r"\1.0"),
    ("cc", r"\b(\d)[,. ]?(\d{3}) ?(?:cc|cm3)\b", r"\1\2"),
    ("layout", r"\bv[ -]?(?=(?:[2-8]|1[026])\b)", "v"),
    ("layout", r"\b(?:i|l|in-?line|straight)[ -]?(?=[2-8]\b)", "inline"),
    ("layout", r"\b(?:h|flat|boxer)[ -]?(?=[246]\b)", "flat"),
    ("cylinders", r"(?<=\0)(\d{1,2})\b(?:[ -]?cyl(?:inders?)?\b)?", r"\1"),
    ("cylinders", r"\b(\d{1,2})[ -]?cyl(?:inders?)?\b", r"\1"),
    ("fuel", r"\b(?:petrol|gas|gasoline)\b", "petrol"),
    ("fuel", r"\bdiesel\b", "diesel"),
    ("hybrid", r"\b(?:non?|without)[ -]?hybrid\b", "no"),
    ("hybrid", r"\bhybrid\b", "yes"),
    ("boost", r"\b(?:(?:non?|without)[ -]?turbo(?:charged)?|naturally[ -]aspirated|n/a)\b", "none"),
    ("boost", r"\bturbo(?:charged)?\b|(?<=\0)t\b", "turbo"),
    ("boost", r"\bsupercharged\b", "supercharged"),
]
_GEARBOX: Patterns = [
    ("speeds", r"\b(\d{1,2})[ -]?(?:speeds?\b|spd\b|sp\b|(?=(?:[am]/?t|dct)\b))", r"\1"),
    ("type", r"\b(?:cvt|continuously variable)\b", "cvt"),
    ("type", r"\b(?:dct|dsg|(?:dual|double|twin)[ -]clutch)\b", "dual clutch"),
    ("type", r"\b(?:amt|automated manual|semi[ -]?auto(?:matic)?)\b", "automated"),
    ("type", r"\b(?:automatic|auto|a/?t)\b", "automatic"),
    ("type", r"\b(?:manual|stick(?: shift)?|m/?t)\b", "manual"),
]
_IDLE_WORDS = {"engine", "engines", "motor", "gearbox", "transmission", "transaxle", "trans", "the", "with", "only"}
# Letters with digits, as in QR20DE, but not a count of valves or power, as in 16V or 150hp.
_CODE = re.compile(r"(?!\d+(?:v|b?hp|kw|ps|cv|wd|x\d|ci|cid)$)(?=.*\d)(?=.*[a-z])\w{3,}")
# A size in cc is sold as either of the tenths of a litre beside it.
_CC_TOLERANCE = 100


@dataclass(frozen=True)
class _Described:
    traits: dict[str, str]
    # Whatever else was typed, such as a maker's code or a trade name.
    names: tuple[str, ...]
    # Such as "3.6L or 4.6L".
    is_ambiguous: bool

    @property
    def codes(self) -> set[str]:
        return set(filter(_CODE.fullmatch, self.names))


def same_engine(wanted: str, fitted: str) -> bool | None:
    one, other = _describe(wanted, _ENGINE), _describe(fitted, _ENGINE)
    agreed = {trait: _agree(one, other, trait) for trait in one.traits if trait not in ("litres", "cc")}
    if _cc(one):
        agreed["size"] = _same_size(one, other)
    # Among one model's engines, the size settles the cylinders.
    implied = {"layout", "cylinders"} if agreed.get("size") else set()
    return _verdict(one, other, agreed, implied)


def same_gearbox(wanted: str, fitted: str) -> bool | None:
    one, other = _describe(wanted, _GEARBOX), _describe(fitted, _GEARBOX)
    agreed = {trait: _agree(one, other, trait) for trait in one.traits}
    types = {one.traits.get("type"), other.traits.get("type")}
    # People call a CVT or a dual clutch an automatic.
    if agreed.get("type") is False and "automatic" in types and "manual" not in types:
        agreed["type"] = None
    return _verdict(one, other, agreed, set())


def splits_one_value(values: list[str]) -> bool:
    """Read as alternatives, "3.6L, V6" would take in every V6, and "5-speed, manual" every manual gearbox."""
    for patterns, main_traits in ((_ENGINE, {"litres", "cc"}), (_GEARBOX, {"type"})):
        described = [_describe(value, patterns) for value in values]
        if (
            len({bool(one.codes or one.traits.keys() & main_traits) for one in described if one.traits or one.codes})
            > 1
        ):
            return True
    return False


def _describe(text: str, patterns: Patterns) -> _Described:
    """What is read is cut out. A NUL marks the spot, for the patterns that may only follow another."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    traits: dict[str, str] = {}
    is_ambiguous = bool(re.search(r"\?|\b(?:or|not|except)\b", text))
    for trait, pattern, value in patterns:
        found = {match.expand(value) for match in re.finditer(pattern, text)}
        if found:
            is_ambiguous |= len(found) > 1 or (value == "manual" and trait in traits)
            traits.setdefault(trait, min(found))
            text = re.sub(pattern, " \0", text)
    # 1ZZ-FE and 1ZZFE are one code.
    names = slug(re.sub(r"(?<=\w)[-‐‑–](?=\w)", "", text)).split("-")
    return _Described(traits, tuple(name for name in names if name and name not in _IDLE_WORDS), is_ambiguous)


def _agree(one: _Described, other: _Described, trait: str) -> bool | None:
    return one.traits[trait] == other.traits[trait] if trait in other.traits else None


def _cc(engine: _Described) -> int:
    return int(engine.traits.get("litres", "0").replace(".", "")) * 100 or int(engine.traits.get("cc", 0))


def _same_size(one: _Described, other: _Described) -> bool | None:
    if not _cc(other):
        return None
    if abs(_cc(one) - _cc(other)) >= _CC_TOLERANCE:
        return False
    if all("cc" in engine.traits for engine in (one, other)):
        return one.traits["cc"] == other.traits["cc"] or None
    return round(_cc(one), -2) == round(_cc(other), -2) or None


def _verdict(one: _Described, other: _Described, agreed: dict[str, bool | None], implied: set[str]) -> bool | None:
    if one.is_ambiguous or other.is_ambiguous or not (one.traits or one.names):
        return None
    shares_code = bool(one.codes) and one.codes <= other.codes
    if False in agreed.values():
        return False
    has_names = set(one.names) <= set(other.names) or "".join(one.names) == "".join(other.names)
    if has_names and (shares_code or all(agreed[trait] for trait in agreed.keys() - implied)):
        return True
    # QR20 may be a QR20DE, and is not a QR25DE.
    is_related = any(a.startswith(b) or b.startswith(a) for a in one.codes for b in other.codes)
    return False if one.codes and other.codes and not is_related else None
