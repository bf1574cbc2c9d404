"""Finds a deck's rooms: what its floor layers enclose, less its obstacles."""

import itertools
import re
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from files.errors import InputError
from sim.ship.importing.areas import (
    GRID,
    NARROWEST,
    close_up,
    faces_of,
    holds_a_person,
    is_ring,
    polygons,
    refuse_broken_outline,
    unused,
    without_strays,
)
from sim.ship.importing.layers import FLOOR_ROLES, ROOM_ROLES, kind_named
from sim.ship.importing.openings import IN_WALL, Walls, door_lines, line_between
from sim.ship.importing.sketch import Sheet, Stroke

_SLIP = 0.1  # m by which rooms may overlap and be trimmed
_THIN_WALL = 0.1  # m, given to an obstacle that is only a line
_TRUE_WITHIN = 0.003  # m by which an outline may move as it loses corners
_NO_NAME = re.compile(r"[\d.,\s]+(m[²2]?|sq\.? ?(m|ft)|sf)|up|dn|down", re.IGNORECASE)  # an area, or a stair's way


@dataclass(frozen=True)
class Floor:
    """A room, before it has a name."""

    shape: Polygon
    layer: str
    kind: str | None = None
    label: str = ""


def find_floors(sheet: Sheet, gap: float) -> list[Floor]:
    openings = door_lines(sheet)
    exits = [stroke.shape for stroke in sheet.strokes("exits") if shapely.get_num_coordinates(stroke.shape) == 2]
    drawn_walkable, drawn_rooms = _floor_strokes(sheet, gap)
    walkable, loose = close_up(sheet, drawn_walkable, gap, openings + exits)
    rooms, more = close_up(sheet, drawn_rooms, gap, openings + exits)
    rooms, more = _partitioned(rooms, more, openings, gap)
    bodies = shapely.union_all([stroke.shape for stroke in sheet.strokes(*FLOOR_ROLES) if stroke.is_wall])
    rooms = [room for room in rooms if not bodies.contains(room.shape.point_on_surface())]
    if loose := loose + more:
        refuse_broken_outline(sheet, loose, bool(walkable or rooms))
    for stroke in loose:
        sheet.remark(stroke, "left out a stray line. If it is a wall, draw it as an obstacle.")
    near = set(map(id, without_strays([area.shape for area in walkable + rooms])))
    for area in walkable + rooms:
        if id(area.shape) not in near:
            sheet.remark(area, "left out an area far from the rest.")
    rooms = _apart(sheet, [room for room in rooms if id(room.shape) in near])
    areas = rooms + _rest(sheet, [area for area in walkable if id(area.shape) in near], rooms)
    kinds = {stroke.layer: role for role in ROOM_ROLES[1:] for stroke in sheet.strokes(role)}
    floors = [Floor(part, area.layer, kinds.get(area.layer)) for area in areas for part in polygons(area.shape)]
    floors = cut_out(sheet, floors, _solid(sheet, shapely.union_all([floor.shape for floor in floors]), gap))
    floors = _parted_at_doors(sheet, floors, openings, gap)
    if not floors:
        raise InputError(
            f'{sheet.source}: deck "{sheet.name}" has no floor to stand on. Draw a closed outline on a layer named '
            '"rooms" or "walkablearea", and check --units.'
        )
    return _labelled(sheet, floors)


def cut_out(sheet: Sheet, floors: list[Floor], solids: list[BaseGeometry]) -> list[Floor]:
    """The floors without the solids, on the grid of a ship file, so that writing them cannot spoil them."""
    tree, left = shapely.STRtree(solids), []
    for floor in floors:
        shape = floor.shape.difference(shapely.union_all([solids[index] for index in tree.query(floor.shape)]))
        if shape.is_empty:
            sheet.remark(Stroke(floor.layer, floor.shape), "left out floor that obstacles or stairs cover.")
        for part in polygons(shapely.set_precision(shape.simplify(_TRUE_WITHIN), GRID)):
            holes = [hole for hole in part.interiors if polygons(Polygon(hole))]
            if holds_a_person(part):
                left.append(replace(floor, shape=shapely.orient_polygons(Polygon(part.exterior, holes))))
            else:
                sheet.remark(Stroke(floor.layer, part), "left out floor too narrow to stand on.")
    return left


def _floor_strokes(sheet: Sheet, gap: float) -> tuple[list[Stroke], list[Stroke]]:
    """The strokes of walkable areas, and of rooms. A wall that is drawn with a body bounds rooms with its faces."""

    def body(stroke: Stroke) -> BaseGeometry:
        shape = Polygon(stroke.shape.coords) if is_ring(stroke.shape, gap) else stroke.shape
        return shapely.make_valid(shape, method="structure")

    drawn = sheet.strokes("walkablearea"), sheet.strokes(*ROOM_ROLES)
    all_thin = not any(holds_a_person(body(stroke)) for stroke in drawn[0] + drawn[1] if not stroke.is_wall)
    walls = [stroke for stroke in drawn[0] + drawn[1] if stroke.is_wall or (all_thin and body(stroke).area)]
    faces = [
        replace(wall, shape=LineString(ends))
        for wall in walls
        for ring in shapely.get_rings(polygons(body(wall)))
        for ends in itertools.pairwise(ring.coords)
    ]
    taken = set(map(id, walls))
    walkable, rooms = ([stroke for stroke in strokes if id(stroke) not in taken] for strokes in drawn)
    return walkable, rooms + faces


def _partitioned(
    rooms: list[Stroke], loose: list[Stroke], doors: list[LineString], gap: float
) -> tuple[list[Stroke], list[Stroke]]:
    """Parts each outline along the lines within it, if a door shows that they are walls and not strays."""
    parted = []
    for room in rooms:
        lines = [stroke.shape for stroke in loose if stroke.shape.intersects(room.shape)]
        near = [door for door in doors if door.intersects(room.shape)] if lines else []
        faces = faces_of([room.shape.boundary, *lines, *near], gap) if near else []
        faces = [face for face in faces if room.shape.contains(face.point_on_surface()) and holds_a_person(face)]
        if len(faces) > 1 and any(len(Walls(faces).beside(line_between(*d.coords), IN_WALL)) == 2 for d in near):
            parted += [replace(room, shape=face) for face in faces]
            loose = unused(loose, faces, gap)
        else:
            parted.append(room)
    return parted, loose


def _parted_at_doors(sheet: Sheet, floors: list[Floor], doors: list[LineString], gap: float) -> list[Floor]:
    """Where the floor runs on through its doorways, the doors that span them part it into rooms."""
    doors = [door for door in doors if door.length >= NARROWEST]
    tree, parted = shapely.STRtree(doors), []
    for floor in floors:
        walls = floor.shape.boundary
        cuts: list[LineString] = []
        for door in (doors[index] for index in sorted(tree.query(floor.shape, "intersects"))):
            spans = all(walls.distance(end) <= gap for end in shapely.get_parts(door.boundary))
            is_clear = walls.distance(door.centroid) > NARROWEST / 2 and floor.shape.contains(door.centroid)
            if spans and is_clear and all(door.distance(cut) > NARROWEST for cut in cuts):
                cuts.append(door)
        if not cuts:
            parted.append(floor)
            continue
        faces = shapely.set_precision(np.array(faces_of([walls, *cuts], gap)), GRID)
        rooms = [face for face in polygons(faces) if floor.shape.contains(face.point_on_surface())]
        parted += [replace(floor, shape=shapely.orient_polygons(room)) for room in rooms if holds_a_person(room)]
    return parted


def _apart(sheet: Sheet, rooms: list[Stroke]) -> list[Stroke]:
    """Takes each room out of any larger one that holds it."""
    tree, apart = shapely.STRtree([room.shape for room in rooms]), list(rooms)
    for index, room in enumerate(rooms):
        for other in tree.query(room.shape, "intersects"):
            if (rooms[other].shape.area, other) >= (room.shape.area, index):
                continue
            inner = rooms[other].shape
            overlap = room.shape.intersection(inner)
            if overlap.area < GRID:
                continue
            if inner.difference(room.shape).buffer(-_SLIP / 2).is_empty:
                sheet.remark(rooms[other], "took an outline within a room for a room. If solid, it is an obstacle.")
            elif not overlap.buffer(-_SLIP / 2).is_empty:
                sheet.refuse(replace(room, shape=overlap), "two rooms overlap. Move a wall, or draw them as one.")
            apart[index] = replace(room, shape=apart[index].shape.difference(inner))
    return apart


def _rest(sheet: Sheet, walkable: list[Stroke], rooms: list[Stroke]) -> list[Stroke]:
    """The walkable areas as one, where no room is drawn on them."""
    walkable = [area for area in walkable if not _is_outer_face(area, walkable)]
    filled = [Polygon(polygons(area.shape)[0].exterior) for area in walkable]
    tree, outer, holes = shapely.STRtree(filled), [], []
    for area, outline in zip(walkable, filled, strict=True):
        around = [filled[other] for other in tree.query(outline, "within") if filled[other].area > outline.area]
        if len(around) % 2 and not any(outline.intersects(shape.boundary) for shape in around):
            sheet.remark(area, "took an outline within the floor for a hole in it.")
            holes.append(area.shape)
        else:
            outer.append(area)
    if not outer:
        return []
    # Growing and shrinking heals the hairline between areas that were meant to touch.
    whole = _grown(_grown(shapely.union_all([area.shape for area in outer]), 0.002), -0.002)
    if len(polygons(whole)) < len(outer):
        sheet.remark(outer[-1], "joined walkable areas that meet. To keep walls between them, import them as rooms.")
    whole = whole.difference(shapely.union_all(holes))
    if rooms:
        whole = whole.difference(shapely.union_all([room.shape for room in rooms]))
        whole = whole.intersection(_grown(_grown(whole, -NARROWEST / 2), NARROWEST / 2))  # less the walls
    return [replace(outer[0], shape=part) for part in sorted(polygons(whole), key=lambda part: -part.area)]


def _is_outer_face(area: Stroke, others: list[Stroke]) -> bool:
    """Whether another outline runs just within this one, as where a wall is drawn with two lines."""
    inner = (other.shape for other in others if area.shape.contains_properly(other.shape))
    return any(not holds_a_person(area.shape.difference(shape)) for shape in inner)


def _grown(shape: BaseGeometry, by: float) -> BaseGeometry:
    return shape.buffer(by, join_style="mitre")


def _solid(sheet: Sheet, floor: BaseGeometry, gap: float) -> list[BaseGeometry]:
    areas, loose = close_up(sheet, sheet.strokes("obstacles"), gap)
    solids: list[BaseGeometry] = []
    for area in areas:
        if area.shape.area > floor.area / 2 and not holds_a_person(floor.difference(area.shape)):
            sheet.remark(area, "took an outline round the whole floor for its outer wall.")
        else:
            solids.append(area.shape)
    for stroke in loose:
        if stroke.width > _THIN_WALL:
            solids.append(stroke.shape.buffer(stroke.width / 2, cap_style="flat", join_style="mitre"))
        elif stroke.shape.length < NARROWEST:
            sheet.remark(stroke, "left out a stray line.")
        else:
            sheet.remark(stroke, f"took an open line for a wall {_THIN_WALL} m thick.")
            solids.append(stroke.shape.buffer(_THIN_WALL / 2, cap_style="square", join_style="mitre"))
    return solids


def _labelled(sheet: Sheet, floors: list[Floor]) -> list[Floor]:
    texts = [text for text in sheet.texts(*ROOM_ROLES, "labels", "walkablearea") if not _NO_NAME.fullmatch(text.text)]
    tree, labelled = shapely.STRtree([text.shape for text in texts]), []
    for floor in floors:
        within = tree.query(floor.shape, "contains")
        label = texts[min(within)].text if len(within) else ""
        labelled.append(replace(floor, label=label, kind=floor.kind or kind_named(label)))
    return labelled
