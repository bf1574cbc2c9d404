"""Finds a deck's rooms: what its floor layers enclose, less its obstacles."""

from dataclasses import dataclass, replace

import shapely
from shapely import LineString, Polygon
from shapely.affinity import scale
from shapely.geometry.base import BaseGeometry

from files.errors import InputError
from sim.ship.importing.areas import GRID, NARROWEST, close_up, holds_a_person, polygons, refuse_broken_outline
from sim.ship.importing.layers import ROOM_ROLES, kind_named
from sim.ship.importing.openings import door_readings
from sim.ship.importing.sheets import without_strays
from sim.ship.importing.sketch import Sheet, Stroke

_SLIP = 0.1  # m by which rooms may overlap and be trimmed
_THIN_WALL = 0.1  # m, given to an obstacle that is only a line
_TRUE_WITHIN = 0.003  # m by which an outline may move as it loses corners


@dataclass(frozen=True)
class Floor:
    """A room, before it has a name."""

    shape: Polygon
    layer: str
    kind: str | None = None
    label: str = ""


def find_floors(sheet: Sheet, gap: float) -> list[Floor]:
    openings = [s.shape for s in sheet.strokes("doors", "exits") if shapely.get_num_coordinates(s.shape) == 2]
    walkable, loose = close_up(sheet, sheet.strokes("walkablearea"), gap, openings)
    rooms, more = close_up(sheet, sheet.strokes(*ROOM_ROLES), gap, openings)
    if loose := loose + more:
        refuse_broken_outline(sheet, loose, bool(walkable or rooms))
    for stroke in loose:
        sheet.remark(stroke, "left out a stray line.")
    near = set(map(id, without_strays([area.shape for area in walkable + rooms])))
    for area in walkable + rooms:
        if id(area.shape) not in near:
            sheet.remark(area, "left out an area far from the rest.")
    rooms = _apart(sheet, [room for room in rooms if id(room.shape) in near])
    areas = rooms + _rest(sheet, [area for area in walkable if id(area.shape) in near], rooms)
    kinds = {stroke.layer: role for role in ROOM_ROLES[1:] for stroke in sheet.strokes(role)}
    floors = cut_out(
        sheet, [Floor(p, a.layer, kinds.get(a.layer)) for a in areas for p in polygons(a.shape)], _solid(sheet, gap)
    )
    floors = _parted_at_doors(sheet, floors, gap)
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


def _parted_at_doors(sheet: Sheet, floors: list[Floor], gap: float) -> list[Floor]:
    """Where the floor runs on through its doorways, the doors that span them part it into rooms."""
    doors = [LineString(line) for stroke in sheet.strokes("doors") for line in list(door_readings(stroke))[:2]]
    doors = [door for door in doors if door.length >= NARROWEST]
    tree, parted = shapely.STRtree(doors), []
    for floor in floors:
        walls = floor.shape.boundary
        cuts: list[LineString] = []
        for door in (doors[index] for index in sorted(tree.query(floor.shape, "intersects"))):
            spans = all(walls.distance(end) <= gap for end in shapely.get_parts(door.boundary))
            is_clear = walls.distance(door.centroid) > NARROWEST / 2 and floor.shape.contains(door.centroid)
            if spans and is_clear and all(door.distance(cut) > NARROWEST for cut in cuts):
                cuts.append(scale(door, *[1 + 2 * (gap + GRID) / door.length] * 2))
        if not cuts:
            parted.append(floor)
            continue
        faces = shapely.polygonize(shapely.get_parts(shapely.union_all([walls, *cuts], grid_size=GRID)))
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


def _grown(shape: BaseGeometry, by: float) -> BaseGeometry:
    return shape.buffer(by, join_style="mitre")


def _solid(sheet: Sheet, gap: float) -> list[BaseGeometry]:
    areas, loose = close_up(sheet, sheet.strokes("obstacles"), gap)
    solids = [area.shape for area in areas]
    for stroke in loose:
        if stroke.shape.length < NARROWEST:
            sheet.remark(stroke, "left out a stray line.")
        else:
            sheet.remark(stroke, f"took an open line for a wall {_THIN_WALL} m thick.")
            solids.append(stroke.shape.buffer(_THIN_WALL / 2, cap_style="square", join_style="mitre"))
    return solids


def _labelled(sheet: Sheet, floors: list[Floor]) -> list[Floor]:
    texts = sheet.texts(*ROOM_ROLES, "labels", "walkablearea")
    tree, labelled = shapely.STRtree([text.shape for text in texts]), []
    for floor in floors:
        within = tree.query(floor.shape, "contains")
        label = texts[min(within)].text if len(within) else ""
        labelled.append(replace(floor, label=label, kind=floor.kind or kind_named(label)))
    return labelled
