"""Joins a ship's rooms by its doors, exits and stairs, and refuses by name whatever does not fit."""

import contextlib
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import LineString, Polygon

from sim.ship.fault import Fault, MisfitError
from sim.ship.furniture import furnish
from sim.ship.layout import OUTSIDE, Flight, Layout, Opening, OpeningKind, Space
from sim.ship.model import Door, Exit, Line, MusterStation, Room, Ship, Stair, StairEnd
from sim.ship.outline import WALL, Cut, Outline, surroundings

_THICKEST_WALL = 0.5 + 1e-3
_ON_OUTLINE = 0.25  # m that the line of an exit or a stair may lie off its room's outline
_OVERLAP_DEPTH = 0.02  # m that rooms may overlap, as rounded coordinates make them
_MOST_ERRORS = 200  # at which the search ends, as a heap of rooms or doors has millions
_ROOMS_AT_ONCE, _PAIRS_AT_ONCE = 64, 10_000  # searched for overlaps, so that it ends soon and memory stays small

_Part = Door | Exit | Stair | MusterStation
_SomePart = TypeVar("_SomePart", bound=_Part)
_Side = tuple[int, Cut]  # a room, and the stretch of its outline that an opening takes


def lay_out(ship: Ship) -> Layout:
    joiner = _Joiner(ship)
    if joiner.faults:
        first, more = joiner.faults[0], len(joiner.faults) - 1
        others = f" `musterdeck check` shows it and {more} more on a picture." if more else ""
        error = MisfitError(f"{ship.source}: {first.message} It is on {first.whereabouts(ship)}.{others}")
        error.ship = ship
        raise error
    return joiner.layout()


def survey(ship: Ship) -> tuple[Layout | None, list[Fault]]:
    """What `lay_out` would refuse, and a layout of the rest unless that is too much. Rooms that overlap stay in it."""
    joiner = _Joiner(ship)
    if len(joiner.faults) == _MOST_ERRORS:
        return None, joiner.faults
    if not joiner.misfits:
        return joiner.layout(), joiner.faults

    def fitting(parts: Iterable[_SomePart]) -> tuple[_SomePart, ...]:
        return tuple(part for part in parts if part not in joiner.misfits)

    rest = replace(
        ship,
        doors=fitting(ship.doors),
        stairs=fitting(ship.stairs),
        exits=fitting(ship.exits),
        muster_stations=fitting(ship.muster_stations),
    )
    return _Joiner(rest).layout(), joiner.faults


class _TooManyFaultsError(Exception):
    pass


class _Joiner:
    def __init__(self, ship: Ship) -> None:
        self.faults: list[Fault] = []
        self.misfits: set[_Part] = set()
        self._ship = ship
        self._tree = shapely.STRtree([room.shape for room in ship.rooms])
        self._outlines = [Outline(room.shape) for room in ship.rooms]
        self._openings: list[Opening] = []
        self._owners: list[_Part] = []  # of each opening
        self._cuts: dict[int, list[tuple[Cut, int]]] = defaultdict(list)  # each room's, with their openings
        self._stairs: list[Space] = []
        with contextlib.suppress(_TooManyFaultsError):
            self._join()

    def layout(self) -> Layout:
        """Needs every part to fit."""
        rooms_laid = [self._room_space(index) for index in range(len(self._ship.rooms))]
        return Layout(self._ship, (*rooms_laid, *self._stairs), tuple(self._openings))

    def _join(self) -> None:
        ship = self._ship
        self._refuse_overlaps()
        for door in ship.doors:
            self._add_door(door)
        for way_out in ship.exits:
            self._add_exit(way_out)
        for number, stair in enumerate(ship.stairs):
            self._add_stair(stair, len(ship.rooms) + number)
        for station in ship.muster_stations:
            rooms = (ship.rooms[index] for index in self._tree.query(station.area))
            if not any(room.deck == station.deck and room.shape.intersection(station.area).area > 0 for room in rooms):
                message = "its area is in no room of its deck. Move it into one."
                self._refuse(station, station.deck, station.area, f'muster "{station.name}": {message}')
        self._refuse_clashes()

    def _refuse_overlaps(self) -> None:
        for one, two in self._overlaps():
            message = f'room "{one.name}": overlaps room "{two.name}". Rooms on one deck may touch but not overlap.'
            self._add_fault(one.deck, one.shape.intersection(two.shape), message)

    def _overlaps(self) -> Iterator[tuple[Room, Room]]:
        """Of each pair, the simpler room is shrunk and tried against the other, which is indexed for it."""
        rooms, shapes = self._ship.rooms, self._tree.geometries
        shapely.prepare(shapes)
        for pairs in self._near_pairs():
            simple, other = pairs[:, shapely.intersects(shapes[pairs[1]], shapes[pairs[0]])]
            needed, slots = np.unique(simple, return_inverse=True)
            shrunk = shapely.buffer(shapes[needed], -_OVERLAP_DEPTH)[slots]
            for pair in np.flatnonzero(shapely.intersects(shapes[other], shrunk)):
                yield rooms[simple[pair]], rooms[other[pair]]

    def _near_pairs(self) -> Iterator[NDArray[np.intp]]:
        """Rooms of one deck whose boxes meet, in batches shaped (2, n). The first of a pair is the simpler."""
        shapes, decks = self._tree.geometries, np.array([room.deck for room in self._ship.rooms])
        ranks = np.argsort(np.argsort(shapely.get_num_coordinates(shapes), kind="stable"))
        for first in range(0, len(shapes), _ROOMS_AT_ONCE):
            simple, other = self._tree.query(shapes[first : first + _ROOMS_AT_ONCE])
            simple += first
            keep = (ranks[simple] < ranks[other]) & (decks[simple] == decks[other])
            pairs = np.stack([simple[keep], other[keep]])
            yield from np.array_split(pairs, 1 + pairs.shape[1] // _PAIRS_AT_ONCE, axis=1)

    def _refuse_clashes(self) -> None:
        """Of two openings that claim the same stretch of wall, the later is the misfit."""
        said = set()  # two doors may clash in both of their rooms
        for index, room in enumerate(self._ship.rooms):
            for first, second in self._clashes(index) if self._outlines[index].clash() else ():
                if (first, second) not in said:
                    said.add((first, second))
                    one, two = self._openings[first], self._openings[second]
                    fault = f'"{one.name}" and "{two.name}" overlap in its wall. Move one of them.'
                    self._refuse(self._owners[second], room.deck, LineString(two.line), f'room "{room.name}": {fault}')

    def _clashes(self, room: int) -> Iterator[tuple[int, int]]:
        """Pairs of openings in the room's wall, the earlier first."""
        laps, cuts = shapely.length(shapely.get_rings(self._ship.rooms[room].shape)), self._cuts[room]
        rings, starts, openings = map(np.array, zip(*((cut.ring, cut.start, at) for cut, at in cuts), strict=True))
        for cut, opening in cuts:
            begin_within = (rings == cut.ring) & ((starts - cut.start) % laps[cut.ring] < cut.length - 1e-3)
            for other in openings[begin_within & (openings != opening)].tolist():
                yield min(opening, other), max(opening, other)

    def _add_door(self, door: Door) -> None:
        left, right = self._rooms_beside(door.deck, door.line, _THICKEST_WALL)
        if left is None or right is None or left[0] == right[0]:
            found = left or right
            fault = f'touches only room "{self._ship.rooms[found[0]].name}"' if found else "is on no wall"
            message = (
                f'door "{door.name}": {fault}. Put its whole line on or in the wall between two rooms at most 0.5 m '
                "apart, or make it an [[exit]] if it leads outside."
            )
            self._refuse(door, door.deck, LineString(door.line), message)
            return
        sill = self._ship.decks[door.deck].elevation
        opening = Opening(door.name, OpeningKind.DOOR, door.line, left[0], right[0], sill, door.height)
        self._open(door, opening, left, right)

    def _add_exit(self, way_out: Exit) -> None:
        sides = [side for side in self._rooms_beside(way_out.deck, way_out.line, _ON_OUTLINE) if side]
        sides.sort(key=lambda side: side[1].gap)
        if not sides:
            fault = "is on no room's outline. Put its whole line on an outer wall."
        elif len(sides) == 2 and sides[0][0] != sides[1][0] and sides[1][1].gap < _OVERLAP_DEPTH:
            names = " and ".join(f'"{self._ship.rooms[room].name}"' for room, _ in sides)
            fault = f"lies between rooms {names}. Move it, or make it a [[door]]."
        else:
            room, cut = sides[0]
            sill = self._ship.decks[way_out.deck].elevation
            opening = Opening(way_out.name, OpeningKind.EXIT, cut.line, room, OUTSIDE, sill, way_out.height)
            self._open(way_out, opening, sides[0])
            return
        self._refuse(way_out, way_out.deck, LineString(way_out.line), f'exit "{way_out.name}": {fault}')

    def _add_stair(self, stair: Stair, space: int) -> None:
        lower, upper = self._ship.decks[stair.lower.deck], self._ship.decks[stair.upper.deck]
        foot = _with_on_left(stair.lower.line, stair.upper.line)
        head = _reversed(_with_on_left(stair.upper.line, stair.lower.line))
        corners = [*foot, head[1], head[0]]
        floor = Polygon(corners)
        if not floor.is_valid or floor.area < 0.01 or floor.convex_hull.area > floor.area * 1.001:
            message = f'stair "{stair.name}": its two lines must face each other across the flight, apart in plan.'
            self._refuse(stair, stair.lower.deck, LineString(foot), message)
            return
        height = min(lower.height, upper.height)
        first = len(self._openings)
        self._add_stair_end(stair, "lower", stair.lower, _reversed(foot), space, height)
        self._add_stair_end(stair, "upper", stair.upper, head, space, height)
        flight = Space(
            name=stair.name,
            kind="stair",
            deck=stair.lower.deck,
            elevation=lower.elevation,
            height=height,
            floor=floor,
            edges=np.array(list(itertools.pairwise([*corners, corners[0]]))),
            edge_openings=np.array([first, WALL, first + 1, WALL], np.int32),
            flight=Flight(foot, head, upper.elevation - lower.elevation),
        )
        self._stairs.append(flight)

    def _add_stair_end(self, stair: Stair, which: str, end: StairEnd, line: Line, space: int, height: float) -> None:
        deck = self._ship.decks[end.deck]
        side, backwards = self._rooms_beside(end.deck, line, _ON_OUTLINE)
        if side is None:
            fault = (
                f'runs back over room "{self._ship.rooms[backwards[0]].name}". The flight must lead away from the room'
                if backwards
                else f'touches no room on deck "{deck.name}". Put its whole line on a room\'s outline'
            )
            self._refuse(stair, end.deck, LineString(line), f'stair "{stair.name}": its {which} end {fault}.')
            return
        opening = Opening(stair.name, OpeningKind.STAIR_END, line, side[0], space, deck.elevation, height)
        self._open(stair, opening, side)

    def _rooms_beside(self, deck: int, line: Line, reach: float) -> tuple[_Side | None, _Side | None]:
        """The nearest room on the line's left, and on its right."""
        near = sorted(self._tree.query(surroundings(line, reach)).tolist())
        rooms = [room for room in near if self._ship.rooms[room].deck == deck]

        def on_left(line: Line) -> _Side | None:
            sides = [(room, cut) for room in rooms if (cut := self._outlines[room].facing(line, reach))]
            return min(sides, key=lambda side: side[1].gap, default=None)

        return on_left(line), on_left(_reversed(line))

    def _open(self, owner: _Part, opening: Opening, *sides: _Side) -> None:
        for room, cut in sides:
            self._outlines[room].cut(cut, len(self._openings))
            self._cuts[room].append((cut, len(self._openings)))
        self._openings.append(opening)
        self._owners.append(owner)

    def _room_space(self, index: int) -> Space:
        room, outline = self._ship.rooms[index], self._outlines[index]
        rings = outline.edges()
        corners = [np.array([point for point, _ in ring]) for ring in rings]
        edge_openings = np.array([opening for ring in rings for _, opening in ring], np.int32)
        edges = np.concatenate([np.stack([ring, np.roll(ring, -1, axis=0)], axis=1) for ring in corners])
        floor = Polygon(corners[0], corners[1:])
        if not floor.is_valid:
            # An opening that overhangs a corner folds a sliver of the outline back on itself.
            floor = max(shapely.get_parts(shapely.make_valid(floor, method="structure")), key=lambda part: part.area)
        stations = [station.area for station in self._ship.muster_stations if station.deck == room.deck]
        deck = self._ship.decks[room.deck]
        furniture = furnish(room, edges[edge_openings != WALL], stations)
        return Space(
            room.name, room.kind, room.deck, deck.elevation, deck.height, floor, edges, edge_openings, furniture
        )

    def _refuse(self, part: _Part, deck: int, shape: shapely.Geometry, message: str) -> None:
        self.misfits.add(part)
        self._add_fault(deck, shape, message)

    def _add_fault(self, deck: int, shape: shapely.Geometry, message: str) -> None:
        self.faults.append(Fault(message, deck, shape, is_error=True))
        if len(self.faults) == _MOST_ERRORS:
            raise _TooManyFaultsError


def _reversed(line: Line) -> Line:
    return line[1], line[0]


def _with_on_left(line: Line, other: Line) -> Line:
    """The line, turned if need be so that the middle of the other lies on its left."""
    (ax, ay), (bx, by) = line
    x, y = (math.fsum(values) / 2 for values in zip(*other, strict=True))
    return line if (bx - ax) * (y - ay) - (by - ay) * (x - ax) > 0 else _reversed(line)
