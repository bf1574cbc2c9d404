"""What is wrong with a plan, and where."""

from dataclasses import dataclass

import shapely

from files.errors import InputError
from sim.ship.model import Point, Ship


@dataclass(frozen=True)
class Fault:
    message: str  # names the item and the mend
    deck: int
    shape: shapely.Geometry  # the floor, line or point at fault
    is_error: bool = False  # the ship cannot be run; otherwise a warning

    @property
    def place(self) -> Point:
        is_line = isinstance(self.shape, shapely.LineString)
        spot = shapely.centroid(self.shape) if is_line else shapely.point_on_surface(self.shape)
        return spot.x, spot.y

    def whereabouts(self, ship: Ship) -> str:
        x, y = self.place
        return f'deck "{ship.decks[self.deck].name}" at ({x:.2f}, {y:.2f})'


class MisfitError(InputError):
    """A ship's parts do not fit together. It carries the ship, so that all of its faults can be shown."""

    ship: Ship
