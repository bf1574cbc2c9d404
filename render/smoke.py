"""The smoke on the graphics card: the tiles of every volume in one 3D texture, with a table to find them by."""

from collections.abc import Sequence
from typing import NamedTuple

import moderngl
import numpy as np
import shapely
from numpy.typing import NDArray

from render.mesh import Vectors
from render.packing import atlas_width, pack
from render.shaders import UNITS, Resources
from render.sight import Sight
from render.smoke_tiles import Tile, cut_tiles, load_cutter, whole_tile
from render.tables import table_texture, write_table
from sim.hazard.grid import LAYERS, Patch, SmokeVolume
from sim.ship.layout import Layout

_TILE_ROWS = 8  # of the table, as `smoke.glsl` reads them
_LAMP_LAYER = LAYERS - 2  # whose smoke stands for all that lies under the lamps
_LAMP_PATH = 0.5  # m of it that their light is taken to cross: the layer is deeper, but much is scattered onwards
_MOST_SHADE = 0.85


class _Frame(NamedTuple):
    codes: NDArray[np.uint8]
    extinction: NDArray[np.float16]  # as it lies in the texture
    smoky: NDArray[np.bool_]  # for each tile
    shaded: Vectors  # m² of each tile's lamplight that the smoke takes


class SmokeTexture:
    def __init__(self, ctx: moderngl.Context, layout: Layout, origin: Vectors) -> None:
        self._ctx, self._layout, self._origin = ctx, layout, origin
        self._resources = Resources()
        self._tiles: dict[Patch, list[Tile]] = {}
        bounds = shapely.bounds([space.floor for space in layout.spaces])
        self._areas = np.append((bounds[:, 2:] - bounds[:, :2]).prod(axis=1), np.inf)  # which tiles cover
        self._cutaway = False
        self._arrange(())
        load_cutter()

    def prepare(self, volumes: Sequence[SmokeVolume], sights: Sequence[Sight], seen: NDArray[np.bool_]) -> None:
        """Uploads what is new and seen. Then `smoky` says which seen spaces hold smoke, with the cutaway last."""
        patches, cutaway = tuple(volume.patch for volume in volumes), any(sight.cutaway for sight in sights)
        if patches != self._patches or cutaway > self._cutaway:
            self._cutaway |= cutaway
            self._arrange(patches)
        shown = []
        for shelf, volume in zip(self._shelves, volumes, strict=True):
            if np.count_nonzero(in_sight := seen.take(shelf.spaces)):
                shelf.upload(volume, self._texture)
                if len(tiles := (in_sight & shelf.smoky).nonzero()[0]):
                    shelf.rows[tiles, 2, 3] = volume.blend
                    shown.append((shelf.spaces[tiles], shelf.rows[tiles], shelf.shaded(volume.blend)[tiles]))
        if shown:
            spaces, rows, shaded = map(np.concatenate, zip(*shown, strict=True))
            self._list_tiles(spaces, rows, shaded, sights[0].eye)
        elif self._listed:
            self._list_tiles(np.zeros(0, np.intp), np.zeros((0, _TILE_ROWS, 4), np.float32), np.zeros(0), sights[0].eye)
        self._texture.use(UNITS["smoke"])
        self._table.use(UNITS["tiles"])

    def shows_in(self, sight: Sight) -> bool:
        return self._listed and bool((self.smoky & sight.seen).any())

    def release(self) -> None:
        self._resources.release()

    def _arrange(self, patches: tuple[Patch, ...]) -> None:
        self._resources.release()
        self._patches, outside = patches, len(self._layout.spaces)
        self._tiles = {patch: self._tiles.get(patch) or cut_tiles(patch, self._layout) for patch in patches}
        groups = [self._tiles[patch] + ([whole_tile(patch, outside)] if self._cutaway else []) for patch in patches]
        width, height = atlas_width([tile.size for tiles in groups for tile in tiles]), 0
        self._shelves = []
        for patch, tiles in zip(patches, groups, strict=True):
            self._shelves.append(_Shelf(patch, tiles, width, height, self._origin))
            height += self._shelves[-1].height
        self._texture = self._resources.keep(self._ctx.texture3d((width, max(height, 1), LAYERS), 2, dtype="f2"))
        self._texture.repeat_x = self._texture.repeat_y = self._texture.repeat_z = False
        rows = outside + 1 + _TILE_ROWS * sum(map(len, groups))
        self._table = self._resources.keep(table_texture(self._ctx, np.zeros((rows, 4))))
        self.smoky, self._listed = np.zeros(outside + 1, np.bool_), False

    def _list_tiles(self, spaces: NDArray[np.intp], rows: NDArray[np.float32], shaded: Vectors, eye: Vectors) -> None:
        """The table opens with each space's first row, its count of tiles, and the share of its lamplight that is lost.

        Tiles of clean air are left out.
        """
        # A space's tiles are marched in this order, and the nearest must give the smoke its colour.
        gaps = np.maximum(rows[:, 0, :3] - eye, eye - rows[:, 1, :3]).max(axis=1)
        rows = rows[np.lexsort((gaps, spaces))]
        counts = np.bincount(spaces, minlength=len(self.smoky))
        index = np.zeros((len(counts), 4), np.float32)
        index[:, 0], index[:, 1] = len(counts) + _TILE_ROWS * (counts.cumsum() - counts), counts
        index[:, 2] = _MOST_SHADE * np.minimum(np.bincount(spaces, shaded, len(counts)) / self._areas, 1)
        write_table(self._table, np.concatenate([index, rows.reshape(-1, 4)]))
        self.smoky, self._listed = counts > 0, len(spaces) > 0


class _Shelf:
    """The rows of the texture that one volume's tiles fill."""

    def __init__(self, patch: Patch, tiles: Sequence[Tile], width: int, bottom: int, origin: Vectors) -> None:
        corners, self.height = pack([tile.size for tile in tiles], width)
        self._bottom = bottom
        self._cells = np.full((LAYERS, self.height, width), -1, np.intp)
        self._owners = np.zeros((self.height, width), np.intp)
        self.spaces = np.array([tile.space for tile in tiles], np.intp)
        self.rows = _describe(patch, tiles, np.add(np.reshape(corners, (-1, 2)), (0, bottom)), origin)
        for number, (tile, (x, y)) in enumerate(zip(tiles, corners, strict=True)):
            part = np.s_[y : y + tile.size[1], x : x + tile.size[0]]
            self._cells[:, part[0], part[1]], self._owners[part] = tile.cells, number
        self.smoky = np.zeros(len(tiles), np.bool_)
        self._frames: list[_Frame] = []

    def upload(self, volume: SmokeVolume, texture: moderngl.Texture3D) -> None:
        known = {id(frame.codes): frame for frame in self._frames}
        wanted = volume.before, volume.after
        if not self.height or [id(codes) for codes in wanted] == [id(frame.codes) for frame in self._frames]:
            return
        self._frames = before, after = [known.get(id(codes)) or self._decode(codes, volume) for codes in wanted]
        self.smoky = before.smoky | after.smoky
        both = np.stack([before.extinction, after.extinction], axis=-1)
        texture.write(both, (0, self._bottom, 0, texture.width, self.height, LAYERS))

    def shaded(self, blend: float) -> Vectors:
        """For each tile."""
        before, after = self._frames
        return before.shaded + blend * (after.shaded - before.shaded)

    def _decode(self, codes: NDArray[np.uint8], volume: SmokeVolume) -> _Frame:
        tiled, values = np.append(codes, np.uint8(0)).take(self._cells), volume.code.values()
        smoky = np.zeros(len(self.spaces), np.bool_)
        smoky[self._owners[tiled.max(axis=0) > 0]] = True
        lost = (-np.expm1(-_LAMP_PATH * values) * volume.patch.cell**2).take(tiled[_LAMP_LAYER])
        shaded = np.bincount(self._owners.ravel(), lost.ravel(), len(smoky)).astype(np.float64)
        return _Frame(codes, values.astype(np.float16).take(tiled), smoky, shaded)


def _describe(patch: Patch, tiles: Sequence[Tile], corners: NDArray[np.intp], origin: Vectors) -> NDArray[np.float32]:
    """`corners` are the tiles' own in the texture."""
    sizes = np.reshape([tile.size for tile in tiles], (-1, 2))
    starts = np.array(patch.origin) - origin[:2] + patch.cell * np.reshape([tile.corner for tile in tiles], (-1, 2))
    heights, rows = patch.heights - origin[2], np.zeros((len(tiles), _TILE_ROWS, 4), np.float32)
    rows[:, 0, :2], rows[:, 0, 2] = starts, patch.floor - origin[2]
    rows[:, 1, :2], rows[:, 1, 2] = starts + patch.cell * sizes, patch.top - origin[2]
    rows[:, 2, :2], rows[:, 2, 2] = corners - starts / patch.cell, 1 / patch.cell
    rows[:, 3, :2], rows[:, 3, 2:] = corners + 0.5, corners + sizes - 0.5
    rows[:, 4:6], rows[:, 6:] = heights[:-1].reshape(2, 4), (1 / np.maximum(np.diff(heights), 1e-3)).reshape(2, 4)
    return rows
