"""What a VIN says, worked out offline. Nothing here ever refuses one: frame numbers and misprints are real."""

import re
from dataclasses import dataclass

from django.db.models import Count
from vininfo import Vin
from vininfo.exceptions import ValidationError

from portal.shop.models import Car
from portal.shop.vin_text import VIN_LENGTH
from procedures.core.format.document import slug
from procedures.models import VehicleModel

# North America and China require a check digit. Elsewhere the ninth character may be anything.
_WITH_CHECK_DIGIT = "123457L"
# Maker, model, body and engine.
_MODEL_PART, _YEAR_AT = slice(0, 8), 9


@dataclass(frozen=True)
class Decoded:
    maker: str = ""
    years: tuple[int, ...] = ()
    country: str = ""
    warning: str = ""

    @property
    def name(self) -> str:
        return f"{' or '.join(map(str, self.years))} {self.maker}".strip()


def decode(vin: str) -> Decoded:
    try:
        parsed = Vin(vin)
    except ValidationError:
        return Decoded(warning=_why_not_a_vin(vin))
    has_check_digit = vin[0] in _WITH_CHECK_DIGIT
    is_right = parsed.verify_checksum(check_year=False)
    years = parsed.years
    if has_check_digit and is_right and vin[0] != "L":
        # The year's code comes round every 30 years. A North American car's seventh character tells which round.
        years = [year for year in years if (year >= 2010) == vin[6].isalpha()] or years
    is_wrong = has_check_digit and not is_right
    return Decoded(
        maker="" if parsed.manufacturer == "UnsupportedBrand" else parsed.manufacturer,
        years=tuple(years),
        country=parsed.country or "",
        warning="The VIN's check digit does not match, so a character is probably wrong." if is_wrong else "",
    )


def _why_not_a_vin(vin: str) -> str:
    if len(vin) == VIN_LENGTH:
        return "A VIN holds only digits and letters, and never I, O or Q."
    if re.fullmatch(r"[A-Z0-9]{15,19}", vin):
        return f"A VIN has {VIN_LENGTH} characters, and this has {len(vin)}."
    return ""


def likely_vehicles(vin: str) -> list[VehicleModel]:
    """Those that cars with the same model and year in their VINs were given, and then the maker's of that year."""
    decoded = decode(vin)
    if not decoded.name:
        return []
    alike = Car.objects.filter(vin__startswith=vin[_MODEL_PART], vin__regex=f"^.{{{_YEAR_AT}}}{vin[_YEAR_AT]}")
    given = dict(alike.values_list("vehicle").annotate(Count("pk")))
    makers = set(slug(decoded.maker).split("-"))

    def fits(vehicle: VehicleModel) -> bool:
        return slug(vehicle.make).split("-")[0] in makers and vehicle.year in (None, *decoded.years)

    found = [vehicle for vehicle in VehicleModel.objects.with_procedures() if vehicle.pk in given or fits(vehicle)]
    return sorted(found, key=lambda vehicle: -given.get(vehicle.pk, 0))
