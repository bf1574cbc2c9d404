"""The hit test. A shot is a straight line, and a body an upright cylinder."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.ship.layout import Layout
from sim.ship.rays import Vector, ahead, along, stretches
from sim.ship.walls import Place

BODY_RADIUS = 0.25  # m

_ARM = 1.0  # m from the body's axis to the muzzle, at most
_LOWEST, _HIGHEST = 0.1, 2.0  # m of the muzzle above the floor


class Targets(NamedTuple):
    """A row for each of the crowd's."""

    position: NDArray[np.float64]  # (n, 3), on the floor
    space: NDArray[np.int32]
    height: NDArray[np.float64]  # 0 for one who cannot be hit


class Path(NamedTuple):
    space: int  # in which it starts
    start: Vector
    end: Vector
    hit: int | None  # a row of the targets


def muzzle_of(layout: Layout, ajar: NDArray[np.float32], place: Place, offset: Vector) -> tuple[int, Vector]:
    """Its space and its point. It is kept within arm's reach, and on the body's side of any wall."""
    scale = _ARM / max(math.hypot(*offset[:2]), _ARM)
    z = place.z + min(max(offset[2], _LOWEST), _HIGHEST)
    axis, held = (place.x, place.y, z), (place.x + scale * offset[0], place.y + scale * offset[1], z)
    last = stretches(layout, ajar, place.space, axis, held)[-1]
    return last.space, along(axis, held, last.ends if last.ends == 1 else (last.begins + last.ends) / 2)


def trace(
    layout: Layout,
    ajar: NDArray[np.float32],
    targets: Targets,
    muzzle: tuple[int, Vector],
    direction: Vector,
    reach: float,
) -> Path:
    space, start = muzzle
    end = ahead(start, direction, reach)
    parts = stretches(layout, ajar, space, start, end)
    (rows,) = (np.isin(targets.space, [part.space for part in parts]) & (targets.height > 0)).nonzero()
    shares = _entries(targets.position[rows], targets.height[rows], start, end)
    if len(rows) and shares.min() <= parts[-1].ends:
        return Path(space, start, along(start, end, shares.min()), int(rows[shares.argmin()]))
    return Path(space, start, along(start, end, parts[-1].ends), None)


def _entries(
    feet: NDArray[np.float64], heights: NDArray[np.float64], start: Vector, end: Vector
) -> NDArray[np.float64]:
    """The share of the line at which it enters each body, or infinity."""
    step, offsets = np.subtract(end, start), feet - start
    flat = max(float(step[:2] @ step[:2]), 1e-12)
    nearest = offsets[:, :2] @ step[:2] / flat
    to_spare = BODY_RADIUS**2 - ((offsets[:, :2] - np.outer(nearest, step[:2])) ** 2).sum(axis=1)
    half = np.sqrt(np.maximum(to_spare, 0) / flat)
    rise = step[2] if abs(step[2]) > 1e-9 else 1e-9
    foot, head = offsets[:, 2] / rise, (offsets[:, 2] + heights) / rise
    enters = np.maximum(np.maximum(nearest - half, np.minimum(foot, head)), 0)
    leaves = np.minimum(nearest + half, np.maximum(foot, head))
    return np.where((to_spare > 0) & (enters <= leaves), enters, np.inf)
