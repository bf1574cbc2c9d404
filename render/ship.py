"""The ship on the graphics card: its structure, its light, its furniture and whatever else is loose in it."""

from collections import defaultdict
from collections.abc import Sequence

import moderngl
import numpy as np
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from files.cache import cached
from render import materials
from render.barriers import Barriers
from render.chairs import Chairs
from render.exterior import deck_outlines
from render.furniture import furniture_shape
from render.interior import fit_out
from render.kit import KitModel
from render.lamps import LightPlans, plan_light
from render.mesh import Vectors
from render.outside import Outside
from render.programs import Programs
from render.props import Prop, draw_graded, upright
from render.quality import Quality
from render.scorch import Stains
from render.shaders import UNITS, Resources
from render.sight import Sight
from render.tables import table_texture, write_table
from render.tags import Tags
from render.wreckage import Wreckage
from sim.feed import Reading
from sim.ship.furniture import Furniture
from sim.ship.layout import Layout, Space

_DETAIL_REACH = 18  # a fitting shows this many times as far off as finer shapes do, for each metre of its radius


class ShipModel:
    def __init__(
        self, ctx: moderngl.Context, programs: Programs, layout: Layout, origin: Vectors, quality: Quality
    ) -> None:
        self._resources = Resources()
        keep = self._resources.keep
        outlines = cached(layout.ship, deck_outlines, layout)
        vertices, placements, plans = cached(layout.ship, _build_interior, layout, outlines, origin)
        kit = ctx, programs, vertices, placements
        reach = _DETAIL_REACH * quality.detail_range
        self._interior = keep(KitModel(*kit, shadows=False, reach=reach, GLOSS=int(quality.fine_light)))
        self._shadows = keep(KitModel(*kit, shadows=True, reach=reach / 4)) if quality.fine_light else None

        size = plans.shelter.shape[1], plans.shelter.shape[0]
        self._ajar = keep(table_texture(ctx, np.zeros((len(layout.openings), 1))))
        self._doors = b""  # what that table holds
        self._textures: dict[str, moderngl.Texture | moderngl.TextureArray] = {
            "materials": keep(_material_texture(ctx, cached(layout.ship, materials.patterns), quality)),
            "lamplight": keep(ctx.texture(size, 4, plans.lamplight, dtype="f2")),
            "spaces": keep(table_texture(ctx, _space_table(layout, plans, origin))),
            "ajar": self._ajar,
        }
        self._stains = keep(Stains(ctx, layout, origin, plans))
        self._furniture = keep(_FurnitureModel(ctx, programs, layout, origin, quality))
        self._chairs = keep(Chairs(ctx, programs, layout, origin, quality))
        self._outside = keep(Outside(ctx, programs, layout, outlines, origin))
        self._barriers = keep(Barriers(ctx, programs, layout, origin))
        self._tags = keep(Tags(ctx, programs, layout, origin))
        self._wreckage = keep(Wreckage(ctx, programs, layout, origin))

    def prepare(self, reading: Reading, ajar: NDArray[np.float32]) -> None:
        """Sets the doors and the loose things, and binds the textures by which everything aboard is lit."""
        if (doors := ajar.tobytes()) != self._doors:
            write_table(self._ajar, ajar[:, None])
            self._doors = doors
        self._stains.prepare(reading.latest.blasts)
        self._chairs.prepare(reading)
        self._barriers.prepare(reading.latest.barriers)
        self._tags.prepare(reading.latest)
        self._wreckage.prepare(reading.latest)
        for name, texture in self._textures.items():
            texture.use(UNITS[name])

    def draw(self, sight: Sight) -> None:
        self._furniture.draw(sight)
        self._chairs.draw(sight)
        self._barriers.draw(sight)
        self._tags.draw(sight)
        self._wreckage.draw(sight)
        self._interior.draw(sight)
        self._outside.draw(sight)

    def draw_shadows(self, sight: Sight) -> None:
        """They are to be blended over the walls."""
        if self._shadows is not None:
            self._shadows.draw(sight)

    def release(self) -> None:
        self._resources.release()


class _FurnitureModel:
    """All pieces of one shape are drawn at once, and the far ones more simply."""

    def __init__(
        self, ctx: moderngl.Context, programs: Programs, layout: Layout, origin: Vectors, quality: Quality
    ) -> None:
        self._resources = Resources()
        self._detail_range = quality.detail_range
        keep = self._resources.keep
        alike: dict[tuple[str, float, float], list[tuple[int, Furniture]]] = defaultdict(list)
        for index, space in enumerate(layout.spaces):
            for piece in space.furniture:
                alike[piece.kind, piece.length, piece.width].append((index, piece))
        self._shapes = []
        for shape, pieces in alike.items():
            spaces = np.array([index for index, _ in pieces], np.int32)
            feet = np.array([(*piece.centre, layout.spaces[index].elevation) for index, piece in pieces]) - origin
            placements = upright(feet, np.array([piece.heading for _, piece in pieces]), spaces)
            near, far = (keep(Prop(ctx, programs, furniture_shape(*shape, soft))) for soft in (True, False))
            self._shapes.append((feet, spaces, float(np.linalg.norm([*shape[1:], 1.2])) / 2, placements, near, far))

    def draw(self, sight: Sight) -> None:
        for feet, spaces, radius, placements, near, far in self._shapes:
            draw_graded(near, far, placements, sight.ranked(feet, spaces, 0.6, radius), self._detail_range)

    def release(self) -> None:
        self._resources.release()


def _build_interior(
    layout: Layout, outlines: Sequence[BaseGeometry], origin: Vectors
) -> tuple[NDArray[np.void], Vectors, LightPlans]:
    interior = fit_out(layout, outlines)
    plans = plan_light(layout, interior.lamps, interior.windows, interior.twins, origin)
    return interior.kit.vertices(), interior.kit.placements(origin), plans


def _material_texture(ctx: moderngl.Context, patterns: NDArray[np.uint8], quality: Quality) -> moderngl.TextureArray:
    texture = ctx.texture_array((materials.SIZE, materials.SIZE, len(patterns)), 4, patterns)
    texture.build_mipmaps()
    # llvmpipe visits every texel under a pixel, which takes it seconds when a face is seen edge on.
    if "llvmpipe" not in ctx.info["GL_RENDERER"]:
        texture.anisotropy = quality.anisotropy
    return texture


def _space_table(layout: Layout, plans: LightPlans, origin: Vectors) -> Vectors:
    """Two rows for each space, as `lighting.glsl` reads them. The open air is last, and has no height."""
    rows = np.zeros((len(layout.spaces) + 1, 2, 4))
    size = np.array(plans.shelter.shape[::-1])
    rows[:-1, 0, :2], rows[:-1, 0, 2:] = plans.offsets / size, 1 / (plans.cell * size)
    rows[:-1, 1] = [(*_floor_plane(space, origin), space.height) for space in layout.spaces]
    return rows.reshape(-1, 4)


def _floor_plane(space: Space, origin: Vectors) -> Sequence[float]:
    """The floor's z as a * x + b * y + c."""
    if space.flight is None:
        return 0.0, 0.0, space.elevation - origin[2]
    corners = np.column_stack([np.array([*space.flight.foot, *space.flight.head]) - origin[:2], np.ones(4)])
    heights = space.elevation - origin[2] + np.array([0, 0, 1, 1]) * space.flight.rise
    return list(np.linalg.lstsq(corners, heights)[0])
