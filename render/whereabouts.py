"""Finds the space that holds an eye. It answers as `Layout.space_at` does, but with one call for most points."""

import numpy as np
import shapely
from numpy.typing import NDArray

from render.mesh import Vectors
from sim.kernel import kernel
from sim.ship.layout import Layout

_NOWHERE, _UNSURE = -1, -2
_HAIR = 1e-5  # m from a wall, a floor or a deckhead, within which the layout must decide


class Whereabouts:
    def __init__(self, layout: Layout) -> None:
        self._layout, floors = layout, [space.floor for space in layout.spaces]
        levels = [
            (space.elevation, space.elevation + space.height + (space.flight.rise if space.flight else 0.0))
            for space in layout.spaces
        ]
        self.boxes = np.column_stack([shapely.bounds(floors), levels])  # least x and y, most x and y, least and most z
        rings, owners = shapely.get_rings(floors, return_index=True)
        corners, ring = shapely.get_coordinates(rings, return_index=True)
        joined = ring[:-1] == ring[1:]
        self._edges = np.column_stack([corners[:-1], corners[1:]])[joined]
        self._starts = np.searchsorted(owners[ring[:-1][joined]], np.arange(len(floors) + 1))

    def space_at(self, x: float, y: float, z: float) -> int | None:
        index = _last_holder(self.boxes, self._starts, self._edges, x, y, z)
        if index == _NOWHERE:
            return None
        return self._layout.space_at(x, y, z) if index == _UNSURE or self._layout.spaces[index].flight else index


@kernel
def _last_holder(boxes: Vectors, starts: NDArray[np.intp], edges: Vectors, x: float, y: float, z: float) -> int:
    """The last space that has the point over its floor, and between its lowest and its highest."""
    for index in range(len(boxes) - 1, -1, -1):
        box = boxes[index]
        if min(z - box[4], box[5] - z, x - box[0], box[2] - x, y - box[1], box[3] - y) < -_HAIR:
            continue
        if min(z - box[4], box[5] - z) < _HAIR:
            return _UNSURE
        inside = False
        for edge in range(starts[index], starts[index + 1]):
            ax, ay, bx, by = edges[edge, 0] - x, edges[edge, 1] - y, edges[edge, 2] - x, edges[edge, 3] - y
            cross = ax * by - ay * bx
            if abs(cross) < _HAIR and ax * bx + ay * by < _HAIR:
                return _UNSURE
            if (ay > 0) != (by > 0) and (cross > 0) == (by > 0):
                inside = not inside
        if inside:
            return index
    return _NOWHERE
