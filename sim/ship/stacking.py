"""Finds spaces that stand in each other's way from one level to another. The crowd walks through them unawares."""

from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.ship.fault import Fault
from sim.ship.layout import Layout, Space

_HEADROOM = 1.8  # m
_DEPTH = 0.25  # m by which a stair's line may lie within its room


def find_intrusions(layout: Layout) -> Iterator[Fault]:
    """Floors that lie over each other with no headroom between them. Rooms of one deck are the joiner's to refuse."""
    spaces = layout.spaces
    floors = np.array([space.floor for space in spaces])
    lowest = np.array([space.elevation for space in spaces])
    highest = lowest + [space.flight.rise if space.flight else 0 for space in spaces]
    decks = np.array([-1 - number if space.flight else space.deck for number, space in enumerate(spaces)])
    first, second = shapely.STRtree(floors).query(floors)
    apart = np.maximum(lowest[first] - highest[second], lowest[second] - highest[first])
    near = (first < second) & (decks[first] != decks[second]) & (apart < _HEADROOM)
    for one, other in ((spaces[a], spaces[b]) for a, b in sorted(zip(first[near], second[near], strict=True))):
        shared = one.floor.intersection(other.floor)
        if (core := shared.buffer(-_DEPTH / 2 - 1e-3)).is_empty:
            continue
        corners = shapely.get_coordinates(core)
        above = _floor_heights(one, corners) - _floor_heights(other, corners)
        if above.min() < _HEADROOM and above.max() > -_HEADROOM:
            mend = "Cut the flight out of the room" if other.flight and not one.flight else "Move one of them"
            message = f"{_item(other)} overlaps {_item(one)}, with under {_HEADROOM} m between their floors. {mend}."
            yield Fault(message, one.deck, shared)


def _floor_heights(space: Space, points: NDArray[np.float64]) -> NDArray[np.float64]:
    if space.flight is None:
        return np.full(len(points), space.elevation)
    spots = shapely.points(points)
    from_foot, from_head = (
        shapely.distance(spots, shapely.LineString(line)) for line in (space.flight.foot, space.flight.head)
    )
    return np.asarray(space.elevation + space.flight.rise * from_foot / (from_foot + from_head))


def _item(space: Space) -> str:
    return f'{"stair" if space.flight else "room"} "{space.name}"'
