"""The grid that a case is stored on, and which of its cells are air. Arrays here are indexed by x, y and z."""

import math

import numpy as np
from numpy.typing import NDArray

from sim.hazard.fds.case import Case, Form, Line, Mesh, Output
from sim.hazard.fds.labels import POWER
from sim.hazard.grid import LAYERS
from sim.hazard.header import Block

Mask = NDArray[np.bool_]

FINEST = 0.25  # m
_MOST_CELLS = 8_000_000  # beyond that they grow
_HAIR = 1e-3  # m; FDS writes coordinates to five decimals


class Lattice:
    """Its cells are centred on the case's nodes if that is where the values are, so that they are kept as they are."""

    def __init__(self, case: Case) -> None:
        self.mesh_bounds = np.array([mesh.bounds() for mesh in case.meshes])
        low, high = self.mesh_bounds[:, 0].min(axis=0), self.mesh_bounds[:, 1].max(axis=0)
        outputs = [output for output in case.outputs if output.meaning.quantity != POWER]
        lead = min(
            outputs, key=lambda o: (o.form == Form.SMOKE_3D, o.meaning.quantity != "extinction", _finest(o.mesh))
        )
        spacings = np.min([[_spacing(nodes) for nodes in mesh.nodes] for mesh in case.meshes], axis=0)
        cell, rise = max(float(spacings[:2].min()), FINEST), max(float(spacings[2]), FINEST)
        self.finest = float(spacings.min())
        self.cell = cell * math.ceil(math.sqrt(np.prod((high - low) / (cell, cell, rise)) / _MOST_CELLS))
        self.coarsened = self.cell > cell
        x, y, z = (
            _centres(lead, axis, step, low[axis], high[axis]) for axis, step in enumerate((self.cell, self.cell, rise))
        )
        z = _through_slices(z, outputs, rise)
        self.centres = x, y, z.clip(low[2], high[2])
        self.edges = (
            *(np.append(line, line[-1] + self.cell) - self.cell / 2 for line in (x, y)),
            np.concatenate([[low[2]], (z[:-1] + z[1:]) / 2, [high[2]]]),
        )
        self.air = self._find_air(case.meshes)
        self.open = tuple(self._find_ways(case.meshes, axis) for axis in range(3))  # from each cell to the next

    def blocks(self) -> tuple[tuple[Block, ...], list[int]]:
        """Stacked, each sharing its first layer with the last of the one below, and the level that each layer shows."""
        x, y, z = self.centres
        origin = float(self.edges[0][0]), float(self.edges[1][0])
        firsts = range(0, max(len(z) - 1, 1), LAYERS - 1)
        heights = [*z.tolist(), *(z[-1] + 0.01 * np.arange(1, LAYERS)).tolist()]
        limits = [float(self.edges[2][0]), *(heights[first] for first in firsts[1:]), float(self.edges[2][-1])]
        blocks = tuple(
            Block(origin, self.cell, len(y), len(x), limits[n], limits[n + 1], tuple(heights[first : first + LAYERS]))
            for n, first in enumerate(firsts)
        )
        return blocks, [min(first + layer, len(z) - 1) for first in firsts for layer in range(LAYERS)]

    def pockets(self) -> Mask:
        """The cells of air that lead nowhere, mostly because their centres lie in a solid."""
        joined = np.zeros_like(self.air)
        for axis, ways in enumerate(self.open):
            for ends in (slice(1, None), slice(-1)):
                np.moveaxis(joined, axis, 0)[ends] |= np.moveaxis(ways, axis, 0)
        return self.air & ~joined

    def overlaps(self, axis: int, edges: Line) -> tuple[slice, NDArray[np.float32]]:
        """The cells that some spans reach, and the share of each span that lies in each of them."""
        own = self.edges[axis]
        first = max(int(np.searchsorted(own, edges[0] + _HAIR)) - 1, 0)
        own = own[first : np.searchsorted(own, edges[-1] - _HAIR) + 1]
        lengths = np.minimum(own[1:, None], edges[1:]) - np.maximum(own[:-1, None], edges[:-1])
        shares = np.where(lengths > _HAIR, lengths, 0) / np.diff(edges)
        return slice(first, first + len(lengths)), shares.astype(np.float32)

    def _find_air(self, meshes: tuple[Mesh, ...]) -> Mask:
        """A cell that a wall cuts in two is not air, as its mean would carry smoke through."""
        air, cut = np.zeros((2, *map(len, self.centres)), np.bool_)
        for mesh in meshes:
            window, shares = zip(*(self.overlaps(axis, nodes) for axis, nodes in enumerate(mesh.nodes)), strict=True)
            gas = mesh.gas()
            air[window] |= spread(shares, gas.astype(np.float32)) > 0
            for axis in range(3):
                across = [
                    np.eye(len(share), dtype=np.float32) if n == axis else share for n, share in enumerate(shares)
                ]
                cut[window] |= spread(tuple(across), self._cut_lines(mesh, gas, axis, window[axis])) > 0
        return np.asarray(air & ~cut)

    def _cut_lines(self, mesh: Mesh, gas: Mask, axis: int, window: slice) -> NDArray[np.float32]:
        """For each of our cells along an axis and each of the mesh's lines, whether a wall parts gas from gas in it."""
        ends = [(1, 1) if n == axis else (0, 0) for n in range(3)]
        gas = np.pad(gas, ends, constant_values=True)  # the next mesh may be gas
        walls = np.zeros(gas.shape, np.int32)
        for low, high in mesh.solids:
            walls[tuple(high[n] + 1 if n == axis else slice(low[n], high[n]) for n in range(3))] = 1
        gas, rooms = np.moveaxis(gas, axis, 0), np.moveaxis(walls, axis, 0).cumsum(axis=0, dtype=np.int32)
        lines = []
        for start, end in zip(self.edges[axis][window], self.edges[axis][1:][window], strict=True):
            first, last = np.searchsorted(mesh.nodes[axis], (start + _HAIR, end - _HAIR))
            within, is_gas = rooms[first : last + 1], gas[first : last + 1]
            lines.append(within.max(0, where=is_gas, initial=-1) > within.min(0, where=is_gas, initial=2**30))
        return np.moveaxis(np.array(lines, np.float32), 0, axis)

    def _find_ways(self, meshes: tuple[Mesh, ...], axis: int) -> Mask:
        """Centres can lie on the face of a solid, so four lines are tried, a hair to each side of the true one."""
        sides = [
            line if n == axis else np.add.outer(line, (-_HAIR, _HAIR)).ravel() for n, line in enumerate(self.centres)
        ]
        clear = np.zeros([len(line) - (n == axis) for n, line in enumerate(sides)], np.bool_)

        def crossed(box: NDArray[np.float64]) -> tuple[slice, ...]:
            spans = [slice(*np.searchsorted(line, box[:, n])) for n, line in enumerate(sides)]
            first, last = np.searchsorted(sides[axis], box[:, axis] + (_HAIR, -_HAIR))
            spans[axis] = slice(max(first - 1, 0), last)
            return tuple(spans)

        for mesh in meshes:
            clear[crossed(mesh.bounds())] = True
        for box in np.concatenate([mesh.boxes() for mesh in meshes]):
            clear[crossed(box)] = False
        for other in {0, 1, 2} - {axis}:
            clear = np.logical_or.reduceat(clear, np.arange(0, clear.shape[other], 2), axis=other)
        return np.asarray(clear & np.delete(self.air, -1, axis) & np.delete(self.air, 0, axis))


def spread(shares: tuple[NDArray[np.float32], ...], field: NDArray[np.float32]) -> NDArray[np.float32]:
    """Sums a field into other cells, given a matrix of shares for each axis."""
    for share in shares:
        field = np.tensordot(field, share, (0, 1))
    return field


def _spacing(nodes: Line) -> float:
    steps = np.diff(nodes)
    return round(float(steps.mean() if np.ptp(steps) < _HAIR else steps.min()), 6)


def _finest(mesh: Mesh) -> float:
    return min(map(_spacing, mesh.nodes))


def _centres(lead: Output, axis: int, step: float, low: float, high: float) -> Line:
    nodes = lead.mesh.nodes[axis]
    on_nodes = not lead.cell_centred and _spacing(nodes) > step - _HAIR
    anchor = nodes[0] + (0 if on_nodes else step / 2)
    first, last = math.ceil((low - anchor + _HAIR) / step - 0.5), math.floor((high - anchor - _HAIR) / step + 0.5)
    border = int(axis < 2 and not on_nodes)  # so that a room a little wider than the case is filled to its walls
    return np.asarray(anchor + step * np.arange(first - border, last + 1 + border, dtype=np.float64))


def _through_slices(levels: Line, outputs: list[Output], step: float) -> Line:
    """Each horizontal slice has a layer at its own height, in place of the nearest."""
    slices = np.unique([output.positions(2)[0].round(3) for output in outputs if output.form == Form.HORIZONTAL_SLICE])
    apart = np.abs(levels[:, None] - slices).min(axis=1, initial=np.inf) > step / 2 - _HAIR
    return np.union1d(levels[apart], slices)
