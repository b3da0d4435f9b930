"""What one printed torque pass asks for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from procedures.core.format.document import Block, Document, PlacedStep, Torque
from procedures.core.measures.angles import torques_and_angles
from procedures.core.measures.fasteners import could_be_the_same
from procedures.core.measures.printed import TOTAL
from procedures.core.measures.quantities import Quantity, agree


@dataclass(frozen=True)
class TorquePass:
    """A pass may give a torque, an angle, both, or only words ("back off to zero")."""

    printed: str
    torque: Quantity | None
    angle: Quantity | None

    @property
    def newton_metres(self) -> tuple[Decimal, Decimal] | None:
        return self.torque.in_base() if self.torque else None


def figures_of(printed: str) -> list[Quantity]:
    """A pass's torques and angles, less the running total in "60°, total 180°". An unclear value leaves none."""
    figures = torques_and_angles(printed)
    clear = [figure for figure in figures if isinstance(figure, Quantity)]
    if len(clear) < len(figures):
        return []
    return [one for one in clear if one is clear[0] or not TOTAL.search(printed[max(one.start - 30, 0) : one.start])]


def figures_differ(figures: list[Quantity]) -> bool:
    """Whether these torques, or these angles, are more than one value and its conversions."""
    values = {(figure.unit, figure.low, figure.high) for figure in figures}
    return len({figure.unit for figure in figures}) < len(values) or not all(agree(figures[0], one) for one in figures)


def read_pass(printed: str) -> TorquePass:
    """A value in N·m is used as it stands, unless it is a conversion that contradicts the value before it."""
    quantities = figures_of(printed)
    torques = [quantity for quantity in quantities if quantity.unit.dimension == "torque"]
    sound = [quantity for quantity in torques if agree(torques[0], quantity)]
    torque = min(sound, key=lambda quantity: quantity.unit.symbol != "N·m", default=None)
    angle = next((quantity for quantity in quantities if quantity.unit.dimension == "angle"), None)
    return TorquePass(printed, torque, angle)


def blocks_to_quote(document: Document) -> Iterator[tuple[PlacedStep | None, Block]]:
    """For sheets and search. Quoted away from its step, a torque must say if a later line adds an angle to it."""
    torques = [(placed, block) for placed, block in document.blocks() if isinstance(block, Torque)]
    notes: dict[int, str] = {}
    # Those of the present section since its last line of angles.
    waiting: list[int] = []
    for index, (placed, torque) in enumerate(torques):
        before = torques[index - 1][0] if index else None
        if not (placed and before and placed.section is before.section):
            waiting = []
        elif not any(read_pass(printed).torque for printed in torque.passes):
            # "Turn all the bolts 90°" may be for several kinds of bolt.
            alike = [
                at for at in waiting if torque.fastener and could_be_the_same(torque.fastener, torques[at][1].fastener)
            ]
            notes |= dict.fromkeys([index - 1, *alike], f"More may follow: see {placed.name}")
            waiting = []
        waiting.append(index)
    for index, (placed, torque) in enumerate(torques):
        yield placed, replace(torque, passes=(*torque.passes, notes[index])) if index in notes else torque
    yield from ((placed, block) for placed, block in document.blocks() if not isinstance(block, Torque))
