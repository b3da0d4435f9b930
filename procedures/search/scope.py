"""The vehicles that a search looks through, and their manuals."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from django.utils.functional import cached_property

from procedures.models import VehicleModel
from procedures.search.keys import shelf_of
from procedures.search.terms import all_spellings, words
from procedures.sql import fetch_all

_VEHICLES = """
    SELECT id, make, model, year, slug,
        ARRAY(SELECT manual_id FROM procedures_manual_vehicles WHERE vehiclemodel_id = vehicle.id)
    FROM procedures_vehiclemodel AS vehicle
    WHERE (SELECT %(chosen)s::bigint[]) IS NULL OR id = ANY((SELECT %(chosen)s::bigint[])::bigint[])
    ORDER BY make, model, year
"""


@dataclass(frozen=True)
class Scope:
    manuals_of: dict[VehicleModel, list[int]]
    is_everything: bool = False

    @cached_property
    def vehicles_of(self) -> dict[int, list[VehicleModel]]:
        """By manual."""
        found: dict[int, list[VehicleModel]] = {}
        for vehicle, manuals in self.manuals_of.items():
            for manual in manuals:
                found.setdefault(manual, []).append(vehicle)
        return found

    @cached_property
    def manuals(self) -> list[int]:
        return sorted(self.vehicles_of)

    @cached_property
    def shelves(self) -> list[int]:
        return sorted(set(map(shelf_of, self.manuals)))

    def only(self, vehicles: Iterable[VehicleModel]) -> "Scope":
        return Scope({vehicle: self.manuals_of.get(vehicle, []) for vehicle in vehicles})

    def narrowed_by(self, typed: list[str]) -> tuple["Scope", list[str]]:
        """The vehicles that the words name best, if any, and the words that are left."""
        # In "12 volt battery" the word is a unit.
        pairs = zip(["", *typed], typed, strict=False)
        free = {word for before, word in pairs if not re.fullmatch(r"[\d.]{1,3}", before)}
        named = {
            vehicle: free.intersection(all_spellings(str(vehicle)))
            for vehicle in self.manuals_of
            if free & _telling_words(vehicle.make, vehicle.model)
        }
        best = max(named.values(), key=len, default=set())
        narrowed = self.only(vehicle for vehicle, hit in named.items() if hit == best)
        return narrowed, [word for word in typed if word not in best]


def scope_of(vehicles: Sequence[VehicleModel] | None) -> Scope:
    """None is every vehicle."""
    chosen = None if vehicles is None else [vehicle.pk for vehicle in vehicles]
    manuals_of = {
        VehicleModel(id=pk, make=make, model=model, year=year, slug=slug): manuals
        for pk, make, model, year, slug, manuals in fetch_all(_VEHICLES, {"chosen": chosen})
    }
    return Scope(manuals_of, is_everything=vehicles is None)


@lru_cache(maxsize=10_000)
def _telling_words(make: str, model: str) -> frozenset[str]:
    """Any one of them names the vehicle. The X-Trail is "trail" or "xtrail"."""
    parts = words(model)
    telling = {*words(make)[:1], *[word for word in parts if len(word) > 1][:1], "".join(parts)}
    return frozenset(telling.intersection(all_spellings(f"{make} {model}")))
