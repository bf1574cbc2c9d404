"""A rigid shape that is drawn in many places at once."""

from bisect import bisect_left
from collections.abc import Sequence

import moderngl
import numpy as np
from numpy.typing import NDArray

from render.mesh import Frame, Vectors
from render.programs import Programs
from render.shaders import refill
from render.sight import Sight
from sim.ship.layout import OUTSIDE, Layout

PLACEMENT = np.dtype([("origin", "3f4"), ("space", "f4"), ("axes", "(3,3)f4")])  # each row of `axes` is one axis


class Prop:
    def __init__(self, ctx: moderngl.Context, programs: Programs, vertices: NDArray[np.void]) -> None:
        distinct, indices = np.unique(vertices.view(f"V{vertices.itemsize}"), return_inverse=True)
        self._buffers = ctx.buffer(distinct), ctx.buffer(indices.astype(np.uint32))
        self._placements = ctx.buffer(reserve=PLACEMENT.itemsize, dynamic=True)
        content = [
            (self._buffers[0], "3f 3f 3f 4f 4x4", "position", "normal", "pattern", "paint"),
            (self._placements, "3f f 9f/i", "origin", "space", "axes"),
        ]
        self._array = programs.drawing("prop", "surface", content, self._buffers[1])

    def draw(self, placements: NDArray[np.void]) -> None:
        if len(placements):
            refill(self._placements, placements)
            self._array.render(instances=len(placements))

    def release(self) -> None:
        for resource in (self._array, self._placements, *self._buffers):
            resource.release()


class Scatter:
    """A prop in places that seldom change, of which those in sight are drawn. It lies within `radius` of each."""

    def __init__(self, prop: Prop, radius: float) -> None:
        self._prop, self._radius = prop, radius
        self.place([])

    def place(self, groups: Sequence[NDArray[np.void]]) -> None:
        self._placements = np.concatenate([np.zeros(0, PLACEMENT), *groups])
        self._feet = np.ascontiguousarray(self._placements["origin"], np.float64)
        self._spaces = self._placements["space"].astype(np.int32)

    def draw(self, sight: Sight) -> None:
        if len(self._placements):
            seen, _ = sight.ranked(self._feet, self._spaces, 0.0, self._radius)
            self._prop.draw(self._placements.take(np.sort(seen)))


def draw_graded(
    near: Prop, far: Prop, placements: NDArray[np.void], ranked: tuple[NDArray[np.intp], Vectors], detail_range: float
) -> None:
    """Draws what `Sight.ranked` has found, in the finer shape as far as the range."""
    numbers, distances = ranked
    if len(numbers):
        seen, close = placements.take(numbers), bisect_left(distances, detail_range)
        near.draw(seen[:close])
        far.draw(seen[close:])


def sides_of(layout: Layout, index: int) -> list[tuple[int, Frame]]:
    """The space on each side of an opening, as a placement numbers it, and a frame on the sill that faces into it."""
    opening, open_air = layout.openings[index], len(layout.spaces)
    return [
        (open_air if space == OUTSIDE else space, Frame(start, end, opening.sill))
        for space, (start, end) in ((opening.left, opening.line), (opening.right, opening.line[::-1]))
    ]


def upright(feet: Vectors, headings: Vectors, spaces: NDArray[np.int32]) -> NDArray[np.void]:
    placements = np.zeros(len(feet), PLACEMENT)
    placements["origin"], placements["space"] = feet, spaces
    axes = placements["axes"]
    axes[:, 0, 0] = axes[:, 1, 1] = np.cos(headings)
    axes[:, 0, 1], axes[:, 1, 0], axes[:, 2, 2] = np.sin(headings), -np.sin(headings), 1
    return placements
