"""Compare markets. Two names differ only if both are known here: an unknown one may be another name for the first."""

from procedures.core.format.document import slug

# Regions and their countries. A slash joins the names of one place.
_REGIONS = {
    "North America/NA/NAFTA": "United States/US/USA/United States of America/USDM, Canada, Mexico",
    "South America": "Argentina, Brazil, Chile, Colombia, Ecuador, Peru, Uruguay, Venezuela",
    "Europe/European/EU/EUDM": (
        "United Kingdom/UK/Great Britain/Britain/GB/England/Scotland/Wales, Austria, Belgium, Czechia/Czech Republic, "
        "Denmark, Finland, France, Germany, Greece, Hungary, Ireland, Italy, Netherlands/Holland, Norway, Poland, "
        "Portugal, Romania, Spain, Sweden, Switzerland"
    ),
    "Asia": (
        "Japan/JDM, China, South Korea/Korea, Taiwan, India, Pakistan, Indonesia, Malaysia, Philippines, Singapore, "
        "Thailand, Vietnam"
    ),
    "Oceania/Australasia": "Australia/AUDM, New Zealand/NZ",
    "Africa": "South Africa, Kenya, Nigeria",
}


def _key(name: str) -> str:
    """Makes "the U.S. market" and "US" alike."""
    return "".join(word for word in slug(name).split("-") if word not in ("the", "market", "spec", "only"))


# By each name of a place: its region and, for a country, itself.
_PLACES = {
    _key(name): place
    for region, countries in _REGIONS.items()
    for place in [(region,), *((region, country) for country in countries.split(", "))]
    for name in place[-1].split("/")
}


def same_market(wanted: str, sold_in: str) -> bool | None:
    """`wanted` may be several, as in "USA/Canada"."""
    fits = {_same_place(one, sold_in) for one in wanted.split("/")}
    return True if True in fits or _key(wanted) == _key(sold_in) else None if None in fits else False


def _same_place(wanted: str, sold_in: str) -> bool | None:
    one, other = _PLACES.get(_key(wanted)), _PLACES.get(_key(sold_in))
    if not one or not other:
        return _key(wanted) == _key(sold_in) or None
    if other[: len(one)] == one:
        return True
    return None if one[: len(other)] == other else False
