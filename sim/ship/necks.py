"""Finds where a room's floor is too tight for a body: between obstacles, or at a waist in its outline."""

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import LineString, Polygon

_CRACK = 0.1  # m: nobody meant a narrower gap as a way through
_HAIR = 1e-4  # m, half the thickness of a cut


def standing_room(shape: Polygon, width: float) -> list[Polygon]:
    """Where the middle of a body of this width can be: a piece for each part of the floor that it cannot leave."""
    return [part for part in shapely.get_parts(shape.buffer(1e-3 - width / 2)) if not part.is_empty]


def find_necks(shape: Polygon, width: float) -> list[LineString]:
    """The shortest line across each gap narrower than `width` that has room to stand on both sides.

    Corners, niches and slots that lead nowhere have room on one side only. The shape has its floor on the left.
    """
    chords = _short_chords(shape, width - 2e-3)
    if not len(chords):
        return []
    # The chords cut the floor into faces. A gap is a run of chords, with the faces between them where nobody can stand.
    cuts = shapely.buffer(chords, _HAIR, cap_style="square")
    faces = shapely.get_parts(shape.difference(shapely.union_all(cuts)))
    standing = np.array([part.representative_point() for part in standing_room(shape, width)], object)
    is_roomy = np.isin(np.arange(len(faces)), shapely.STRtree(faces).query(standing, predicate="within")[1])
    roomy, tree = shapely.union_all(faces[is_roomy]), shapely.STRtree(chords)
    tight = shapely.union_all(shapely.buffer([*faces[~is_roomy], *cuts], 2 * _HAIR, quad_segs=1))
    necks, lengths = [], shapely.length(chords).round(4).tolist()
    for gap in shapely.get_parts(tight.intersection(shape)):
        mouths = shapely.MultiPolygon([part for part in shapely.get_parts(gap.intersection(roomy)) if part.area > 0])
        if len(mouths.geoms) < 2:
            continue
        for chord in sorted(tree.query(gap, predicate="intersects"), key=lambda n: (lengths[n], n)):
            sides = shapely.get_parts(gap.difference(cuts[chord].buffer(_HAIR / 10)))
            if np.count_nonzero(shapely.intersects(sides, mouths)) > 1:
                necks.append(chords[chord])
                break
    return [neck for neck in necks if neck.length >= _CRACK]


def _short_chords(shape: Polygon, longest: float) -> NDArray[np.object_]:
    """Lines over the floor from a corner that juts into it to a wall nearby. A gap is always narrowest at one."""
    rings = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(shape)]
    corners = np.concatenate(rings)
    after = np.concatenate([np.roll(ring, -1, axis=0) for ring in rings])
    onward, back = after - corners, np.concatenate([np.roll(ring, 1, axis=0) for ring in rings]) - corners
    jutting = np.asarray(shapely.points(corners[onward[:, 0] * back[:, 1] < onward[:, 1] * back[:, 0]]))
    walls = np.asarray(shapely.linestrings(np.stack([corners, after], axis=1)))
    corner, wall = shapely.STRtree(walls).query(jutting, predicate="dwithin", distance=longest)
    chords = np.asarray(shapely.shortest_line(jutting[corner], walls[wall]))
    chords = chords[shapely.length(chords) > 1e-9]
    ends = shapely.get_coordinates(chords).reshape(-1, 2, 2)
    # A chord ends on the walls, so a little less of it is tried. One that runs along a wall does not count.
    middles = ends.mean(axis=1, keepdims=True)
    inner = shape.buffer(-1e-5)
    shapely.prepare(inner)
    over_floor = shapely.contains(inner, shapely.linestrings(middles + 0.95 * (ends - middles)))
    return np.asarray(chords[over_floor | (shapely.length(chords) < 1e-3)])  # too short to try
