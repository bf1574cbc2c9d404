"""The loose chairs, at their tables or wherever they have slid to."""

import moderngl
import numpy as np

from render.furniture import chair_shape
from render.mesh import Vectors
from render.programs import Programs
from render.props import Prop, draw_graded, upright
from render.quality import Quality
from render.shaders import Resources
from render.sight import Sight
from sim.feed import Reading
from sim.ship.furniture import chairs_of
from sim.ship.layout import Layout

_HALF_HEIGHT, _REACH = 0.45, 0.6  # m


class Chairs:
    def __init__(
        self, ctx: moderngl.Context, programs: Programs, layout: Layout, origin: Vectors, quality: Quality
    ) -> None:
        self._origin, self._detail_range = origin, quality.detail_range
        self._resources = Resources()
        self._near, self._far = (self._resources.keep(Prop(ctx, programs, chair_shape(soft))) for soft in (True, False))
        rows = np.array(
            [
                (x, y, space.elevation, heading, index)
                for index, space in enumerate(layout.spaces)
                for piece in space.furniture
                for x, y, heading in chairs_of(piece)
            ]
        ).reshape(-1, 5)
        self._at_tables, self._spaces = rows[:, :4], rows[:, 4].astype(np.int32)
        self._place(self._at_tables)

    def prepare(self, reading: Reading) -> None:
        previous, latest = reading.previous.chairs, reading.latest.chairs
        if latest is not None:
            back = (self._at_tables if previous is None else previous) - latest
            back[:, 3] = (back[:, 3] + np.pi) % (2 * np.pi) - np.pi
            self._place(latest + (1 - reading.blend) * back)
        elif self._placed is not self._at_tables:
            self._place(self._at_tables)

    def draw(self, sight: Sight) -> None:
        ranked = sight.ranked(self._feet, self._spaces, _HALF_HEIGHT, _REACH)
        draw_graded(self._near, self._far, self._placements, ranked, self._detail_range)

    def release(self) -> None:
        self._resources.release()

    def _place(self, chairs: Vectors) -> None:
        self._placed, self._feet = chairs, np.ascontiguousarray(chairs[:, :3] - self._origin)
        self._placements = upright(self._feet, chairs[:, 3], self._spaces)
