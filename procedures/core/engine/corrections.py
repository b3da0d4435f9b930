"""The specs that a newer revision has changed under a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from procedures.core.engine.step_matching import match_steps
from procedures.core.format.document import Branch, Document, PlacedStep, ToStep
from procedures.core.format.plain import branch_text
from procedures.core.measures.specs import Spec, block_specs, step_specs


@dataclass(frozen=True)
class Correction:
    """Only the specs that differ. `place` names a step, or else whatever holds them."""

    place: str
    old: tuple[str, ...]
    new: tuple[str, ...]


@dataclass(frozen=True)
class Comparison:
    old: Document
    new: Document

    @cached_property
    def matches(self) -> dict[str, PlacedStep]:
        return match_steps(self.old, self.new)

    def at(self, placed: PlacedStep) -> Correction | None:
        """`placed` is a step of the old document, perhaps with an earlier correction taken in."""
        match = self.matches.get(placed.key)
        was, now = step_specs(placed.step), step_specs(match.step) if match else ()
        old, new = _differing(was, now)
        # A limit means nothing apart from where it leads.
        if match and (was or now) and not self.replacement(placed):
            old, new = (*old, *_answers(placed)), (*new, *_answers(match))
        return Correction(placed.name, old, new) if old or new else None

    def replacement(self, placed: PlacedStep) -> PlacedStep | None:
        """The new step, if it can stand in for the old one: its answers must lead the same ways."""
        match = self.matches.get(placed.key)
        if match is None or len(placed.step.branches) != len(match.step.branches):
            return None
        pairs = list(zip(placed.step.branches, match.step.branches, strict=True))
        is_same = len(pairs) == 1 or all(self._lead_alike(placed, old, match, new) for old, new in pairs)
        return match if is_same else None

    def _lead_alike(self, placed: PlacedStep, old: Branch, match: PlacedStep, new: Branch) -> bool:
        if (old.when, old.is_repair) != (new.when, new.is_repair):
            return False
        if not (isinstance(old.target, ToStep) and isinstance(new.target, ToStep)):
            return old.target == new.target
        was, now = self.old.step_reached(placed, old), self.new.step_reached(match, new)
        # A step that was rewritten beyond recognition is known by its number.
        return was is now or bool(was and now and self.matches.get(was.key, was).key == now.key)

    @cached_property
    def outside_steps(self) -> list[Correction]:
        """Specs that no step of the old document holds: those of added steps, and of the sections' own text."""
        was, now = (
            [spec for section in one.sections for spec in block_specs(section.blocks)] for one in (self.old, self.new)
        )
        old, new = _differing(was, now)
        known = {match.key for match in self.matches.values()}
        added = [
            Correction(f"New step ({placed.name})", (), tuple(spec.text for spec in step_specs(placed.step)))
            for key, placed in self.new.steps.items()
            if key not in known and step_specs(placed.step)
        ]
        return [Correction("Outside the steps", old, new), *added] if old or new else added


def difference(old: PlacedStep, new: PlacedStep) -> Correction | None:
    was, now = _differing(step_specs(old.step), step_specs(new.step))
    return Correction(old.name, was, now) if was or now else None


def _differing(was: Sequence[Spec], now: Sequence[Spec]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if was == now:
        return (), ()
    shared = {*was} & {*now}
    old, new = ([spec for spec in specs if spec not in shared] for specs in (was, now))
    if not (old or new):
        # The same values in another order: two of them have changed places.
        old, new = list(was), list(now)
    return tuple(spec.text for spec in old), tuple(spec.text for spec in new)


def _answers(placed: PlacedStep) -> list[str]:
    return [f"{branch.label or 'Done'} → {branch_text(branch) or 'Finish'}" for branch in placed.step.branches]
