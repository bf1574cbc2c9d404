"""Finds the floor for a point of the plan, which is all that the protocol gives."""

import math

import numpy as np
import shapely

from sim.ship.layout import OUTSIDE, Layout
from sim.ship.walls import Place, Walls, walk

_FOLLOWED = 3.0  # m; a longer move is a jump
_OFF_COURSE = 0.3  # m by which our walls may hold a body off the engine's point


class Floors:
    def __init__(self, layout: Layout, walls: Walls) -> None:
        self._layout, self._walls = layout, walls
        self._floors = np.array([space.floor for space in layout.spaces], object)
        self._all_open = np.ones(len(layout.openings), np.bool_)

    def nearest(self, x: float, y: float, z: float | None) -> Place:
        """The nearest point of any floor. With no z it is the nearest in plan, and of several the lowest."""
        point, spaces = shapely.Point(x, y), self._layout.spaces
        away = shapely.distance(self._floors, point)
        heights = np.array([space.elevation for space in spaces])
        for stair in range(len(self._layout.ship.rooms), len(spaces)):
            heights[stair] = spaces[stair].floor_z(x, y)
        space = int(np.lexsort((heights, away if z is None else np.hypot(away, heights - z)))[0])
        x, y = shapely.get_coordinates(shapely.shortest_line(point, self._floors[space]))[1].tolist()
        return Place(space, x, y, float(spaces[space].floor_z(x, y)))

    def reached(self, start: Place, x: float, y: float) -> Place:
        """Following the body from where it was tells a stair from the room beneath it."""
        if math.hypot(x - start.x, y - start.y) <= _FOLLOWED:
            end = walk(self._walls, self._all_open, start, x - start.x, y - start.y)
            if end.space != OUTSIDE and math.hypot(x - end.x, y - end.y) <= _OFF_COURSE:
                return end
        return self.nearest(x, y, start.z)
