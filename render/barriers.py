"""The red and white tapes across openings that are barred."""

import math

import moderngl
import numpy as np
from numpy.typing import NDArray

from render.finishes import Finish
from render.mesh import Mesh, Vectors
from render.programs import Programs
from render.props import PLACEMENT, Prop, Scatter, sides_of
from render.sight import Sight
from sim.ship.layout import Layout

_LENGTH = 0.3  # m of tape with one stripe of each colour, before it is stretched to fit
_HEIGHTS, _BREADTH, _SLANT = (0.65, 1.15), 0.09, 0.06
_CLEARANCE = 0.07  # m from the opening's line, which keeps it in front of a door's frame and handle
_RED, _WHITE = Finish(0xD8261C, glow=0.1), Finish(0xF4F4F0, glow=0.1)


class Barriers:
    def __init__(self, ctx: moderngl.Context, programs: Programs, layout: Layout, origin: Vectors) -> None:
        self._layout, self._origin = layout, origin
        self._prop = Prop(ctx, programs, _tape_shape())
        self._tapes = Scatter(self._prop, max(_HEIGHTS) + _LENGTH)
        self._shown: tuple[int, ...] = ()

    def prepare(self, openings: tuple[int, ...]) -> None:
        if openings != self._shown:
            self._shown = openings
            self._tapes.place([self._across(opening) for opening in openings])

    def draw(self, sight: Sight) -> None:
        self._tapes.draw(sight)

    def release(self) -> None:
        self._prop.release()

    def _across(self, index: int) -> NDArray[np.void]:
        """A tape on each side, so that a shut door hides neither."""
        opening = self._layout.openings[index]
        count = math.ceil(opening.width / _LENGTH)
        pieces = []
        for space, frame in sides_of(self._layout, index):
            axes = frame.axes * [[opening.width / count / _LENGTH], [1], [1]]
            for number in range(count):
                foot = frame.place((opening.width * number / count, _CLEARANCE, 0)) - self._origin
                pieces.append((foot, space, axes))
        return np.array(pieces, PLACEMENT)


def _tape_shape() -> NDArray[np.void]:
    """Along x, and facing +y."""
    mesh, half = Mesh(), _LENGTH / 2
    for bottom in _HEIGHTS:
        top = bottom + _BREADTH
        for start, finish in ((-_SLANT / 2, _RED), (half - _SLANT / 2, _WHITE)):
            corners = (half, 0, bottom), (0, 0, bottom), (_SLANT, 0, top), (half + _SLANT, 0, top)
            mesh.quad(np.add(corners, (start, 0, 0)), finish)
    return mesh.vertices()
