"""Rows kept for people whom an instructor may put aboard. They count in no result until then."""

import dataclasses
import math

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.kernel import Rows
from sim.scenario.model import Group, Scenario
from sim.ship.layout import Layout
from sim.ship.model import Point
from sim.ship.walls import BODY_CLEARANCE

_SPACING = 0.55  # m between centres
_SPREAD = 40  # spacings from the chosen point to the farthest place tried


def with_spares(scenario: Scenario, count: int) -> Scenario:
    """With one more group, the last, whose time to enter never comes."""
    if not count:
        return scenario
    layout = scenario.layout
    # Where they wait is seen by nobody, but whoever starts in a cabin is given its lifejacket.
    room = max(
        range(len(layout.ship.rooms)),
        key=lambda index: (layout.spaces[index].kind != "cabin", layout.spaces[index].clear_floor.area),
    )
    spares = Group(
        name="placed", deck=layout.ship.rooms[room].deck, count=count, rooms=(room,), entry_times=(math.inf,) * count
    )
    return dataclasses.replace(scenario, groups=(*scenario.groups, spares))


def free_places(layout: Layout, room: int, around: Point, others: Rows) -> NDArray[np.float64]:
    """Points of the room's floor where there is room to stand among `others`, the nearest first."""
    across, along = np.mgrid[-_SPREAD : _SPREAD + 1, -_SPREAD : _SPREAD + 1].reshape(2, -1)
    offsets = _SPACING * np.column_stack([along + across % 2 / 2, across * math.sqrt(3) / 2])
    points = around + offsets[np.argsort(np.hypot(*offsets.T), kind="stable")]
    points = points[shapely.contains_xy(layout.spaces[room].clear_floor.buffer(-BODY_CLEARANCE), *points.T)]
    for x, y in others[others["space"] == room][["x", "y"]].tolist():
        points = points[np.hypot(points[:, 0] - x, points[:, 1] - y) >= _SPACING]
    return np.asarray(points)
