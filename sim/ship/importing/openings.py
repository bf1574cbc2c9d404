"""Fits the doors and exits of a drawing into the walls of its rooms."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from sim.ship.importing.areas import NARROWEST, close_up, is_ring, polygons
from sim.ship.importing.sketch import Sheet, Stroke
from sim.ship.model import Line
from sim.ship.outline import Outline, surroundings

ON_WALL = 0.24  # m that an exit or a stair may lie off its wall
IN_WALL = 0.5  # m between the rooms at a door
_EXIT_REACH = 1.0  # m from an exit's area to the wall that it opens
_LEAF = 0.06  # m, the thickness of a door
_ROUND = 0.1  # m by which a curved wall may leave the chord that an exit takes


class Walls:
    """The outlines of a deck's rooms, judged as the ship's layout will judge them."""

    def __init__(self, rooms: Sequence[Polygon]) -> None:
        self.rooms = rooms
        self.tree = shapely.STRtree(rooms)
        self._outlines = [Outline(room) for room in rooms]

    def on_left(self, line: Line, reach: float) -> int | None:
        if math.dist(*line) < NARROWEST / 2:
            return None
        near = self.tree.query(surroundings(line, reach)).tolist()
        cuts = [(cut.gap, room) for room in near if (cut := self._outlines[room].facing(line, reach))]
        return min(cuts)[1] if cuts else None

    def beside(self, line: Line, reach: float) -> set[int]:
        return {room for way in (line, (line[1], line[0])) if (room := self.on_left(way, reach)) is not None}


def line_between(start: Sequence[float] | np.ndarray, end: Sequence[float] | np.ndarray) -> Line:
    return (round(float(start[0]), 4), round(float(start[1]), 4)), (round(float(end[0]), 4), round(float(end[1]), 4))


def straight(shape: BaseGeometry) -> Line | None:
    """The shape's two ends, if it is a straight line."""
    points = shapely.get_coordinates(shape)
    is_straight = isinstance(shape, LineString) and shape.length - math.dist(points[0], points[-1]) < 0.01
    return line_between(points[0], points[-1]) if is_straight and shape.length > 0.01 else None


def find_doors(sheet: Sheet, walls: Walls, exits: Sequence[Line]) -> list[Line]:
    """A door may be a line, a rectangle, or a leaf with its swing. The lines that lie in one doorway are merged."""
    fitted, unfitted = [], []
    for stroke, readings in _shut(sheet.strokes("doors"), walls):
        lines = [line for line in readings if len(walls.beside(line, IN_WALL)) == 2]
        if lines:
            fitted.append(lines[0])
        elif stroke.shape.length:
            unfitted.append(stroke)
    doors = _merged(fitted, walls)
    done = shapely.STRtree([LineString(line) for line in (*doors, *exits)])
    for stroke in unfitted:
        if not len(done.query(stroke.shape, "dwithin", IN_WALL)):
            outer = any(walls.beside(line, ON_WALL) for line in door_readings(stroke))
            fault = "has a room on one side only. If it leads out, draw it as an exit" if outer else "is on no wall"
            sheet.remark(stroke, f"left out a door that {fault}.")
    return doors


def _shut(strokes: list[Stroke], walls: Walls) -> Iterator[tuple[Stroke, list[Line]]]:
    """Each stroke with its readings, less those of open leaves: one beside a partition is no door through it."""
    drawn = [LineString(line) for s in strokes if not s.is_arc for line in list(door_readings(s))[:1]]
    drawn_tree, edges = shapely.STRtree(drawn), shapely.STRtree(shapely.boundary(walls.tree.geometries))

    def openness(line: Line) -> tuple[int, bool]:
        leaf = LineString(line)
        distance = edges.query_nearest(leaf.centroid, return_distance=True)[1][0]
        in_wall = not len(walls.tree.query(leaf.centroid, "within"))
        return 0 if in_wall else int(distance / _LEAF), _is_among(leaf, drawn_tree)

    swings = {id(s): sorted(door_readings(s), key=openness) for s in strokes if s.is_arc and s.shape.length}
    open_leaves = shapely.STRtree([LineString(readings[-1]) for readings in swings.values()])
    for stroke in strokes:
        if id(stroke) in swings:
            yield stroke, swings[id(stroke)][:1]
        else:
            readings = list(door_readings(stroke))
            if not (readings and _is_among(LineString(readings[0]), open_leaves)):
                yield stroke, readings


def _is_among(line: LineString, others: shapely.STRtree) -> bool:
    return any(line.hausdorff_distance(others.geometries[i]) < _LEAF for i in others.query(line, "dwithin", _LEAF))


def door_lines(sheet: Sheet) -> list[LineString]:
    """Every line that a door may stand for, once, since two that nearly coincide would enclose a sliver."""
    strokes = sorted(sheet.strokes("doors"), key=lambda stroke: straight(stroke.shape) is None)
    lines = [LineString(line) for stroke in strokes for line in list(door_readings(stroke))[:2]]
    pairs = shapely.STRtree(lines).query(np.array(lines, dtype=object), "dwithin", _LEAF).T
    again = {one for one, other in pairs if other < one and lines[one].hausdorff_distance(lines[other]) < _LEAF}
    return [line for index, line in enumerate(lines) if index not in again]


def find_exits(sheet: Sheet, walls: Walls, gap: float) -> tuple[list[Line], list[Polygon]]:
    """The exits, and the exit areas that no wall is near, which become muster stations."""
    areas, loose = close_up(sheet, sheet.strokes("exits"), gap)
    swings = {id(s): line for s in loose if s.is_arc for line in door_readings(s) if _is_swing(s, line, walls)}
    lines, inland = list(swings.values()), []
    for stroke in areas + loose:
        line = straight(stroke.shape)
        if id(stroke) in swings:
            continue
        if line and math.dist(*line) < NARROWEST / 2:
            sheet.remark(stroke, "left out a stray line.")
        elif line and len(walls.beside(line, 0.02)) == 2:
            sheet.refuse(stroke, "an exit lies between two rooms. Move it to an outer wall, or draw it as a door.")
        elif line and walls.beside(line, ON_WALL):
            lines.append(line)
        elif line := _in_nearest_wall(stroke.shape, walls):
            sheet.remark(stroke, f"made an exit {math.dist(*line):.2f} m wide in the nearest outer wall.")
            lines.append(line)
        elif len(walls.tree.query(stroke.shape, "intersects")) > len(walls.tree.query(stroke.shape, "touches")):
            inland.append(stroke)
        elif not any(stroke.shape.distance(LineString(swing)) < gap for swing in swings.values()):
            sheet.remark(stroke, "left out an exit that is at no room. Move it to an outer wall.")
    return _merged(lines, walls), _stations(sheet, inland, bool(lines))


def _is_swing(arc: Stroke, closed: Line, walls: Walls) -> bool:
    """Whether the arc is a leaf's swing that closes on this line, and not a stretch of curved wall."""
    return arc.shape.length > math.dist(*closed) and len(walls.beside(closed, ON_WALL)) == 1


def _stations(sheet: Sheet, inland: list[Stroke], has_exits: bool) -> list[Polygon]:
    """A stray line must not become a place of safety, so a line counts only where the deck has no other exit."""
    stations = []
    for stroke in inland:
        if not stroke.shape.area and (has_exits or not straight(stroke.shape) or any(s.shape.area for s in inland)):
            sheet.remark(stroke, "left out a line that is on no outer wall. If people gather there, draw an area.")
        else:
            sheet.remark(stroke, "an exit is at no outer wall, so it became a muster station.")
            stations += polygons(stroke.shape if stroke.shape.area else stroke.shape.buffer(0.5, cap_style="flat"))
    return stations


def door_readings(stroke: Stroke) -> Iterator[Line]:
    """The lines that a door's stroke may stand for, the likeliest first."""
    shape, points = stroke.shape, shapely.get_coordinates(stroke.shape)
    if line := straight(shape):
        yield line
    elif stroke.is_arc and shape.length:
        ends = points[[0, -1]]
        # The hinge is the centre of the circle through the swing.
        hinge = points[0] + np.linalg.lstsq(2 * (points - points[0]), ((points - points[0]) ** 2).sum(axis=1))[0]
        yield from (line_between(hinge, end) for end in ends)
    elif isinstance(box := shapely.oriented_envelope(shape), Polygon) and not box.is_empty:
        a, b, c, d = shapely.get_coordinates(box)[:4]
        middles = [line_between((a + b) / 2, (c + d) / 2), line_between((b + c) / 2, (d + a) / 2)]
        sides = [line_between(*side) for side in itertools.pairwise([a, b, c, d, a])]
        is_box = (shape.area or is_ring(shape)) and shape.convex_hull.area > 0.95 * box.area
        yield from sorted(middles if is_box else sides, key=lambda line: -math.dist(*line))


def _merged(lines: list[Line], walls: Walls) -> list[Line]:
    """Joins lines that overlap or meet in one wall, as duplicates and the leaves of a double door do."""
    tree = shapely.STRtree([LineString(line) for line in lines])
    rooms = [walls.beside(line, IN_WALL) for line in lines]
    kept = dict(enumerate(lines))
    for index in range(len(lines)):
        for other in sorted(tree.query(LineString(lines[index]), "dwithin", IN_WALL).tolist()):
            if other >= index or other not in kept or not rooms[other] & rooms[index]:
                continue
            start, end = np.array(kept[other])
            width = math.dist(start, end)
            along = (end - start) / width
            low, high = sorted((np.array(kept[index]) - start) @ along)
            meets = 0.02 if rooms[other] == rooms[index] else -0.02
            if high - low > 0.95 * math.dist(*kept[index]) and low < width + meets and high > -meets:
                kept[index] = line_between(start + along * min(low, 0), start + along * max(high, width))
                del kept[other]
    return list(kept.values())


def _in_nearest_wall(shape: BaseGeometry, walls: Walls) -> Line | None:
    """The stretch of outer wall that an area crosses or faces. A wall that it spans, as at a dead end, comes first."""
    choices = []
    for room in walls.tree.query(shape, "dwithin", _EXIT_REACH):
        for number, ring in enumerate(shapely.get_rings(walls.rooms[room].simplify(_ROUND))):
            for start, end in itertools.pairwise(shapely.get_coordinates(ring)):
                edge = LineString([start, end])
                distance = edge.distance(shape)
                if distance > (0.02 if number else _EXIT_REACH):
                    continue
                crossed = edge.intersection(shape)
                facing = shape.intersection(edge.buffer(_EXIT_REACH, cap_style="flat"))
                points = shapely.get_coordinates(crossed if crossed.length >= 2 * NARROWEST else facing)
                if not len(points):
                    continue
                along = (end - start) / edge.length
                reached = np.clip((points - start) @ along, 0, edge.length)
                line = line_between(start + along * reached.min(), start + along * reached.max())
                width = math.dist(*line)
                if width >= NARROWEST and walls.beside(line, ON_WALL) == {room}:
                    spans = width > 0.75 * edge.length and width > 2 * NARROWEST
                    rank = (number == 0, crossed.length >= 2 * NARROWEST, spans, width / (1 + distance))
                    choices.append((rank, line))
    return max(choices)[1] if choices else None
