"""Whether a body could have walked from one place to another, and where there is room for one to stand."""

import heapq
import math
from collections import deque

import numpy as np
from numpy.typing import NDArray

from sim.crowd.person import MUSTERED, WAITING
from sim.crowd.spares import free_places
from sim.kernel import Rows
from sim.ship.layout import OUTSIDE, Layout
from sim.ship.walls import Place, Walls, walk

_NEAR_ENOUGH = 0.15  # m; two bodies that slide along a wall in steps of different lengths end this far apart
_PAST_AN_EXIT = 0.6  # m; a walk stops at its first step outside
_STRIDE = 0.45  # m, of the search for a way round
_STRIDES = [(_STRIDE * math.cos(turn * math.tau / 8), _STRIDE * math.sin(turn * math.tau / 8)) for turn in range(8)]
_MOST_STOPS = 120  # that one search goes on from, so that no pose costs a tick
_HASTE = 2.0  # how much more the way left weighs than the way gone
_APART = 0.5  # m between centres


def find_walk(
    walls: Walls, passable: NDArray[np.bool_], start: Place, end: Place, longest: float
) -> tuple[Place, float] | None:
    """Where a walk of at most this length arrives, and its length. The way need not be straight."""
    queue, seen = [(0.0, 0.0, start)], {_cell(start)}
    for _ in range(_MOST_STOPS):
        if not queue or _between(start, end) > longest:
            break
        _, gone, here = heapq.heappop(queue)
        if here is start or _between(here, end) < 2 * _STRIDE:
            reached = walk(walls, passable, here, end.x - here.x, end.y - here.y)
            if _is_at(reached, end):
                return reached, gone + _between(here, end)
        for dx, dy in _STRIDES:
            there = walk(walls, passable, here, dx, dy)
            further, left = gone + _between(here, there), _between(there, end)
            if there.space != OUTSIDE and further + left <= longest and _cell(there) not in seen:
                seen.add(_cell(there))
                heapq.heappush(queue, (further + _HASTE * left, further, there))
    return None


def free_spot(layout: Layout, barred: NDArray[np.bool_], people: Rows, wanted: Place) -> Place:
    """The place itself if nobody stands there, or else the nearest that is free, if need be in a room beyond."""
    others = people[(people["state"] >= WAITING) & (people["state"] <= MUSTERED)]
    beside = others[others["space"] == wanted.space]
    if not (np.hypot(beside["x"] - wanted.x, beside["y"] - wanted.y) < _APART).any():
        return wanted
    queue, seen = deque([(wanted.space, (wanted.x, wanted.y))]), {wanted.space, OUTSIDE}
    while queue:
        space, around = queue.popleft()
        for x, y in free_places(layout, space, around, others)[:1].tolist():
            return Place(space, x, y, float(layout.spaces[space].floor_z(x, y)))
        for opening, shut in zip(layout.openings, barred.tolist(), strict=True):
            for near, far in ((opening.left, opening.right), (opening.right, opening.left)):
                if near == space and far not in seen and not shut:
                    seen.add(far)
                    queue.append((far, opening.middle))
    return wanted


def _is_at(reached: Place, end: Place) -> bool:
    if OUTSIDE in (reached.space, end.space):
        return reached.space == end.space and math.dist(reached[1:], end[1:]) < _PAST_AN_EXIT
    return math.dist(reached[1:], end[1:]) < _NEAR_ENOUGH


def _between(one: Place, other: Place) -> float:
    return math.hypot(other.x - one.x, other.y - one.y)


def _cell(place: Place) -> tuple[int, int, int]:
    return place.space, round(place.x / _STRIDE * 1.5), round(place.y / _STRIDE * 1.5)
