"""Gives each space its own copy of its part of a patch.

A tile holds the cells of one space, and wherever a cell is not that space's, the value of the nearest that is. Plain
texture filtering within a tile thus never reaches through a wall, and smoke stays as thick right up to the wall.
"""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.hazard.grid import NO_SPACE, Patch
from sim.kernel import kernel
from sim.ship.layout import Layout

_FARTHEST_FILL = 16  # cells
_PLAN_FIRST = 3  # cells filled within a layer before any is taken from another, as smoke differs most with height


class Tile(NamedTuple):
    space: int
    corner: tuple[int, int]  # its first column and row in the patch
    cells: NDArray[np.intp]  # (LAYERS, rows, columns): indices into the flattened grid, or -1 for clean air

    @property
    def size(self) -> tuple[int, int]:
        return self.cells.shape[2], self.cells.shape[1]


def cut_tiles(patch: Patch, layout: Layout) -> list[Tile]:
    mask = np.array(patch.mask, np.int32, order="C")  # a read-only one would be compiled for separately
    spaces = np.flatnonzero(np.bincount(mask[mask >= 0])[: len(layout.spaces)]).tolist()
    bounds = shapely.bounds([layout.spaces[space].floor for space in spaces]).reshape(-1, 2, 2)
    corners = np.add(np.floor((bounds - patch.origin) / patch.cell).astype(int), [[0], [1]]).clip(0, mask.shape[:0:-1])
    tiles = []
    for space, ((left, low), (right, high)) in zip(spaces, corners.tolist(), strict=True):
        cells = np.empty((len(mask), high - low, right - left), np.intp)
        if _cut(mask, space, left, low, cells):
            tiles.append(Tile(space, (left, low), cells))
    return tiles


def load_cutter() -> None:
    """So that the frame in which smoke first shows need not wait for the compiled code."""
    _cut(np.zeros((0, 0, 0), np.int32), 0, 0, 0, np.zeros((0, 0, 0), np.intp))


def whole_tile(patch: Patch, space: int) -> Tile:
    """The patch as it is, for a cutaway, in which no walls stand between the eye and the smoke."""
    return Tile(
        space, (0, 0), np.where(patch.mask == NO_SPACE, -1, np.arange(patch.mask.size).reshape(patch.mask.shape))
    )


@kernel
def _cut(mask: NDArray[np.int32], space: int, left: int, low: int, cells: NDArray[np.intp]) -> bool:
    """Fills a tile's cells, unless none of them is the space's own."""
    (layers, rows, columns), missing = cells.shape, 0
    for layer in range(layers):
        for row in range(rows):
            first = (layer * mask.shape[1] + low + row) * mask.shape[2] + left
            for column in range(columns):
                own = mask[layer, low + row, left + column] == space
                cells[layer, row, column] = first + column if own else -1
                missing += not own
    if missing == cells.size:
        return False
    for spread in range(_FARTHEST_FILL):
        for layer_step, row_step, column_step in ((1, 0, 0), (0, 0, 1), (0, 1, 0)):
            if missing and not (layer_step and spread < _PLAN_FIRST):
                missing -= _spread(cells, layer_step, row_step, column_step)
    return True


@kernel
def _spread(cells: NDArray[np.intp], layer_step: int, row_step: int, column_step: int) -> int:
    """Fills and counts the cells that have a filled one a step before them, or else a step after."""
    (layers, rows, columns), count = cells.shape, 0
    for layer in range(layers):
        for row in range(rows):
            for column in range(columns):
                if cells[layer, row, column] != -1:
                    continue
                for way in (-1, 1):
                    z, y, x = layer + way * layer_step, row + way * row_step, column + way * column_step
                    if 0 <= z < layers and 0 <= y < rows and 0 <= x < columns and cells[z, y, x] >= 0:
                        cells[layer, row, column] = -2 - cells[z, y, x]  # negative for now, so that it goes no further
                        count += 1
                        break
    for index in range(cells.size if count else 0):
        if cells.flat[index] < -1:
            cells.flat[index] = -2 - cells.flat[index]
    return count
