"""What blasts leave lying about: debris on the floor, and heaps in the openings that they block."""

import math

import moderngl
import numpy as np
from numpy.typing import NDArray

from render.finishes import Finish
from render.mesh import UNMOVED, Frame, Mesh, Vectors
from render.programs import Programs
from render.props import PLACEMENT, Prop, Scatter, sides_of, upright
from render.reach import clearance, reach
from render.shaders import Resources
from render.sight import Sight
from sim.ship.layout import Layout
from sim.snapshot import Blast, Snapshot

_PIECES_PER_M2, _FEWEST_PIECES, _MOST_PIECES = 1.6, 12, 300
_LARGEST_PIECE = 0.55  # m from its middle
_HEAP_WIDTH, _HEAP_HEIGHT = 1.2, 2.0  # m, before it is stretched to fit
_TORN = Finish(0x787266), Finish(0x5A3C26), Finish(0x565C62), Finish(0x33302E)
_UNSTAINED = -1  # as in `lighting.glsl`


class Wreckage:
    def __init__(self, ctx: moderngl.Context, programs: Programs, layout: Layout, origin: Vectors) -> None:
        self._layout, self._origin = layout, origin
        self._resources = Resources()
        self._debris = Scatter(self._resources.keep(Prop(ctx, programs, _debris_shape())), _LARGEST_PIECE)
        self._heaps = Scatter(self._resources.keep(Prop(ctx, programs, _heap_shape())), 2 * _HEAP_HEIGHT)
        self._thrown: dict[Blast, NDArray[np.void]] = {}
        self._shown: tuple[tuple[Blast, ...], tuple[int, ...]] = (), ()

    def prepare(self, snapshot: Snapshot) -> None:
        if (snapshot.blasts, snapshot.wrecked) != self._shown:
            self._shown, known = (snapshot.blasts, snapshot.wrecked), self._thrown
            self._thrown = {blast: known[blast] if blast in known else self._throw(blast) for blast in snapshot.blasts}
            self._debris.place(list(self._thrown.values()))
            self._heaps.place([self._fill(opening) for opening in snapshot.wrecked])

    def draw(self, sight: Sight) -> None:
        self._debris.draw(sight)
        self._heaps.draw(sight)

    def release(self) -> None:
        self._resources.release()

    def _throw(self, blast: Blast) -> NDArray[np.void]:
        """Thickest at the middle. What would fly through a wall drops before it."""
        space, centre = self._layout.spaces[blast.space], np.array(blast.position[:2])
        count = int(np.clip(_PIECES_PER_M2 * math.pi * blast.radius**2, _FEWEST_PIECES, _MOST_PIECES))
        headings, turns, shares, sizes = np.random.default_rng(round(20 * blast.time)).random((4, count))
        headings *= math.tau
        away = shares**0.7 * np.minimum(blast.radius, reach(space, centre, headings))
        spots = centre + away[:, None] * np.column_stack([np.cos(headings), np.sin(headings)])
        feet = np.column_stack([spots, space.floor_z(*spots.T)]) - self._origin
        pieces = upright(feet, math.tau * turns, np.full(count, blast.space, np.int32))
        sizes = np.minimum(_LARGEST_PIECE * (0.25 + 0.75 * sizes**2), clearance(space, spots))
        pieces["axes"] *= sizes[:, None, None]
        return np.asarray(pieces[sizes > 0.02])

    def _fill(self, index: int) -> NDArray[np.void]:
        """A row of heaps on each side, as each side is lit and seen with its own space."""
        opening = self._layout.openings[index]
        count = math.ceil(opening.width / (1.5 * _HEAP_WIDTH))
        heaps = []
        for space, frame in sides_of(self._layout, index):
            axes = frame.axes * [[opening.width / count / _HEAP_WIDTH], [1], [opening.height / _HEAP_HEIGHT]]
            for number in range(count):
                foot = frame.place((opening.width * (number + 0.5) / count, 0, 0)) - self._origin
                heaps.append((foot, space, axes))
        return np.array(heaps, PLACEMENT)


def _debris_shape() -> NDArray[np.void]:
    """A few broken slabs within 1 m of the middle."""
    mesh = Mesh()
    for finish, (x, y, turn, slope, length, width) in zip(
        _TORN,
        ((-0.7, -0.3, 0.3, 0.25, 0.9, 0.5), (-0.2, 0.7, -1.2, 0.2, 1.4, 0.12), (0.3, 0.1, 0.9, 0.5, 0.5, 0.3),
         (-0.5, 0.1, 2.0, 0.1, 0.4, 0.3)),
        strict=True,
    ):  # fmt: skip
        frame = Frame((x, y), (x + math.cos(turn), y + math.sin(turn)), 0, slope)
        mesh.box(frame, (0, length), (-width / 2, width / 2), (0, 0.06), finish)
    return _unstained(mesh)


def _heap_shape() -> NDArray[np.void]:
    """Panels and beams jammed across an opening whose sill runs along x, and spilling towards +y."""
    mesh, half = Mesh(), _HEAP_WIDTH / 2
    random = np.random.default_rng(3).uniform
    for number, z in enumerate(np.linspace(0.1, _HEAP_HEIGHT - 0.25, 15).tolist()):
        spill = 0.1 + 0.4 * (1 - z / _HEAP_HEIGHT) ** 2
        rise = (-1) ** number * random(0.1, 0.8)
        ends = np.clip([z - rise / 2, z + rise / 2], 0, _HEAP_HEIGHT - 0.15)
        frame = Frame((-half, random(0.07, spill)), (half, random(0.07, spill)), ends[0], np.diff(ends)[0] / (2 * half))
        frame.axes[2, 1] = -0.15
        breadth = min(random(0.08, 0.42), _HEAP_HEIGHT - ends.max())
        mesh.box(frame, (0, frame.length), (0, random(0.02, 0.08)), (0, breadth), _TORN[number % len(_TORN)])
    for foot, head in ((-0.5, 0.3), (0.45, -0.2), (0.1, 0.5)):
        mesh.tube(UNMOVED, (foot, 0.6, 0), (head, 0.1, _HEAP_HEIGHT - 0.05), 0.035, _TORN[2])
    return _unstained(mesh)


def _unstained(mesh: Mesh) -> NDArray[np.void]:
    """Under the soot of the blast, wreckage could not be told from a dark doorway."""
    vertices = mesh.vertices()
    vertices["pattern"][:, 2] = _UNSTAINED
    return vertices
