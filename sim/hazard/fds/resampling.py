"""One quantity of a case, gathered from all its outputs onto the lattice."""

import itertools

import numpy as np
from numpy.typing import NDArray

from sim.hazard.air import Quantity
from sim.hazard.fds.case import Form, Mesh, Output
from sim.hazard.fds.filling import UNKNOWN, Recipe, fill
from sim.hazard.fds.lattice import Lattice, Mask, spread
from sim.hazard.fds.series import Field
from sim.hazard.header import Track
from sim.hazard.video import Picture

_SHORTEST_GAP_MS = 250  # between a frame of one output and that of a better one


class Resampler:
    def __init__(self, quantity: Quantity, outputs: list[Output], lattice: Lattice) -> None:
        self._weights = np.zeros(lattice.air.shape, np.float32)
        self._parts: list[_Part] = []
        for _, equals in itertools.groupby(sorted(outputs, key=_rank), _rank):
            free = lattice.air & (self._weights == 0)
            for output in equals:
                part = _Part(output, lattice, free)
                if part.weights.any():
                    self._weights[part.window] += part.weights
                    self._parts.append(part)
        self.used = [part.output for part in self._parts]
        covered = self._weights > 0
        recipe = fill(lattice, covered, {output.normal for output in self.used if output.normal in (0, 1)})
        self.covered_share = covered.sum() / max(lattice.air.sum(), 1)
        self.unknown = lattice.air & (recipe.first == UNKNOWN)
        blocks, levels = lattice.blocks()
        self._recipe, repeats = _stored_layers(recipe, lattice.air, levels)
        self.track = Track(quantity, _frame_times(self.used), repeats)
        self._shape = self.track.stored_shape(blocks)

    def picture(self, time_ms: int) -> Picture:
        quantity, (first, second, share) = self.track.quantity, self._recipe
        sums = np.zeros(self._weights.shape, np.float32)
        for part in self._parts:
            sums[part.window] += part.sums_at(time_ms)
        means = np.divide(sums, self._weights, out=sums, where=self._weights > 0)
        # The 0 at the end is what the index UNKNOWN takes.
        excesses: Field = np.append(quantity.sign * (means - quantity.ambient), [0]).astype(np.float32)
        picture = np.zeros(self._shape, np.uint8)
        picture[: len(first), : first.shape[1]] = quantity.code.encode(
            excesses[first] * (1 - share) + excesses[second] * share
        )
        return picture


class _Part:
    """One output's say in the cells that no better one covers. Each of its values counts once, so fine meshes lead."""

    def __init__(self, output: Output, lattice: Lattice, free: Mask) -> None:
        self.output = output
        windows, self._shares = zip(*(_shares(output, lattice, axis) for axis in range(3)), strict=True)
        self.window: tuple[slice, ...] = windows
        self._trust = _trust(output, lattice)
        self._free = free[self.window].copy()
        self.weights = spread(self._shares, (self._trust > 0).astype(np.float32)) * self._free
        self._times_ms = np.rint(1000 * output.series.times)
        self._kept: dict[int, Field] = {}

    def sums_at(self, time_ms: int) -> Field:
        place = float(np.interp(time_ms, self._times_ms, np.arange(len(self._times_ms))))
        before, share = int(place), np.float32(place % 1)
        self._kept = {frame: self._sums(frame) for frame in range(before, before + 1 + bool(share))}
        return self._kept[before] * (1 - share) + self._kept.get(before + 1, np.float32(0)) * share

    def _sums(self, frame: int) -> Field:
        if frame in self._kept:
            return self._kept[frame]
        return spread(self._shares, self.output.field(frame) * self._trust) * self._free


def _rank(output: Output) -> tuple[int, int]:
    return output.form, output.meaning.doubt


def _shares(output: Output, lattice: Lattice, axis: int) -> tuple[slice, NDArray[np.float32]]:
    """A value stands for its cell, or a node's for the space half-way to its neighbours. A plane's has no thickness."""
    positions, nodes = output.positions(axis), output.mesh.nodes[axis]
    if axis == output.normal:
        nearest = int(np.abs(lattice.centres[axis] - positions[0]).argmin())
        return slice(nearest, nearest + 1), np.ones((1, 1), np.float32)
    if output.cell_centred:
        return lattice.overlaps(axis, nodes[output.ranges[axis].start :][: len(positions) + 1])
    edges = np.concatenate([positions[:1], (positions[:-1] + positions[1:]) / 2, positions[-1:]])
    window, shares = lattice.overlaps(axis, edges)
    shares[:, [0, -1]] /= 2
    return window, shares


def _trust(output: Output, lattice: Lattice) -> Field:
    """What each value is multiplied by: 0 if it is not that of the gas on one side of every wall."""
    gas = output.mesh.gas()
    if output.cell_centred:
        return gas[output.ranges].astype(np.float32)
    around = _share_around_nodes(np.pad(gas, 1, mode="edge"))
    trust = (around > 0).astype(np.float32)
    if output.form == Form.SMOKE_3D:
        # Unlike a slice's, these nodes take in the clean air that FDS keeps in solids and behind outer walls.
        if output.meaning.quantity == "extinction":
            np.divide(1, around, out=trust, where=around > 0)
        else:
            trust[around < 1] = 0
        trust[_share_around_nodes(_in_some_mesh(output.mesh, lattice)) < 1] = 0
    for low, high in output.mesh.solids:
        if (low == high).any():
            trust[tuple(map(slice, low, high + 1))] = 0
    return trust[output.ranges].copy()


def _share_around_nodes(cells: Mask) -> Field:
    shares = cells.astype(np.float32)
    for _ in range(3):
        shares = np.moveaxis(shares[:-1] + shares[1:], 0, -1) / 2
    return shares


def _in_some_mesh(mesh: Mesh, lattice: Lattice) -> Mask:
    """Of a mesh's cells, and one more on every side."""
    centres = [np.r_[nodes[0] - 0.01, (nodes[:-1] + nodes[1:]) / 2, nodes[-1] + 0.01] for nodes in mesh.nodes]
    inside = np.zeros([len(line) for line in centres], np.bool_)
    for bounds in lattice.mesh_bounds:
        inside[tuple(slice(*np.searchsorted(line, ends)) for line, ends in zip(centres, bounds.T, strict=True))] = True
    return inside


def _frame_times(outputs: list[Output]) -> tuple[int, ...]:
    """Those of the best output, and of each other where they add something."""
    kept = np.empty(0)
    for output in outputs:
        times = np.unique(np.rint(1000 * output.series.times).clip(0))
        padded = np.concatenate([[-np.inf], kept, [np.inf]])
        after = np.searchsorted(padded, times)
        kept = np.union1d(kept, times[np.minimum(padded[after] - times, times - padded[after - 1]) >= _SHORTEST_GAP_MS])
    return tuple(kept.astype(int).tolist()) or (0,)


def _stored_layers(recipe: Recipe, air: Mask, levels: list[int]) -> tuple[Recipe, tuple[int, ...]]:
    """The recipe of a stored frame, and the layers that it leaves out. What a solid cell holds does not matter."""
    stored: list[Recipe] = []
    repeats, settled = [], np.zeros(air.shape[1::-1], np.bool_)
    for number, level in enumerate(levels):
        layer, is_air = Recipe._make(part[:, :, level].T.copy() for part in recipe), air[:, :, level].T
        both = is_air & settled
        if stored and all(np.array_equal(new[both], old[both]) for new, old in zip(layer, stored[-1], strict=True)):
            for new, old in zip(layer, stored[-1], strict=True):
                old[is_air] = new[is_air]
            settled = settled | is_air
            repeats.append(number)
        else:
            stored.append(layer)
            settled = is_air
    return Recipe(*(np.concatenate(part) for part in zip(*stored, strict=True))), tuple(repeats)
