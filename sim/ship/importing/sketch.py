"""What a plan holds, whatever its format: lines and words on layers."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NoReturn

import shapely
from shapely.geometry.base import BaseGeometry

from files.errors import InputError

_MOST_PLACES = 3  # named in one remark


@dataclass(frozen=True)
class Stroke:
    layer: str
    shape: BaseGeometry  # a line; a polygon, for a filled area; a point, for a text or a marker
    z: float = 0.0
    text: str = ""
    is_arc: bool = False
    is_wall: bool = False  # the polygon is a wall's body, whatever its layer
    width: float = 0.0  # of a wide polyline


Roles = dict[str, list[Stroke]]


@dataclass
class Sketch:
    """One file, in its own units."""

    source: str
    strokes: list[Stroke]
    unit: float | None = None  # m, as the file declares it
    remarks: list[str] = field(default_factory=list)


@dataclass
class Sheet:
    """One deck, in metres, with its strokes sorted by role. It speaks of places as the drawing has them."""

    source: str
    name: str
    unit: float
    roles: Roles
    elevation: float | None = None
    origin: tuple[float, float] = (0.0, 0.0)  # m, what was taken from the drawing's coordinates
    _remarks: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def strokes(self, *roles: str) -> list[Stroke]:
        return [stroke for role in roles for stroke in self.roles.get(role, []) if not stroke.text]

    def texts(self, *roles: str) -> list[Stroke]:
        return [stroke for role in roles for stroke in self.roles.get(role, []) if stroke.text]

    def place(self, shape: BaseGeometry) -> str:
        spot = shape.centroid if shape.geom_type == "LineString" else shapely.point_on_surface(shape)
        x, y = (round((at + shift) / self.unit, 2) + 0.0 for at, shift in zip(spot.coords[0], self.origin, strict=True))
        return f"({x:.12g}, {y:.12g})"

    def remark(self, stroke: Stroke, message: str) -> None:
        self._remarks.setdefault((stroke.layer, message), []).append(self.place(stroke.shape))

    def refuse(self, stroke: Stroke, message: str) -> NoReturn:
        raise InputError(f'{self.source}: layer "{stroke.layer}", at {self.place(stroke.shape)}: {message}')

    def remarks(self) -> list[str]:
        """One sentence for each thing that was done on a layer, however often."""
        lines = []
        for (layer, message), repeated in self._remarks.items():
            places = list(Counter(repeated))
            more = f" and {len(places) - _MOST_PLACES} more" if len(places) > _MOST_PLACES else ""
            lines.append(f'{self.source}: layer "{layer}", at {", ".join(places[:_MOST_PLACES])}{more}: {message}')
        return lines
