"""manual.toml: a pack's title and the vehicles that it is for."""

import json
import tomllib
from dataclasses import dataclass
from typing import Any

from procedures.core.applicability import FEATURES, LONGEST_LIST, LONGEST_VALUE, read_list
from procedures.core.format.document import slug

FORMAT = 2
READABLE_FORMATS = (1, 2)
MANIFEST = "manual.toml"
MOST_DOTS_A_LINE = 200
_LISTS = ("engines", "gearboxes", "markets")


@dataclass(frozen=True)
class PackVehicle:
    make: str
    model: str
    year: int | None = None
    engine: str = ""
    gearbox: str = ""
    market: str = ""


@dataclass(frozen=True)
class Manifest:
    title: str
    vehicles: tuple[PackVehicle, ...]
    applies_to: str = ""
    is_sample: bool = False
    engines: str = ""
    gearboxes: str = ""
    markets: str = ""

    @property
    def applicability(self) -> dict[str, str]:
        """By the names that the file and a manual both use."""
        return {name: getattr(self, name) for name in ("applies_to", *_LISTS)}


def write_manifest(manifest: Manifest) -> str:
    def table(**values: object) -> str:
        stated = ((name, value) for name, value in values.items() if value)
        # JSON's strings, numbers and booleans are valid TOML, but for the one control character that JSON leaves bare.
        lines = "".join(f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in stated)
        return lines.replace("\x7f", "\\u007f")

    head = table(format=FORMAT, title=manifest.title, **manifest.applicability, sample=manifest.is_sample)
    return head + "".join(f"\n[[vehicles]]\n{table(**vars(vehicle))}" for vehicle in manifest.vehicles)


def read_manifest(text: str) -> Manifest:
    """Raises ValueError with the cause."""
    # The TOML reader slows with the square of a dotted key's depth.
    if any(line.count(".") > MOST_DOTS_A_LINE for line in text.split("\n")):
        raise ValueError(f"a line has more than {MOST_DOTS_A_LINE} dots")
    stated = tomllib.loads(text)
    if stated.get("format") not in READABLE_FORMATS:
        raise ValueError(f"it is not in format {FORMAT} or an earlier one; a newer Baybook may have written it")
    listed = stated.get("vehicles")
    if not isinstance(listed, list) or not listed or not all(isinstance(vehicle, dict) for vehicle in listed):
        raise ValueError("it lists no [[vehicles]]")
    vehicles = tuple(map(_vehicle, listed))
    if not all(slug(vehicle.make) and slug(vehicle.model) for vehicle in vehicles):
        raise ValueError("each make and model needs a letter or a digit")
    applies_to = _words(stated, "applies_to", 200) if stated.get("applies_to") else ""
    lists = {name: _list(stated, name) for name in _LISTS if stated.get(name)}
    return Manifest(_words(stated, "title", 200), vehicles, applies_to, stated.get("sample") is True, **lists)


def _vehicle(table: dict[str, Any]) -> PackVehicle:
    features = {name: _words(table, name, LONGEST_VALUE) for name in FEATURES if table.get(name)}
    return PackVehicle(_words(table, "make", 60), _words(table, "model", 120), _year(table), **features)


def _list(table: dict[str, Any], name: str) -> str:
    listed = _words(table, name, LONGEST_LIST)
    try:
        read_list(listed)
    except ValueError as error:
        raise ValueError(f"{name}: {str(error).removesuffix('.')}") from None
    return listed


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
