"""manual.toml: a pack's title and the vehicles that it is for."""

import json
import tomllib
from dataclasses import dataclass
from typing import Any

from procedures.core.format.document import slug

FORMAT = 1
MANIFEST = "manual.toml"
MOST_DOTS_A_LINE = 200


@dataclass(frozen=True)
class PackVehicle:
    make: str
    model: str
    year: int | None = None


@dataclass(frozen=True)
class Manifest:
    title: str
    vehicles: tuple[PackVehicle, ...]
    applies_to: str = ""
    is_sample: bool = False


def write_manifest(manifest: Manifest) -> str:
    def table(**values: object) -> str:
        stated = ((name, value) for name, value in values.items() if value)
        # JSON's strings, numbers and booleans are valid TOML, but for the one control character that JSON leaves bare.
        lines = "".join(f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in stated)
        return lines.replace("\x7f", "\\u007f")

    head = table(format=FORMAT, title=manifest.title, applies_to=manifest.applies_to, sample=manifest.is_sample)
    return head + "".join(f"\n[[vehicles]]\n{table(**vars(vehicle))}" for vehicle in manifest.vehicles)


def read_manifest(text: str) -> Manifest:
    """Raises ValueError with the cause."""
    # The TOML reader slows with the square of a dotted key's depth.
    if any(line.count(".") > MOST_DOTS_A_LINE for line in text.split("\n")):
        raise ValueError(f"a line has more than {MOST_DOTS_A_LINE} dots")
    stated = tomllib.loads(text)
    if stated.get("format") != FORMAT:
        raise ValueError(f"it is not in format {FORMAT}; a newer Baybook may have written it")
    listed = stated.get("vehicles")
    if not isinstance(listed, list) or not listed or not all(isinstance(vehicle, dict) for vehicle in listed):
        raise ValueError("it lists no [[vehicles]]")
    vehicles = tuple(PackVehicle(_words(one, "make", 60), _words(one, "model", 120), _year(one)) for one in listed)
    if not all(slug(vehicle.make) and slug(vehicle.model) for vehicle in vehicles):
        raise ValueError("each make and model needs a letter or a digit")
    applies_to = _words(stated, "applies_to", 200) if stated.get("applies_to") else ""
    return Manifest(_words(stated, "title", 200), vehicles, applies_to, stated.get("sample") is True)


def _words(table: dict[str, Any], name: str, longest: int) -> str:
    value = table.get(name)
    if not isinstance(value, str) or not value.strip() or len(value) > longest or "\0" in value:
        raise ValueError(f"{name} must be words in quotes, at most {longest} characters")
    return value.strip()


def _year(vehicle: dict[str, Any]) -> int | None:
    year = vehicle.get("year")
    if year is not None and not (isinstance(year, int) and 1900 <= year < 2100):
        raise ValueError("year must be a number such as 2003")
    return year
