"""Finds what an eye can see, by looking from its own space through every opening that is not shut.

Each space gets a window: the rectangle of the view, in tangents, beyond which nothing of it shows.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from render.mesh import Vectors
from render.scene import View
from render.whereabouts import Whereabouts
from sim.kernel import kernel
from sim.ship.layout import OUTSIDE, Layout

_IN_DOORWAY = 0.25  # m from an opening within which the eye may see through it whichever way it looks
_MOST_APART = 0.1  # m between two eyes of one head
_PARALLEL = 1e-4  # radians
_CUTAWAY_SLOPE = 0.5  # of the line from the roof's edge up to an eye, above which the roof is taken off
_SHUT = math.inf, -math.inf, math.inf, -math.inf  # the window of a space that is not seen
_NONE_SEEN = np.zeros(0, np.intp), np.zeros(0)


class Portals(NamedTuple):
    """The openings. The open air counts as one more space, after the last."""

    ends: Vectors  # (n, 4): x and y of each end
    heights: Vectors  # (n, 2): z of the sill and of the lintel
    sides: NDArray[np.int32]  # (n, 2): the spaces on the left and on the right
    starts: NDArray[np.int32]  # for each space, where its part of `listed` begins
    listed: NDArray[np.int32]


class Sight(NamedTuple):
    space: int  # the eye's
    eye: Vectors  # from the origin
    axes: Vectors
    windows: Vectors  # (spaces + 1, 4): left, right, down and up
    seen: NDArray[np.bool_]  # for each space, and last for the open air
    through: NDArray[np.bool_]  # for each opening
    cutaway: bool  # the ship is shown without its roof
    slack: float = 0.0  # m from `eye` to the real eyes, if this is the sight of two

    def ranked(
        self, feet: Vectors, spaces: NDArray[np.int32], lift: float, radius: float
    ) -> tuple[NDArray[np.intp], Vectors]:
        """Of balls centred `lift` above these points, those that can be seen, nearest first, and their distances."""
        numbers, distances = np.empty(len(feet), np.intp), np.empty(len(feet))
        count = _measure(self.eye, self.axes, self.windows, feet, spaces, lift, radius + self.slack, numbers, distances)
        if not count:
            return _NONE_SEEN
        order = distances[:count].argsort()
        return numbers.take(order), distances.take(order)


def joined(sights: Sequence[Sight]) -> Sight | None:
    """All that either of two eyes sees, if they are close together in one space and look the same way."""
    if len(sights) != 2:
        return None
    one, other = sights
    apart = math.dist(one.eye.tolist(), other.eye.tolist())
    if one.space != other.space or apart > _MOST_APART or not _are_parallel(one.axes, other.axes):
        return None
    eye, windows, seen, through = one.eye.copy(), one.windows.copy(), one.seen.copy(), one.through.copy()
    _merge(eye, windows, seen, through, other.eye, other.windows, other.seen, other.through)
    return Sight(one.space, eye, one.axes, windows, seen, through, one.cutaway, apart / 2)


def runs_of(chosen: NDArray[np.bool_]) -> NDArray[np.intp]:
    """(n, 2): where each unbroken run of chosen spaces starts and stops."""
    return np.flatnonzero(np.append(chosen, False) != np.append(False, chosen)).reshape(-1, 2)


class Lookout:
    def __init__(self, layout: Layout, origin: Vectors) -> None:
        self._layout, self._origin = layout, origin
        openings, outside = layout.openings, len(layout.spaces)
        sides = np.array([(opening.left, opening.right) for opening in openings], np.int32).reshape(-1, 2)
        sides[sides == OUTSIDE] = outside
        self._whereabouts = Whereabouts(layout)
        boxes = self._whereabouts.boxes
        self._extent = np.array([boxes[:, :2].min(axis=0), boxes[:, 2:4].max(axis=0)]) - origin[:2]
        self._roof = boxes[:, 5].max() - origin[2]
        order = sides.argsort(axis=None)
        self.portals = Portals(
            (np.array([opening.line for opening in openings]).reshape(-1, 2, 2) - origin[:2]).reshape(-1, 4),
            np.array([(opening.sill, opening.sill + opening.height) for opening in openings]).reshape(-1, 2)
            - origin[2],
            sides,
            np.searchsorted(sides.ravel()[order], np.arange(outside + 2)).astype(np.int32),
            (order // 2).astype(np.int32),
        )

    def look(self, view: View, ajar: NDArray[np.float32]) -> Sight:
        """In a cutaway every space is seen."""
        outside = len(self._layout.spaces)
        space = self._whereabouts.space_at(*map(float, view.pose.position.tolist()))
        eye, axes = view.pose.position - self._origin, np.array(view.pose.axes, np.float64, order="C")
        windows, through = np.empty((outside + 1, 4)), np.zeros(len(ajar), np.bool_)
        seen = np.empty(outside + 1, np.bool_)
        cutaway, space = space is None and self._looks_down_on_rooms(eye), outside if space is None else space
        if cutaway:
            windows[:], seen[:] = view.frustum, True
        else:
            _shut_all_but(space, tuple(map(float, view.frustum)), windows, seen)
            _flood(self.portals, ajar, eye, axes, windows, through, seen)
        return Sight(space, eye, axes, windows, seen, through, cutaway)

    def _looks_down_on_rooms(self, eye: Vectors) -> bool:
        beside = float(np.maximum(self._extent[0] - eye[:2], eye[:2] - self._extent[1]).max())
        return bool(eye[2] - self._roof > _CUTAWAY_SLOPE * max(beside, 0))


def _are_parallel(axes: Vectors, others: Vectors) -> bool:
    return axes.tobytes() == others.tobytes() or bool(np.abs(axes - others).max() <= _PARALLEL)


@kernel
def _merge(
    eye: Vectors,
    windows: Vectors,
    seen: NDArray[np.bool_],
    through: NDArray[np.bool_],
    other_eye: Vectors,
    other_windows: Vectors,
    other_seen: NDArray[np.bool_],
    other_through: NDArray[np.bool_],
) -> None:
    for axis in range(3):
        eye[axis] = (eye[axis] + other_eye[axis]) / 2
    for opening in range(len(through)):
        through[opening] |= other_through[opening]
    for space in range(len(seen)):
        if other_seen[space]:
            seen[space] = True
            for low in (0, 2):
                windows[space, low] = min(windows[space, low], other_windows[space, low])
                windows[space, low + 1] = max(windows[space, low + 1], other_windows[space, low + 1])


@kernel
def _shut_all_but(own: int, frustum: tuple[float, ...], windows: Vectors, pending: NDArray[np.bool_]) -> None:
    for space in range(len(windows)):
        window, pending[space] = windows[space], space == own
        window[0], window[1], window[2], window[3] = frustum if space == own else _SHUT


@kernel
def _flood(
    portals: Portals,
    ajar: NDArray[np.float32],
    eye: Vectors,
    axes: Vectors,
    windows: Vectors,
    through: NDArray[np.bool_],
    pending: NDArray[np.bool_],
) -> None:
    """Widens the windows of the neighbours of each pending space, until none grows. It leaves the seen ones marked."""
    growing = True
    while growing:
        growing = False
        for space in range(len(pending)):
            if not pending[space]:
                continue
            pending[space] = False
            for slot in range(portals.starts[space], portals.starts[space + 1]):
                opening = portals.listed[slot]
                if ajar[opening] <= 0:
                    continue
                side = 0 if portals.sides[opening, 0] == space else 1
                left, right, down, up = _outline(portals, opening, side, eye, axes)
                left, right = max(left, windows[space, 0]), min(right, windows[space, 1])
                down, up = max(down, windows[space, 2]), min(up, windows[space, 3])
                if left < right and down < up:
                    through[opening] = True
                    beyond = portals.sides[opening, 1 - side]
                    window = windows[beyond]
                    if left < window[0] or right > window[1] or down < window[2] or up > window[3]:
                        window[0], window[1] = min(left, window[0]), max(right, window[1])
                        window[2], window[3] = min(down, window[2]), max(up, window[3])
                        pending[beyond] = growing = True
    for space in range(len(pending)):
        pending[space] = windows[space, 0] < windows[space, 1]


@kernel
def _outline(
    portals: Portals, opening: int, side: int, eye: Vectors, axes: Vectors
) -> tuple[float, float, float, float]:
    """The rectangle that an opening covers in the view, which is empty if the eye is not on this side of it."""
    ends, heights = portals.ends[opening], portals.heights[opening]
    x, y, dx, dy = ends[0] - eye[0], ends[1] - eye[1], ends[2] - ends[0], ends[3] - ends[1]
    width = math.hypot(dx, dy)
    before, along = (dy * x - dx * y) / width * (1 - 2 * side), -(dx * x + dy * y) / width
    if abs(before) < _IN_DOORWAY and abs(along - width / 2) < width / 2 + _IN_DOORWAY:
        return -math.inf, math.inf, -math.inf, math.inf
    left, right, down, up = math.inf, -math.inf, math.inf, -math.inf
    if before <= 0:
        return left, right, down, up
    last_x = last_y = last_depth = 0.0
    for corner in range(5):
        end, level = (corner + 1) // 2 % 2, corner // 2 % 2
        view_x, view_y, depth = _in_view(axes, x + end * dx, y + end * dy, heights[level] - eye[2])
        if corner > 0 and (depth > 0) != (last_depth > 0):
            # This edge passes beside the eye, so the opening runs out of the view in that direction.
            share = last_depth / (last_depth - depth)
            far_x, far_y = 1e9 * (last_x + share * (view_x - last_x)), 1e9 * (last_y + share * (view_y - last_y))
            left, right, down, up = min(left, far_x), max(right, far_x), min(down, far_y), max(up, far_y)
        if depth > 0:
            left, right = min(left, view_x / depth), max(right, view_x / depth)
            down, up = min(down, view_y / depth), max(up, view_y / depth)
        last_x, last_y, last_depth = view_x, view_y, depth
    return left, right, down, up


@kernel
def _measure(
    eye: Vectors,
    axes: Vectors,
    windows: Vectors,
    feet: Vectors,
    spaces: NDArray[np.int32],
    lift: float,
    radius: float,
    numbers: NDArray[np.intp],
    distances: Vectors,
) -> int:
    count = 0
    for index in range(len(feet)):
        window = windows[spaces[index]]
        if window[0] >= window[1]:
            continue
        x, y, depth = _in_view(axes, feet[index, 0] - eye[0], feet[index, 1] - eye[1], feet[index, 2] + lift - eye[2])
        seen = (
            depth > -radius
            and window[0] * depth - x < radius * _secant(window[0])
            and x - window[1] * depth < radius * _secant(window[1])
            and window[2] * depth - y < radius * _secant(window[2])
            and y - window[3] * depth < radius * _secant(window[3])
        )
        if seen:
            numbers[count], distances[count] = index, math.sqrt(x * x + y * y + depth * depth)
            count += 1
    return count


@kernel
def _secant(tangent: float) -> float:
    return math.sqrt(1 + tangent * tangent)


@kernel
def _in_view(axes: Vectors, x: float, y: float, z: float) -> tuple[float, float, float]:
    """Right, up and ahead."""
    return (
        x * axes[0, 0] + y * axes[1, 0] + z * axes[2, 0],
        x * axes[0, 1] + y * axes[1, 1] + z * axes[2, 1],
        -(x * axes[0, 2] + y * axes[1, 2] + z * axes[2, 2]),
    )
