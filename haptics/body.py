"""Places on the wearer's torso, and which actuators make a place felt.

`around` is in degrees from the breastbone towards the wearer's left: 90 is the left side, 180 the spine and -90 the
right side. `height` runs from 0 at the waist to 1 at the shoulders.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Levels = NDArray[np.float64]  # one value for each actuator of a kind, in the order of their channels

# A nominal adult's torso, by which a step round the body is weighed against a step up it.
_GIRTH = 0.95
_LENGTH = 0.40
_AS_NEAR = 1.1  # an actuator within this ratio of the least distance ties with the nearest


@dataclass(frozen=True)
class Region:
    """A patch of the torso, or a point where both ranges are empty. `around` runs leftwards and may pass 180."""

    around: tuple[float, float]
    height: tuple[float, float]

    @staticmethod
    def point(around: float, height: float) -> "Region":
        return Region((around, around), (height, height))

    @property
    def is_point(self) -> bool:
        return self.around[0] == self.around[1] and self.height[0] == self.height[1]

    def turned(self, degrees: float) -> "Region":
        return Region((self.around[0] + degrees, self.around[1] + degrees), self.height)


# The 40 dots that bHaptics patterns are written for: the front and then the back, row by row from the top, and each
# row from the wearer's left.
DOTS = tuple(
    Region.point(around, 1 - row / 4)
    for columns in ((67.5, 22.5, -22.5, -67.5), (112.5, 157.5, -157.5, -112.5))
    for row in range(5)
    for around in columns
)


class Actuators:
    """The actuators of one kind on a vest, each at its (around, height)."""

    def __init__(self, places: Sequence[Sequence[float]]) -> None:
        self.around, self.height = np.array(places, np.float64).reshape(-1, 2).T
        columns, rows = np.unique(self.around % 360), np.unique(self.height)
        self._column_gap = float(np.diff(columns, append=columns[:1] + 360).max(initial=1.0))
        self._row_gap = float(np.diff(rows).max()) if len(rows) > 1 else np.inf

    def __len__(self) -> int:
        return len(self.around)

    @property
    def behind(self) -> NDArray[np.bool_]:
        """Which are on the back. One on the side seam counts as in front."""
        return np.abs((self.around + 180) % 360 - 180) > 90

    def inside(self, region: Region) -> NDArray[np.bool_]:
        across, up = self._offsets(region)
        return np.asarray((across == 0) & (up == 0))

    def shares(self, region: Region) -> Levels:
        """The share of a level that each actuator gives, for it to be felt in the region.

        A point between actuators is a phantom whose energy they split, so that the squares of their shares sum to 1
        (Israr and Poupyrev 2011, Tactile Brush). A patch drives all that it covers, and fades beyond its edge.
        """
        across, up = self._offsets(region)
        energy = np.maximum(1 - across / self._column_gap, 0) * np.maximum(1 - up / self._row_gap, 0)
        if not energy.any():
            energy[self.nearest(region)] = 1.0
        if region.is_point or energy.sum() < 1:
            energy /= max(energy.sum(), 1e-12)
        return np.asarray(np.sqrt(energy))

    def nearest(self, region: Region) -> NDArray[np.intp]:
        """The channel nearest to the region, and any that tie with it."""
        across, up = self._offsets(region)
        distance = np.hypot(across / 360 * _GIRTH, up * _LENGTH)
        return np.flatnonzero(distance <= _AS_NEAR * distance.min(initial=np.inf))

    def _offsets(self, region: Region) -> tuple[Levels, Levels]:
        """How far outside the region each actuator lies: in degrees round the body, and in height."""
        (first, last), (low, high) = region.around, region.height
        across = np.abs((self.around - (first + last) / 2 + 180) % 360 - 180) - (last - first) / 2
        return np.maximum(across, 0), np.abs(self.height - np.minimum(np.maximum(self.height, low), high))


def within(levels: Levels, lowest: float) -> Levels:
    """A level that is no finite number is a fault, and so is off."""
    return np.asarray(np.minimum(np.maximum(np.where(np.isfinite(levels), levels, 0.0), lowest), 1.0))
