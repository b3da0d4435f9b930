"""What one printed torque pass asks for."""

from dataclasses import dataclass
from decimal import Decimal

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
