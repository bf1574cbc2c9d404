"""What is known of the air at a point, and how a hazard video stores each part of it."""

import numpy as np
from msgspec import Struct

from sim.hazard.grid import LogCode
from sim.kernel import Rows, record


class Quantity(Struct, frozen=True):
    """Its value is `ambient` plus `sign` times an excess, and the excess is what is stored, in a log code."""

    name: str
    unit: str
    ambient: float
    sign: int
    knee: float
    ceiling: float

    @property
    def code(self) -> LogCode:
        return LogCode(self.knee, self.ceiling)


# Gases are by volume.
QUANTITIES = {
    quantity.name: quantity
    for quantity in (
        Quantity("extinction", "1/m", 0.0, 1, 0.05, 100.0),
        Quantity("temperature", "°C", 20.0, 1, 15.0, 1500.0),
        Quantity("co", "ppm", 0.0, 1, 100.0, 100_000.0),
        Quantity("co2", "%", 0.04, 1, 0.5, 30.0),
        Quantity("hcn", "ppm", 0.0, 1, 20.0, 10_000.0),
        Quantity("hcl", "ppm", 0.0, 1, 50.0, 100_000.0),
        Quantity("o2", "%", 20.9, -1, 2.0, 20.9),
    )
}

MOLAR_MASSES = {"co": 28.01, "co2": 44.01, "hcn": 27.03, "hcl": 36.46, "o2": 32.0}  # g/mol

AIR = record(**dict.fromkeys(QUANTITIES, "f8"), radiant_kw="f8")  # the flux from flames is per m²

_CLEAN = np.array([(*(quantity.ambient for quantity in QUANTITIES.values()), 0.0)])


def clean_air(count: int) -> Rows:
    return _CLEAN.repeat(count, axis=0).view(AIR)[:, 0]
