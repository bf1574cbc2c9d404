"""A lesson in the making: its scenario's tables, and the choice of places aboard for them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np
import shapely

from files.errors import InputError
from sim.ship.layout import OUTSIDE, Layout, OpeningKind
from sim.ship.model import DoorState, Point

Entry = dict[str, Any]

TRAITS = ("plot", "detail", "fire", "time", "start", "seed")  # in which lessons differ, the most telling first

_PUBLIC = ("lounge", "restaurant", "lobby")
_ELBOW_ROOM = 0.35  # m from walls and furniture
_SMALL_ROOM = 60.0  # m², at most


class Trait(NamedTuple):
    """It is put into words only where that tells a lesson from another."""

    phrase: str  # for the title
    sentence: str  # for the brief


class Draft:
    """`taken` holds the rooms of earlier lessons, which are chosen last."""

    def __init__(self, layout: Layout, generator: np.random.Generator, taken: set[int]) -> None:
        self.layout, self.generator, self._taken = layout, generator, taken
        self.title, self.story, self.orders = "", list[str](), list[str]()
        self.trainee: Entry = {}
        self.tables: dict[str, list[Entry]] = {key: [] for key in ("objective", "post", "casualty", "group", "event")}
        self.reserved: set[int] = set()  # rooms that the crowd is kept out of
        self.has_fire = False
        self.traits: dict[str, Trait] = {}

    @property
    def brief(self) -> str:
        return " ".join([*self.story, *self.orders])

    def note(self, trait: str, phrase: str, sentence: str) -> None:
        self.traits[trait] = Trait(phrase, sentence)

    def note_start(self, place: Entry) -> None:
        """By the quarter of its room."""
        (x, y), decks = place["position"], [deck.name for deck in self.layout.ship.decks]
        if (room := self.layout.room_at(decks.index(place["deck"]), x, y)) is not None:
            middle = self.layout.spaces[room].floor.centroid
            quarter = f"{'forward' if x > middle.x else 'aft'} to {'port' if y > middle.y else 'starboard'}"
            self.note("start", f"starting {quarter}", f"You start {quarter} in {self.name(room)}.")

    def add(self, table: str, **keys: object) -> None:
        self.tables[table].append(keys)

    def aim(self, text: str, metric: str, **keys: object) -> None:
        self.add("objective", text=text, metric=metric, **keys)

    def choose(self, rooms: Sequence[int], lack: str) -> int:
        """`lack` is what the ship has none of, if there are no rooms."""
        if not (free := [room for room in rooms if room not in self.reserved]):
            self.refuse(lack)
        room = int(self.generator.choice([room for room in free if room not in self._taken] or free))
        self._taken.add(room)
        self.reserved.add(room)
        return room

    def refuse(self, lack: str) -> NoReturn:
        raise InputError(f"{self.layout.ship.source}: has no {lack}. Choose another ship, or another objective.")

    def name(self, room: int) -> str:
        return self.layout.spaces[room].name

    def names(self, rooms: Iterable[int]) -> list[str]:
        return [self.name(room) for room in rooms]

    def deck(self, room: int) -> str:
        return self.layout.ship.decks[self.layout.spaces[room].deck].name

    def place(self, room: int, near: Point | None = None, within: float = 4.0) -> Entry:
        """A `deck` and a `position` at random on the room's clear floor."""
        clear = self.layout.spaces[room].clear_floor
        roomy = clear.buffer(-_ELBOW_ROOM)
        close = roomy.intersection(shapely.Point(near).buffer(within)) if near else roomy
        floor = next(each for each in (close, roomy, clear) if each.area > 0)
        west, south, east, north = floor.bounds
        points = self.generator.uniform((west, south), (east, north), (200, 2))
        inside = [*points[shapely.contains_xy(floor, *points.T)].tolist(), floor.representative_point().coords[0]]
        return {"deck": self.deck(room), "position": [round(value, 2) for value in inside[0]]}

    def rooms_of_kind(self, *kinds: str) -> list[int]:
        return [number for number, room in enumerate(self.layout.ship.rooms) if room.kind in kinds]

    def public_rooms(self) -> list[int]:
        """Of a ship that names no kinds of room, the larger half. Those with a muster station are a last resort."""
        rooms = self.layout.ship.rooms
        by_size = sorted(range(len(rooms)), key=lambda number: rooms[number].shape.area)
        public = self.rooms_of_kind(*_PUBLIC) or by_size[len(by_size) // 2 :]
        return [room for room in public if not self._has_station(room)] or public

    def small_rooms(self) -> list[int]:
        """Those behind one unlocked door, which nobody has to pass through."""
        ship, openings = self.layout.ship, self.layout.openings
        return [
            number
            for number, room in enumerate(ship.rooms)
            if room.shape.area <= _SMALL_ROOM and len(ways := self.ways(number)) == 1
            if openings[ways[0]].kind == OpeningKind.DOOR and ship.doors[ways[0]].state != DoorState.LOCKED
        ]

    def ways(self, space: int) -> list[int]:
        return sorted({int(index) for index in self.layout.spaces[space].edge_openings if index >= 0})

    def beyond(self, opening: int, space: int) -> int:
        way = self.layout.openings[opening]
        return way.right if way.left == space else way.left

    def door(self, small_room: int) -> str:
        return self.layout.openings[self.ways(small_room)[0]].name

    def passage(self, small_room: int) -> int:
        return self.beyond(self.ways(small_room)[0], small_room)

    def outside(self, small_room: int) -> Entry:
        """A place in the passage, near its door."""
        return self.place(self.passage(small_room), self.layout.openings[self.ways(small_room)[0]].middle)

    def leads_to_safety(self, opening: int, room: int) -> bool:
        """Without coming back through the room."""
        seen, next_spaces = {room}, [self.beyond(opening, room)]
        while next_spaces:
            if (space := next_spaces.pop()) == OUTSIDE or self._has_station(space):
                return True
            seen.add(space)
            next_spaces += [other for way in self.ways(space) if (other := self.beyond(way, space)) not in seen]
        return False

    def _has_station(self, space: int) -> bool:
        here, stations = self.layout.spaces[space], self.layout.ship.muster_stations
        return any(station.deck == here.deck and station.area.intersects(here.floor) for station in stations)
