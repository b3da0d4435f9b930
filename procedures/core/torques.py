"""What one printed torque pass asks for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from procedures.core.document import Block, Document, PlacedStep, Torque
from procedures.core.quantities import Quantity, agree, find_quantities


@dataclass(frozen=True)
class TorquePass:
    """A pass may give a torque, an angle, both, or only words ("back off to zero")."""

    printed: str
    torque: Quantity | None
    angle: Quantity | None

    @property
    def newton_metres(self) -> tuple[Decimal, Decimal] | None:
        return self.torque.in_base() if self.torque else None


def read_pass(printed: str) -> TorquePass:
    """A figure in N·m is used as it stands, unless it is a conversion that contradicts the figure before it."""
    quantities = find_quantities(printed)
    torques = [quantity for quantity in quantities if quantity.unit.dimension == "torque"]
    sound = [quantity for quantity in torques if agree(torques[0], quantity)]
    torque = min(sound, key=lambda quantity: quantity.unit.symbol != "N·m", default=None)
    angle = next((quantity for quantity in quantities if quantity.unit.dimension == "angle"), None)
    return TorquePass(printed, torque, angle)


def blocks_to_quote(document: Document) -> Iterator[tuple[PlacedStep | None, Block]]:
    """For sheets and search. Quoted away from its step, a torque must say if a later line adds an angle to it."""
    torques = [(placed, block) for placed, block in document.blocks() if isinstance(block, Torque)]
    for (placed, torque), (later_step, later) in pairwise([*torques, (None, Torque("", ()))]):
        is_same_section = placed and later_step and placed.section is later_step.section
        if later_step and is_same_section and not any(read_pass(printed).torque for printed in later.passes):
            torque = replace(torque, passes=(*torque.passes, f"More may follow: see {later_step.name}"))
        yield placed, torque
    yield from ((placed, block) for placed, block in document.blocks() if not isinstance(block, Torque))
