"""Flood water. Its surface is a space's floor plan lifted onto a plane, so it cannot leave that space."""

import math

import moderngl
import numpy as np
import shapely
from numpy.typing import NDArray

from files.cache import cached
from render.ambience import lean_of
from render.finishes import GLASS
from render.mesh import Mesh, Vectors
from render.shaders import UNITS, Resources, compile_program
from render.sight import Sight, runs_of
from render.tables import table_texture, write_table
from sim.feed import Reading
from sim.ship.layout import Layout

_DRY = 0.0, 0.0, -1e4, 0.0  # a plane far below any deck


class Water:
    def __init__(self, ctx: moderngl.Context, layout: Layout, origin: Vectors) -> None:
        self._origin = origin
        self._resources = Resources()
        keep = self._resources.keep
        vertices = cached(layout.ship, _floors, layout, origin)
        self._starts = np.searchsorted(vertices["space"], np.arange(len(layout.spaces) + 2))
        plans = np.column_stack([vertices["position"][:, :2], vertices["space"]])
        program = keep(compile_program(ctx, "water", "water"))
        self._surfaces = keep(ctx.vertex_array(program, [(keep(ctx.buffer(plans)), "2f f", "position", "space")]))
        self._centroids = shapely.get_coordinates(shapely.centroid([space.floor for space in layout.spaces]))
        self._centroids -= origin[:2]
        self._planes = np.tile(_DRY, (len(layout.spaces) + 1, 1))  # z as a * x + b * y + c; the open air is last
        self._wet = np.zeros(len(self._planes), np.bool_)
        self._flooded = False
        self._table = keep(table_texture(ctx, self._planes))

    def prepare(self, reading: Reading) -> None:
        """Binds the table of planes, by which everything under water is tinted."""
        if reading.latest.water_levels is not None or self._flooded:
            self._place(reading)
            self._flooded = bool(self._wet.any())
            write_table(self._table, self._planes)
        self._table.use(UNITS["waters"])

    def covers(self, sight: Sight) -> bool:
        """Whether the eye is under water."""
        if not self._flooded:
            return False
        (a, b, c, _), (x, y, z) = self._planes[sight.space].tolist(), sight.eye.tolist()
        return bool(self._wet[sight.space] and z < a * x + b * y + c)

    def draw(self, sight: Sight) -> None:
        """It needs blending, and both faces."""
        if not self._flooded:
            return
        for first, last in self._starts[runs_of(self._wet & sight.seen)].tolist():
            self._surfaces.render(first=first, vertices=last - first)

    def release(self) -> None:
        self._resources.release()

    def _place(self, reading: Reading) -> None:
        levels, earlier = reading.latest.water_levels, reading.previous.water_levels
        self._planes[:], self._wet[:] = _DRY, False
        if levels is None:
            return
        if earlier is not None:
            levels = levels + (1 - reading.blend) * np.nan_to_num(earlier - levels)
        heel, _, trim = lean_of(reading)
        slope, wet = (math.tan(trim), -math.tan(heel)), np.flatnonzero(np.isfinite(levels))
        self._wet[wet], self._planes[wet, :2] = True, slope
        self._planes[wet, 2] = levels[wet] - self._origin[2] - self._centroids[wet] @ slope


def _floors(layout: Layout, origin: Vectors) -> NDArray[np.void]:
    mesh = Mesh()
    for index, space in enumerate(layout.spaces):
        mesh.enter(index)
        mesh.level(space.floor, space.elevation, GLASS)
    return mesh.vertices(origin)
