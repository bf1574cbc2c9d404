"""Makes areas of outlines, and of loose lines that close or nearly close."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from sim.ship.importing.sketch import Sheet, Stroke

GRID = 1e-4  # m, to which a ship file is written
NARROWEST = 0.4  # m: no floor, and no opening, is narrower
_SPECK = 1e-4  # m²
_STRAY_BEYOND = 20  # times the size of the largest area
_WIDEST_GAP = 1.0  # m between loose ends, beyond which they are not taken for a broken outline


def polygons(shape: BaseGeometry | np.ndarray) -> list[Polygon]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if isinstance(part, Polygon) and part.area > _SPECK]


def holds_a_person(shape: BaseGeometry) -> bool:
    return not shape.buffer(-NARROWEST / 2).is_empty


def is_ring(shape: BaseGeometry, gap: float = 0.0) -> bool:
    if not isinstance(shape, LineString) or len(shape.coords) < 4:
        return False
    return bool(np.hypot(*np.subtract(shape.coords[0], shape.coords[-1])) <= gap < shape.length / 4)


def close_up(
    sheet: Sheet, strokes: Sequence[Stroke], gap: float, bridges: Sequence[BaseGeometry] = ()
) -> tuple[list[Stroke], list[Stroke]]:
    """The areas, each once, and the lines that bound none. `bridges` may close an outline, as a door does."""
    areas, loose = [], []
    for stroke in strokes:
        if isinstance(stroke.shape, Polygon) or is_ring(stroke.shape, gap):
            areas += _filled(sheet, stroke)
        elif stroke.shape.length > GRID:
            loose.append(stroke)
    if loose:
        faces = faces_of([stroke.shape for stroke in loose] + list(bridges), gap)
        tree = shapely.STRtree([stroke.shape for stroke in loose])
        areas += [replace(loose[tree.nearest(face.boundary)], shape=face) for face in faces]
        loose = unused(loose, [area.shape for area in areas], gap)
    return _once_each(sheet, areas), loose


def unused(lines: list[Stroke], areas: Sequence[BaseGeometry], gap: float) -> list[Stroke]:
    """The lines that for the most part bound none of the areas."""
    edges = shapely.union_all([area.boundary for area in areas]).buffer(gap + GRID)
    shapely.prepare(edges)
    return [
        line
        for line in lines
        if not edges.covers(line.shape) and line.shape.difference(edges).length > line.shape.length / 2
    ]


def faces_of(lines: Sequence[BaseGeometry], gap: float) -> list[Polygon]:
    """What the lines enclose, once each loose end is joined to whatever lies within the gap."""
    pieces = shapely.get_parts(shapely.union_all(lines, grid_size=gap / 1000 or None))
    pieces = pieces[shapely.length(pieces) > 0]
    tree, joins = shapely.STRtree(pieces), []
    for index, piece in enumerate(pieces):
        for end in shapely.get_parts(piece.boundary):
            others = [pieces[other] for other in tree.query(end, "dwithin", gap) if other != index]
            if not others or any(end.intersects(other) for other in others):
                continue
            tips = [tip for other in others for tip in shapely.get_parts(other.boundary) if end.distance(tip) <= gap]
            start, stop = shapely.get_coordinates(shapely.shortest_line(end, min(tips or others, key=end.distance)))
            # A join to the side of a line goes a little past it, so that rounding cannot leave it short.
            beyond = 0 if tips else (stop - start) / np.hypot(*(stop - start)) * gap / 100
            joins.append(LineString([start, stop + beyond]))
    noded = shapely.union_all([*pieces, *joins], grid_size=gap / 1000 or None)
    return [face for face in polygons(shapely.polygonize(shapely.get_parts(noded))) if face.area > gap**2]


def main_floor(strokes: Sequence[Stroke]) -> list[BaseGeometry]:
    """The floor roughly, in any units, without strays."""
    shapes = [stroke.shape for stroke in strokes if stroke.shape.length]
    closed = [bool(shape.area) or is_ring(shape, shape.length / 100) for shape in shapes]
    areas = [shape.convex_hull for shape in itertools.compress(shapes, closed)]
    if loose := [shape for shape, is_closed in zip(shapes, closed, strict=True) if not is_closed]:
        areas += faces_of(loose, float(np.median(shapely.length(loose))) / 50)
    return without_strays([area for area in areas if area.area] or shapes)


def without_strays(shapes: list[BaseGeometry]) -> list[BaseGeometry]:
    if not shapes:
        return []
    largest = max(shapes, key=lambda shape: shape.area)
    return [shape for shape in shapes if shape.distance(largest) <= _STRAY_BEYOND * size_of(largest)]


def size_of(shape: BaseGeometry) -> float:
    west, south, east, north = shape.bounds
    return float(max(east - west, north - south))


def refuse_broken_outline(sheet: Sheet, loose: Sequence[Stroke], has_floor: bool) -> None:
    """Lines that would enclose a room but for one gap are a slip, and not strays."""
    chains = shapely.get_parts(
        shapely.line_merge(shapely.union_all([stroke.shape for stroke in loose], grid_size=GRID))
    )
    broken = [face for face in (faces_of(list(chains), _WIDEST_GAP) if len(chains) else []) if holds_a_person(face)] + [
        chain for chain in chains if not has_floor or (chain.convex_hull.area > 2 and is_ring(chain, chain.length / 5))
    ]
    tips = [tip for chain in chains for tip in shapely.get_parts(chain.boundary)]
    if broken and tips:
        outline = max(broken, key=lambda shape: shape.length)
        near = [tip for tip in tips if tip.distance(outline) < _WIDEST_GAP] or tips
        # Of the loose ends, the one with the widest gap beside it is the one that could not be closed.
        tip = max(near, key=lambda tip: min((tip.distance(other) for other in near if other is not tip), default=0))
        stroke = min(loose, key=lambda stroke: stroke.shape.distance(tip))
        sheet.refuse(replace(stroke, shape=tip), "an outline does not close. Close it, or raise --gap.")


def _filled(sheet: Sheet, stroke: Stroke) -> list[Stroke]:
    shape = stroke.shape if isinstance(stroke.shape, Polygon) else Polygon(stroke.shape.coords)
    parts = polygons(shapely.make_valid(shape, method="structure"))
    if not shape.is_valid and sum(map(holds_a_person, parts)) > 1:
        first, *others = sorted(parts, key=lambda part: -part.area)
        crossing = shapely.shortest_line(first, others[0]).interpolate(0)
        sheet.refuse(replace(stroke, shape=crossing), "an outline crosses itself. Draw it again without the twist.")
    if not parts:
        sheet.remark(stroke, "left out an outline with no area.")
    return [replace(stroke, shape=part) for part in parts]


def _once_each(sheet: Sheet, areas: list[Stroke]) -> list[Stroke]:
    """Of areas with one outline, the first with the most holes is kept: a hatch, rather than the line round it."""
    outlines = [Polygon(shapely.get_exterior_ring(area.shape)) for area in areas]
    ranks = [(-shapely.get_num_interior_rings(area.shape), index) for index, area in enumerate(areas)]
    tree, kept = shapely.STRtree(outlines), []
    for area, outline, rank in zip(areas, outlines, ranks, strict=True):
        rivals = (i for i in tree.query(outline) if ranks[i] < rank and _share_floor(area, areas[i]))
        if any(outline.symmetric_difference(outlines[rival]).area < 0.02 * outline.area for rival in rivals):
            sheet.remark(area, "left out a duplicate.")
        else:
            kept.append(area)
    return kept


def _share_floor(one: Stroke, other: Stroke) -> bool:
    return bool(one.shape.intersection(other.shape).area > min(one.shape.area, other.shape.area) / 2)
