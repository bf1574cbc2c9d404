"""A portable extinguisher: which fire it reaches, and how hard it hits."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from shapely import LineString, union_all

from sim.commands import Extinguish, StartFire
from sim.hazard.live.suppression import OUT_KW, Blaze
from sim.ship.layout import Layout
from sim.snapshot import Plume

THROW = 4.0  # m
EMPTYING_TIME = 10.0  # s
_RATING_KW = 500.0  # the biggest fire that it puts out
_LEFT_OF_BIGGER = 0.5  # the share of a bigger one that is left when it is empty
_NOZZLE_HEIGHT = 1.0  # m
_LEAST_AJAR = 0.5  # of a door that it is aimed through


class Discharge(NamedTuple):
    end: float
    plume: Plume
    target: int | None  # which of the fires
    decay: float  # per second, of that fire's power


def discharge(
    command: Extinguish, blazes: Sequence[Blaze], layout: Layout, ajar: NDArray[np.float32], time: float
) -> Discharge:
    nozzle = (*command.position, float(layout.spaces[command.room].floor_z(*command.position)) + _NOZZLE_HEIGHT)
    within_throw = [
        (distance, number)
        for number, blaze in enumerate(blazes)
        if not blaze.is_out
        and (distance := math.dist(command.position, blaze.fire.position)) <= THROW
        and _has_clear_aim(command, blaze.fire, layout, ajar)
    ]
    if not within_throw:
        return Discharge(time + EMPTYING_TIME, Plume("extinguisher", nozzle, command.room), None, 0.0)
    _, target = min(within_throw)
    fire = blazes[target].fire
    base = (*fire.position, float(layout.spaces[fire.room].floor_z(*fire.position)))
    # A fire of the full rating goes out with a little to spare.
    left = 0.8 * OUT_KW / _RATING_KW if blazes[target].size_kw <= _RATING_KW else _LEFT_OF_BIGGER
    return Discharge(
        time + EMPTYING_TIME, Plume("extinguisher", nozzle, command.room, base), target, -math.log(left) / EMPTYING_TIME
    )


def _has_clear_aim(command: Extinguish, fire: StartFire, layout: Layout, ajar: NDArray[np.float32]) -> bool:
    """Within one room, or through an open door into the next."""
    if command.position == fire.position:
        return command.room == fire.room
    jet, rooms = LineString([command.position, fire.position]), {command.room, fire.room}
    joined = len(rooms) == 1 or any(
        {way.left, way.right} == rooms and ajar[index] >= _LEAST_AJAR and jet.intersects(LineString(way.line))
        for index, way in enumerate(layout.openings)
    )
    return joined and union_all([layout.spaces[room].floor for room in rooms]).buffer(1e-3).covers(jet)
