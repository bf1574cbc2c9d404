"""A piece of surface that has the same triangles on every body of the cast, and the ways to make and cut one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import fast_simplification
import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, spatial

from render.skeleton import BONES, Array, unit


@dataclass(frozen=True)
class Patch:
    points: Array  # (vertices, bodies, 3)
    normals: Array
    weights: Array  # (vertices, BONES)
    faces: Array  # (triangles, 3)

    @classmethod
    def of(cls, points: Array, weights: Array, faces: Array) -> Self:
        """Leaves out the vertices that no face uses."""
        used, faces = np.unique(faces, return_inverse=True)
        points, faces = points[used], faces.reshape(-1, 3)
        first, second, third = points[faces.T]
        areas = np.cross(second - first, third - first).reshape(len(faces), -1)
        touching = sparse.csr_array((np.ones(faces.size), (faces.ravel(), np.arange(faces.size) // 3)))
        return cls(points, unit((touching @ areas).reshape(points.shape)), weights[used], faces)

    @property
    def plan(self) -> Array:
        """The points on the first body."""
        return self.points[:, 0]

    def held_by(self, *bones: str) -> Array:
        """Each vertex's weight on these bones, of either side."""
        return np.asarray(self.weights[:, [name.split("_")[0] in bones for name in BONES]].sum(axis=1))

    def moved(self, points: Array) -> Self:
        return self.of(points, self.weights, self.faces)

    def blurred(self, values: Array, passes: int, strength: ArrayLike = 0.5) -> Array:
        """Values at the vertices, each moved repeatedly towards the mean of its neighbours."""
        links = sparse.csr_array((np.ones(self.faces.size), tuple(self._edges().T)))
        links += links.T
        flat, share = values.reshape(len(values), -1), np.reshape(strength, (-1, 1))
        for _ in range(passes):
            flat = flat + share * (links @ flat / links.sum(axis=1)[:, None] - flat)
        return flat.reshape(values.shape)

    def cut(self, field: Array) -> Self:
        """The part where a value at the vertices is positive, with the triangles split along its zero line."""
        inside = field > 0
        faces, crossings = [], dict[tuple[int, int], int]()
        for face in self.faces[inside[self.faces].any(axis=1)].tolist():
            kept = []
            for start, end in zip(face, face[1:] + face[:1], strict=True):
                if inside[start]:
                    kept.append(start)
                if inside[start] != inside[end]:
                    kept.append(crossings.setdefault((min(start, end), max(start, end)), len(field) + len(crossings)))
            faces += [(kept[0], kept[corner - 1], kept[corner]) for corner in range(2, len(kept))]
        starts, ends = np.array(list(crossings), int).reshape(-1, 2).T
        share = field[starts] / (field[starts] - field[ends])
        used, renumbered = np.unique(faces, return_inverse=True)
        points, normals, weights = (
            np.concatenate([values, (values[starts].T * (1 - share) + values[ends].T * share).T])[used]
            for values in (self.points, self.normals, self.weights)
        )
        return type(self)(points, normals, weights, renumbered.reshape(-1, 3))

    def capped(self) -> Self:
        """With a fan across each opening."""
        edges = set(map(tuple, self._edges().tolist()))
        rim = np.array(sorted(edge for edge in edges if edge[::-1] not in edges), int).reshape(-1, 2)
        graph = sparse.csr_array((np.ones(len(rim)), tuple(rim.T)), shape=(len(self.points),) * 2)
        loops, which = np.unique(sparse.csgraph.connected_components(graph)[1][rim[:, 0]], return_inverse=True)
        points, normals, weights = (
            np.concatenate([values, *(values[rim[which == loop, 0]].mean(axis=0)[None] for loop in range(len(loops)))])
            for values in (self.points, self.normals, self.weights)
        )
        fans = np.column_stack([rim[:, ::-1], len(self.points) + which])
        return type(self)(points, unit(normals), weights, np.concatenate([self.faces, fans]))

    def simplified(self, triangles: int) -> Self:
        """Closed, and with about this many triangles. Each new vertex follows the nearest old one from body to body."""
        whole = self.capped()
        # The library's thresholds suit lengths in centimetres.
        plan, faces = fast_simplification.simplify(100 * whole.plan, whole.faces, target_count=triangles)
        nearest = spatial.KDTree(whole.plan).query(plan / 100)[1]
        points = whole.points[nearest] + (plan / 100 - whole.plan[nearest])[:, None]
        return type(self)(points, whole.normals[nearest], whole.weights[nearest], faces)

    def only_on(self, bodies: ArrayLike) -> Self:
        """On the other bodies it shrinks to the origin, where the shader leaves it out."""
        return replace(self, points=self.points * np.reshape(bodies, (-1, 1)))

    def mirrored(self) -> Self:
        other = [BONES.index(name.replace("_l", "_r") if "_l" in name else name.replace("_r", "_l")) for name in BONES]
        return type(self)(
            self.points * (1, -1, 1), self.normals * (1, -1, 1), self.weights[:, other], self.faces[:, ::-1]
        )

    def _edges(self) -> Array:
        return self.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)


def joined(*patches: Patch) -> Patch:
    starts = np.cumsum([0, *(len(patch.points) for patch in patches)])
    return Patch(
        np.concatenate([patch.points for patch in patches]),
        np.concatenate([patch.normals for patch in patches]),
        np.concatenate([patch.weights for patch in patches]),
        np.concatenate([patch.faces + start for patch, start in zip(patches, starts, strict=False)]),
    )


def loft(rings: Array, bone: str | Patch) -> Patch:
    """A tube through (rings, sides, bodies, 3), which go anticlockwise about its course.

    It moves with one bone, or as the nearest vertices of another patch do.
    """
    here = np.arange(rings.shape[0] * rings.shape[1]).reshape(rings.shape[:2])
    beside = np.roll(here, -1, axis=1)
    faces = np.stack([here[:-1], beside[:-1], beside[1:], here[:-1], beside[1:], here[1:]], axis=-1).reshape(-1, 3)
    points = rings.reshape(here.size, -1, 3)
    if isinstance(bone, Patch):
        return Patch.of(points, bone.weights[spatial.KDTree(bone.plan).query(points[:, 0], 6)[1]].mean(axis=1), faces)
    return Patch.of(points, np.tile(np.array(BONES) == bone, (here.size, 1)).astype(float), faces)


def bearings(sides: int) -> Array:
    """(sides, 3): level directions, anticlockwise from straight ahead."""
    angles = np.arange(sides) * 2 * np.pi / sides
    return np.column_stack([np.cos(angles), np.sin(angles), np.zeros(sides)])


def girths(points: Array, heights: Sequence[float] | Array, sides: int, band: float = 0.012) -> tuple[Array, Array]:
    """Where a tape would lie round (vertices, bodies, 3) at each height of the first body.

    It gives the centres (heights, 1, bodies, 3), and the radii (heights, sides, bodies, 1) along `bearings`.
    """
    tangents = bearings(48)
    slant = np.maximum(bearings(sides) @ tangents.T, 1e-6)
    centres, radii = [], []
    for height in heights:
        off = np.abs(points[:, 0, 2] - height)
        section = points[off <= max(band, np.partition(off, 12)[12])]
        centre = (section.min(axis=0) + section.max(axis=0)) / 2
        centre[:, 2] += height - centre[0, 2]
        reach = ((section - centre) @ tangents.T).max(axis=0)
        centres.append(centre)
        radii.append((reach / slant[:, None]).min(axis=2))
    return np.array(centres)[:, None], np.array(radii)[..., None]


def wrapped(points: Array, heights: Sequence[float] | Array, sides: int, ease: ArrayLike = 0.0) -> Array:
    """Rings for `loft`, round these points. The ease is one length, or one for each ring."""
    centres, radii = girths(points, heights, sides)
    return np.asarray(centres + (radii + np.reshape(ease, (-1, 1, 1, 1))) * bearings(sides)[:, None])
