"""The interior as a kit: each distinct part is built once, and put in as many places as need it.

A part is cut into batches of a few triangles, kept in a texture. Every batch in sight is then an instance of one and
the same draw call, so a ship of thousands of rooms takes little to build, to hold or to draw.
"""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from render.materials import Material
from render.mesh import Frame, Mesh, Vectors
from render.programs import Programs
from render.shaders import UNITS, Resources, refill
from render.sight import Sight
from render.tables import table_texture
from sim.kernel import kernel

_BATCH = 48  # vertices
_X, _Y, _Z, _COS, _SIN, _STRETCH, _SPACE, _OPENING, _PART, _DETAIL = range(10)  # the columns of a placement


class Kit:
    """Collects parts and their places. A part's x runs along its frame, y out from it and z up."""

    def __init__(self) -> None:
        self.space = 0  # in which the next parts are lit and seen
        self._mesh = Mesh()
        self._parts: dict[Hashable, int] = {}
        self._details: list[bool] = []  # for each part
        self._rows: list[tuple[float, ...]] = []
        self._copies: list[tuple[int, int, int, Vectors]] = []

    def __len__(self) -> int:
        return len(self._rows)

    def put(
        self,
        frame: Frame,
        along: float,
        build: Callable[..., None],
        *sizes: Hashable,
        stretch: float = 1.0,
        opening: int = 0,
        detail: bool = True,
    ) -> None:
        """Places the part that `build(mesh, *sizes)` makes. A detail is left out where it would be tiny."""
        part = self._parts.get((build, sizes))
        if part is None:
            part = self._parts[build, sizes] = len(self._parts)
            self._details.append(detail)
            self._mesh.enter(part)
            build(self._mesh, *sizes)
        (x, y, z), (cos, sin, _) = frame.origin.tolist(), frame.axes[0].tolist()
        self._rows.append((x + along * cos, y + along * sin, z, cos, sin, stretch, self.space, opening, part, detail))

    def repeat(self, first: int, stop: int, shift: Vectors) -> None:
        """Places again, in the present space, what was put while the kit grew from one length to the other."""
        self._copies.append((first, stop, self.space, shift))

    def vertices(self) -> NDArray[np.void]:
        """Of all parts, in order, each with its part's number in place of a space."""
        triangles = self._mesh.vertices().reshape(-1, 3)
        # The back of a fitting would show in the next room, through a wall of no thickness.
        backs = ((np.abs(triangles["position"][..., 1]) < 1e-6) & (triangles["normal"][..., 1] < -0.99)).all(axis=1)
        backs &= np.array(self._details)[triangles["space"][:, 0].astype(int)]
        return np.ravel(triangles[~backs])

    def placements(self, origin: Vectors) -> Vectors:
        rows = np.array(self._rows)
        if self._copies:
            firsts, stops, spaces, shifts = map(np.array, zip(*self._copies, strict=True))
            copies = rows[_ranges(firsts, stops - firsts)]
            copies[:, :3] += np.repeat(shifts, stops - firsts, axis=0)
            copies[:, _SPACE] = np.repeat(spaces, stops - firsts)
            rows = np.concatenate([rows, copies])
        rows[:, :3] -= origin
        return np.asarray(rows[rows[:, _SPACE].argsort(kind="stable")])


class _Stock(NamedTuple):
    """The placed parts, in the order of their spaces."""

    starts: NDArray[np.int64]  # for each space, its first
    balls: Vectors  # (n, 4): the centre and radius of a ball round each
    ranges: Vectors  # beyond which each is not drawn
    rows: NDArray[np.float32]  # (n, 8): as far as _OPENING
    batches: NDArray[np.int64]  # (n, 2): the first and the count


class KitModel:
    """The solid triangles of a kit or else its soft shadows, on the graphics card."""

    def __init__(
        self,
        ctx: moderngl.Context,
        programs: Programs,
        vertices: NDArray[np.void],
        placements: Vectors,
        *,
        shadows: bool,
        reach: float,
        **constants: float,
    ) -> None:
        """A detail shows as far off as `reach` times its radius."""
        self._programs, self._resources = programs, Resources()
        keep = self._resources.keep
        vertices = vertices[(vertices["pattern"][:, 2] == Material.SHADOW) == shadows]
        sizes = np.bincount(vertices["space"].astype(int), minlength=int(placements[:, _PART].max()) + 1)
        counts = -(-sizes // _BATCH)
        firsts = counts.cumsum() - counts
        table = np.zeros((counts.sum() * _BATCH, 16), np.float32)
        columns = vertices["position"], vertices["normal"], vertices["pattern"], vertices["slide"]
        table[_ranges(firsts * _BATCH, sizes)] = np.column_stack([vertices["paint"], *columns])
        self._table = keep(table_texture(ctx, table.reshape(-1, 4)))

        placements = placements[sizes[placements[:, _PART].astype(int)] > 0]
        parts = placements[:, _PART].astype(int)
        balls = _balls(vertices["position"], sizes, placements)
        self._stock = _Stock(
            np.searchsorted(placements[:, _SPACE], np.arange(placements[:, _SPACE].max(initial=0) + 2)),
            balls,
            np.where(placements[:, _DETAIL], reach * balls[:, 3], np.inf),
            placements[:, :_PART].astype(np.float32),
            np.column_stack([firsts[parts], counts[parts]]),
        )
        self._found, self._distances = np.empty(len(parts), np.int64), np.empty(len(parts))
        self._instances = np.empty((counts[parts].sum(), _PART + 1), np.float32)
        self._buffer = keep(ctx.buffer(reserve=4 * (_PART + 1), dynamic=True))
        content = [(self._buffer, "3f 2f 4f/i", "origin", "heading", "placing")]
        self._drawing = keep(programs.drawing("ship", "shade" if shadows else "surface", content, None, **constants))

    def draw(self, sight: Sight) -> None:
        count = _in_sight(self._stock, sight.eye, sight.axes, sight.windows, sight.slack, self._found, self._distances)
        if count:
            nearest_first = self._found.take(self._distances[:count].argsort())
            instances = self._instances[: _list_batches(self._stock, nearest_first, self._instances)]
            refill(self._buffer, instances)
            self._programs.call(self._table.use, UNITS["parts"])
            self._drawing.render(vertices=_BATCH, instances=len(instances))

    def release(self) -> None:
        self._resources.release()


def _ranges(firsts: NDArray[np.int64], counts: NDArray[np.int64]) -> NDArray[np.int64]:
    """Runs of consecutive numbers, one after another."""
    return np.asarray(np.repeat(firsts - counts.cumsum() + counts, counts) + np.arange(counts.sum()))


def _balls(positions: NDArray[np.float32], sizes: NDArray[np.int64], placements: Vectors) -> Vectors:
    boxes, starts = np.zeros((len(sizes), 2, 3)), (sizes.cumsum() - sizes)[sizes > 0]
    boxes[sizes > 0] = np.stack([end.reduceat(positions, starts) for end in (np.minimum, np.maximum)], axis=1)
    boxes = boxes[placements[:, _PART].astype(int)]
    boxes[..., 0] *= placements[:, _STRETCH, None]
    (x, y, z), cos, sin = boxes.mean(axis=1).T, placements[:, _COS], placements[:, _SIN]
    centres = placements[:, :3] + np.column_stack([x * cos - y * sin, x * sin + y * cos, z])
    return np.column_stack([centres, np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1) / 2])


@kernel
def _in_sight(
    stock: _Stock,
    eye: Vectors,
    axes: Vectors,
    windows: Vectors,
    slack: float,
    found: NDArray[np.int64],
    distances: Vectors,
) -> int:
    """Lists the parts whose balls show in their space's window, with the distance to the far side of each."""
    count = 0
    for space in range(len(stock.starts) - 1):
        left, right, down, up = windows[space, 0], windows[space, 1], windows[space, 2], windows[space, 3]
        if left >= right:
            continue
        for index in range(stock.starts[space], stock.starts[space + 1]):
            dx, dy, dz = stock.balls[index, 0] - eye[0], stock.balls[index, 1] - eye[1], stock.balls[index, 2] - eye[2]
            x = dx * axes[0, 0] + dy * axes[1, 0] + dz * axes[2, 0]
            y = dx * axes[0, 1] + dy * axes[1, 1] + dz * axes[2, 1]
            depth = -(dx * axes[0, 2] + dy * axes[1, 2] + dz * axes[2, 2])
            beyond = max(
                -depth,
                (left * depth - x) / (1 + left * left) ** 0.5,
                (x - right * depth) / (1 + right * right) ** 0.5,
                (down * depth - y) / (1 + down * down) ** 0.5,
                (y - up * depth) / (1 + up * up) ** 0.5,
            )
            away = (dx * dx + dy * dy + dz * dz) ** 0.5
            if beyond < stock.balls[index, 3] + slack and away < stock.ranges[index]:
                found[count], distances[count] = index, away + stock.balls[index, 3]
                count += 1
    return count


@kernel
def _list_batches(stock: _Stock, chosen: NDArray[np.int64], instances: NDArray[np.float32]) -> int:
    count = 0
    for index in chosen:
        for batch in range(stock.batches[index, 1]):
            for column in range(_PART):
                instances[count, column] = stock.rows[index, column]
            instances[count, _PART] = stock.batches[index, 0] + batch
            count += 1
    return count
