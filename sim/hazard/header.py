"""What a hazard video says about itself. These names are stored in files, so they may be added to but never changed.

Each quantity is a video track of its own, with its own frame times. A frame is one grey picture, in which the blocks
lie one below another at the left edge, each as its nine layers from the lowest, each layer as its rows from the first.
A track leaves out any layer that only repeats the one before it.
"""

import itertools
import math
import zlib
from typing import Annotated, Literal, TypeVar

import numpy as np
import shapely
from msgspec import Meta, Struct
from numpy.typing import NDArray

from sim.hazard.air import Quantity
from sim.hazard.grid import LAYERS
from sim.ship.layout import Flight, Space

FORMAT = 1

_SMALLEST_SIDE = 16  # pixels; FFV1 cuts a picture into slices
_MOST_PIXELS = 2**27

_Pixel = TypeVar("_Pixel", bound=np.generic)
_Count = Annotated[int, Meta(ge=1)]
Box = tuple[float, float, float, float, float, float]  # the least x, y and z, then the greatest


class Block(Struct, frozen=True):
    """A box of cells. The fields mean what those of a `Patch` do, in the video's own coordinates."""

    origin: tuple[float, float]
    cell: Annotated[float, Meta(gt=0)]
    rows: _Count
    columns: _Count
    floor: float
    top: float
    heights: Annotated[tuple[float, ...], Meta(min_length=LAYERS, max_length=LAYERS)]

    def __post_init__(self) -> None:
        if not _ascending(self.heights):
            raise ValueError("the layers' heights must ascend")

    def centres(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The x of each column and the y of each row."""
        x, y = self.origin
        return x + (np.arange(self.columns) + 0.5) * self.cell, y + (np.arange(self.rows) + 0.5) * self.cell


class Compartment(Struct, frozen=True):
    """The shape of a room or stair in which the fire was computed."""

    name: str
    outline: str  # WKT
    elevation: float
    height: float
    flight: Flight | None = None

    @classmethod
    def of(cls, space: Space) -> "Compartment":
        outline = shapely.to_wkt(space.floor, rounding_precision=6)
        return cls(space.name, outline, space.elevation, space.height, space.flight)

    def space(self) -> Space:
        floor = shapely.from_wkt(self.outline, on_invalid="ignore")
        if not isinstance(floor, shapely.Polygon):
            floor = shapely.Polygon()
        edges, openings = np.empty((0, 2, 2)), np.empty(0, np.int32)
        return Space(self.name, "plain", 0, self.elevation, self.height, floor, edges, openings, flight=self.flight)


class Track(Struct, frozen=True):
    quantity: Quantity
    times_ms: Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(min_length=1)]  # of its frames
    repeats: tuple[Annotated[int, Meta(ge=1)], ...] = ()  # the layers left out, counted through all the blocks

    def __post_init__(self) -> None:
        if not _ascending(self.times_ms):
            raise ValueError("the frames' times must ascend")
        if not (self.quantity.knee > 0 and self.quantity.ceiling > 0):
            raise ValueError("a code's knee and ceiling must be above 0")

    def stored_shape(self, blocks: tuple[Block, ...]) -> tuple[int, int]:
        height = sum(LAYERS * block.rows for block in blocks) - sum(blocks[n // LAYERS].rows for n in self.repeats)
        return max(height, _SMALLEST_SIDE), picture_shape(blocks)[1]

    def stored_rows(self, blocks: tuple[Block, ...]) -> NDArray[np.intp]:
        """For each row of a whole picture, the row of a stored frame that holds it."""
        rows: list[int] = []
        repeats = set(self.repeats)
        for layer in range(LAYERS * len(blocks)):
            count, stored = blocks[layer // LAYERS].rows, rows[-1] + 1 if rows else 0
            rows += rows[-count:] if layer in repeats else range(stored, stored + count)
        return np.pad(np.array(rows, np.intp), (0, picture_shape(blocks)[0] - len(rows)))


class FireHistory(Struct, frozen=True):
    """A fire that begins at the first time. Its power is linear between times, and holds after the last."""

    position: tuple[float, float, float]
    times: Annotated[tuple[float, ...], Meta(min_length=1)]
    power_kw: tuple[Annotated[float, Meta(ge=0)], ...]
    radiant_share: Annotated[float, Meta(ge=0, le=1)]

    def __post_init__(self) -> None:
        if len(self.times) != len(self.power_kw) or not _ascending(self.times):
            raise ValueError("a fire needs one power for each of its ascending times")


class Header(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    source: str  # what computed it, for people to read
    coordinates: Literal["ship", "case"]  # a case's are its own, and a scenario says where they lie on the ship
    blocks: Annotated[tuple[Block, ...], Meta(min_length=1)]
    tracks: Annotated[tuple[Track, ...], Meta(min_length=1)]  # in the order of the video streams
    # A picture of little-endian int32, deflated: each cell's compartment (0 if there are none), or -1 for solid.
    regions: bytes
    compartments: tuple[Compartment, ...] = ()
    fires: tuple[FireHistory, ...] = ()
    # A case has no compartments. Its air is what lies in some mesh and in no solid; a thin wall is a flat solid.
    meshes: tuple[Box, ...] = ()
    solids: tuple[Box, ...] = ()
    assumptions: tuple[str, ...] = ()  # for people to read

    def __post_init__(self) -> None:
        if (pixels := math.prod(picture_shape(self.blocks))) > _MOST_PIXELS:
            raise ValueError(f"a frame has {pixels:,} pixels, and the limit is {_MOST_PIXELS:,}")
        rows = [block.rows for block in self.blocks for _ in range(LAYERS)]
        for track in self.tracks:
            if not (_ascending(track.repeats) and all(n < len(rows) and rows[n] == rows[n - 1] for n in track.repeats)):
                raise ValueError("a layer can only repeat one of its own size")

    def region_picture(self) -> NDArray[np.int32]:
        shape = picture_shape(self.blocks)
        return np.frombuffer(zlib.decompressobj().decompress(self.regions, 4 * math.prod(shape)), "<i4").reshape(shape)


def pack_regions(picture: NDArray[np.int32]) -> bytes:
    return zlib.compress(picture.astype("<i4").tobytes())


def picture_shape(blocks: tuple[Block, ...]) -> tuple[int, int]:
    height, width = sum(LAYERS * block.rows for block in blocks), max(block.columns for block in blocks)
    return max(height, _SMALLEST_SIDE), max(width, _SMALLEST_SIDE)


def split_picture(picture: NDArray[_Pixel], blocks: tuple[Block, ...]) -> list[NDArray[_Pixel]]:
    """A view of each block's cells, as (LAYERS, rows, columns)."""
    starts = itertools.accumulate((LAYERS * block.rows for block in blocks), initial=0)
    return [
        picture[start : start + LAYERS * block.rows].reshape(LAYERS, block.rows, -1)[:, :, : block.columns]
        for start, block in zip(starts, blocks, strict=False)
    ]


def _ascending(values: tuple[float, ...]) -> bool:
    return all(first < second for first, second in itertools.pairwise(values))
