"""Straight lines through the ship, from space to space."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.ship.layout import OUTSIDE, Layout, Space
from sim.ship.outline import WALL

Vector = tuple[float, float, float]

_CLEAR = 0.5  # how far a door must be open for a line to pass


class Stretch(NamedTuple):
    """The part of a line that lies in one space, in shares of its length."""

    space: int
    begins: float
    ends: float


def stretches(layout: Layout, ajar: NDArray[np.float32], space: int, start: Vector, end: Vector) -> list[Stretch]:
    """As far as the first wall, shut door, floor, deckhead or exit. The line passes over furniture."""
    found, reached = [], 0.0
    for _ in range(len(layout.openings) + 1):
        leaves, index = first_edge(layout.spaces[space], start, end, reached)
        stops = _between_decks(layout.spaces[space], start, end, reached, min(leaves, 1.0))
        found.append(Stretch(space, reached, stops))
        if stops < leaves or index == WALL or ajar[index] < _CLEAR:
            break
        opening, reached = layout.openings[index], leaves
        space = opening.right if space == opening.left else opening.left
        if space == OUTSIDE or along(start, end, reached)[2] > opening.sill + opening.height:
            break
    return found


def along(start: Vector, end: Vector, share: float) -> Vector:
    x, y, z = (float(a + share * (b - a)) for a, b in zip(start, end, strict=True))
    return x, y, z


def ahead(start: Vector, direction: Vector, distance: float) -> Vector:
    scale = distance / math.hypot(*direction)
    x, y, z = (float(a + scale * b) for a, b in zip(start, direction, strict=True))
    return x, y, z


def first_edge(space: Space, start: Vector, end: Vector, reached: float) -> tuple[float, int]:
    """How far along the line it next leaves the space, and the opening that it leaves by, or else WALL."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    (x, y), (step_x, step_y) = (space.edges[:, 0] - start[:2]).T, (space.edges[:, 1] - space.edges[:, 0]).T
    outwards = dx * step_y - dy * step_x  # the floor is on each edge's left
    divisor = np.maximum(outwards, 1e-12)
    along_line, along_edge = (x * step_y - y * step_x) / divisor, (x * dy - y * dx) / divisor
    crossed = (outwards > 1e-12) & (np.abs(along_edge - 0.5) <= 0.5 + 1e-9) & (along_line >= reached - 1e-6)
    along_line = np.where(crossed, along_line, np.inf)
    first = int(along_line.argmin())
    return float(along_line[first]), int(space.edge_openings[first])


def _between_decks(space: Space, start: Vector, end: Vector, begins: float, ends: float) -> float:
    """How far the line goes before it meets the floor or the deckhead, up to `ends`."""
    points = along(start, end, begins), along(start, end, ends)
    first, last = (z - float(space.floor_z(x, y)) for x, y, z in points)
    if 0 <= last <= space.height:
        return ends
    if not 0 <= first <= space.height:
        return begins
    return begins + (ends - begins) * (min(max(last, 0.0), space.height) - first) / (last - first)
