"""Finds the places on a ship that people cannot pass or leave, by the same roadmap that they would walk."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import LineString

from sim.crowd.muster import find_patches
from sim.crowd.roadmap import build_roadmap
from sim.crowd.routes import make_routes, work_out
from sim.crowd.waypoints import HALF_GAP, NONE
from sim.ship.fault import Fault
from sim.ship.joinery import survey
from sim.ship.layout import OUTSIDE, Layout, Opening, OpeningKind
from sim.ship.model import DoorState, Room, Ship
from sim.ship.necks import find_necks, standing_room
from sim.ship.stacking import find_intrusions
from sim.ship.walls import build_walls

_KINDS = {OpeningKind.DOOR: "door", OpeningKind.EXIT: "exit", OpeningKind.STAIR_END: "stair"}
_BODY = 2 * HALF_GAP
_TOO_NARROW = f"Nobody passes under {_BODY} m."
_LEAST_FLOOR = 0.5  # m² of cut-off floor that are worth a warning
_MOST_NAMED_SINGLY = 5  # rooms that are cut off together
_NEAR_AN_ERROR = 1.5  # m


def inspect_ship(ship: Ship) -> list[Fault]:
    """Every fault, errors first. Warnings are sought on the ship without the parts that do not fit."""
    layout, errors = survey(ship)
    return errors if layout is None else [*errors, *inspect_layout(layout, errors)]


def inspect_layout(layout: Layout, errors: Sequence[Fault] = ()) -> list[Fault]:
    inspector = _Inspector(layout)
    faults = [*find_intrusions(layout), *inspector.tight_openings(), *inspector.necks()]
    if layout.ship.goals:
        faults += [*inspector.cramped_stations(), *inspector.shut_rooms(errors), *inspector.cut_off_floor()]
        faults += inspector.locked_rooms()
    return faults


class _Inspector:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._rooms = layout, layout.ship.rooms
        self._walls = walls = build_walls(layout)
        self._patches = find_patches(layout)
        self._roadmap = build_roadmap(layout, walls, self._patches)
        self._nodes = nodes = self._roadmap.nodes
        self._leads_out = self._leading_out(barred=np.zeros(len(layout.openings), np.bool_))
        self._served = set(nodes["space"][self._leads_out].tolist())
        crossing = (nodes["edge"] != NONE) & ((nodes["twin"] != NONE) | (nodes["goal"] != NONE))
        self._passable = set(walls.edges["opening"][nodes["edge"][crossing]].tolist())
        shapes = np.array([room.shape for room in self._rooms])
        self._concave = np.flatnonzero(shapely.area(shapely.convex_hull(shapes)) > shapely.area(shapes) + 1e-6).tolist()

    def tight_openings(self) -> Iterator[Fault]:
        said = set()  # both ends of a stair may have the same fault
        for number, opening in enumerate(self._layout.openings):
            item = f'{_KINDS[opening.kind]} "{opening.name}"'
            if opening.width < _BODY:
                message = f"{item} is {opening.width:.2f} m wide. {_TOO_NARROW}"
            elif number not in self._passable:
                message = f"{item} is blocked by a wall or obstacle right beside it. {_TOO_NARROW}"
            else:
                continue
            if message not in said:
                said.add(message)
                yield Fault(message, self._deck_of(opening), LineString(opening.line))

    def necks(self) -> Iterator[Fault]:
        shapes = np.array([room.shape for room in self._rooms])
        for index in np.flatnonzero(shapely.is_empty(shapely.buffer(shapes, 1e-3 - HALF_GAP))):
            room = self._rooms[index]
            yield Fault(f'room "{room.name}" is too narrow throughout. {_TOO_NARROW}', room.deck, room.shape)
        for room in (self._rooms[index] for index in self._concave):
            for neck in find_necks(room.shape, _BODY):
                yield Fault(f'room "{room.name}" has a gap {neck.length:.2f} m wide. {_TOO_NARROW}', room.deck, neck)

    def cramped_stations(self) -> Iterator[Fault]:
        usable = {patch.station for patch in self._patches}
        for number, station in enumerate(self._layout.ship.muster_stations):
            if number not in usable:
                message = f'muster "{station.name}" has no floor to stand on. Make its area larger.'
                yield Fault(message, station.deck, station.area)

    def shut_rooms(self, errors: Sequence[Fault]) -> Iterator[Fault]:
        for rooms in self._joined_without(self._served):
            ending = "no way to an exit or muster station, even with every door unlocked."
            if any(
                room.deck == error.deck and shapely.dwithin(room.shape, error.shape, _NEAR_AN_ERROR)
                for error in errors
                for room in rooms
            ):
                ending += " An error nearby may be the cause."
            yield from _of_rooms(rooms, ending)

    def locked_rooms(self) -> Iterator[Fault]:
        locked = {door.name for door in self._layout.ship.doors if door.state == DoorState.LOCKED}
        barred = np.array([way.kind == OpeningKind.DOOR and way.name in locked for way in self._layout.openings])
        if barred.any():
            free = set(self._nodes["space"][self._leading_out(barred)].tolist())
            shut_anyway = set(range(len(self._layout.spaces))) - self._served
            for rooms in self._joined_without(free | shut_anyway):
                yield from _of_rooms(rooms, "no way to an exit or muster station but through a locked door.")

    def cut_off_floor(self) -> Iterator[Fault]:
        for index in self._concave:
            room = self._rooms[index]
            if index not in self._served or len(parts := standing_room(room.shape, _BODY)) < 2:
                continue
            ways_out = shapely.points(self._places(self._leads_out & (self._nodes["space"] == index)))
            reached = set(np.atleast_1d(shapely.STRtree(parts).nearest(ways_out)).tolist())
            for part in (part for number, part in enumerate(parts) if number not in reached):
                floor = part.buffer(HALF_GAP, join_style="mitre", mitre_limit=1.5).intersection(room.shape)
                if floor.area >= _LEAST_FLOOR:
                    message = (
                        f'room "{room.name}" has {floor.area:.1f} m² of floor with no way to an exit or muster '
                        f"station. Widen the gap that leads to it to over {_BODY} m, or make that floor solid."
                    )
                    yield Fault(message, room.deck, floor)

    def _leading_out(self, barred: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """For each node of the roadmap, whether a goal can be reached from it without these openings."""
        if not self._layout.ship.goals:
            return np.zeros(len(self._nodes), np.bool_)
        routes = make_routes(self._roadmap, ())
        work_out(routes, 0, self._roadmap, self._walls, barred)
        return np.asarray(np.isfinite(routes.steps["cost"][0]))

    def _joined_without(self, spaces: set[int]) -> Iterator[list[Room]]:
        """All the other rooms, in groups that doors and stairs join."""
        neighbours = defaultdict(list)
        for opening in self._layout.openings:
            if opening.right != OUTSIDE:
                neighbours[opening.left].append(opening.right)
                neighbours[opening.right].append(opening.left)
        seen = set(spaces)
        for first in range(len(self._rooms)):
            if first not in seen:
                seen.add(first)
                group = [first]
                for space in group:
                    group += [other for other in dict.fromkeys(neighbours[space]) if other not in seen]
                    seen.update(neighbours[space])
                yield [self._rooms[index] for index in sorted(group) if index < len(self._rooms)]

    def _places(self, wanted: NDArray[np.bool_]) -> NDArray[np.float64]:
        return np.column_stack([self._nodes["x"][wanted], self._nodes["y"][wanted]])

    def _deck_of(self, opening: Opening) -> int:
        return self._rooms[opening.left].deck


def _of_rooms(rooms: list[Room], lack: str) -> Iterator[Fault]:
    for deck in sorted({room.deck for room in rooms}):
        here = [room for room in rooms if room.deck == deck]
        if len(here) <= _MOST_NAMED_SINGLY:
            yield from (Fault(f'room "{room.name}" has {lack}', deck, room.shape) for room in here)
        else:
            names = ", ".join(f'"{room.name}"' for room in here)
            floor = shapely.union_all([room.shape for room in here])
            yield Fault(f"{len(here)} joined rooms have {lack} They are {names}.", deck, floor)
