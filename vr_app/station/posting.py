"""Finds posts for more crew, and places for casualties, on any ship. Each comes as a scenario's table."""

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely

from files.errors import InputError
from files.toml import fold
from sim.chance import stream
from sim.commands import StartFire
from sim.scenario.model import Scenario
from sim.scenario.posts import Role
from sim.ship.layout import OUTSIDE, Layout, Opening, OpeningKind
from sim.ship.model import DoorState, Point, Ship

_Table = dict[str, Any]

_PASSAGES = ("corridor", "lobby", "stairwell")
_TRAINEES_ROOMS = 12  # to search, at most
_OFF_WALLS, _OFF_DOORWAYS, _APART = 0.35, 1.0, 1.0  # m
_CLIMB = 3  # m on the flat that a metre of height seems
_COLOURS = ("red", "yellow", "green", "yellow", "green", "black")  # of every six casualties


def can_be_posted(role: Role, ship: Ship) -> bool:
    return role.is_crew and not role.team and (role.work != "muster" or bool(ship.muster_stations))


def check_can_be_posted(role: Role, ship: Ship) -> None:
    if not role.is_crew:
        raise InputError(f'"{role.title}" is no role of the crew, and holds no post. Choose another under Crew.')
    if role.team:
        raise InputError(
            f'A post for a "{role.title}" is part of a security incident. Write it in the scenario\'s file.'
        )
    if not can_be_posted(role, ship):
        raise InputError(
            f'{ship.name} has no muster station, so there is no post for a "{role.title}". '
            "Choose another ship, or remove that role."
        )


class Posting:
    """Each new post goes where the scenario's own, and those found before it, leave most to do."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._layout, self._ship = scenario, scenario.layout, scenario.layout.ship
        self._names = {fold(each.name) for each in scenario.posts} | {fold(each.name) for each in scenario.groups}
        self._taken = [(post.place.space, (post.place.x, post.place.y)) for post in scenario.posts]
        self._manned = Counter((post.role.work, post.place.space) for post in scenario.posts)
        self._leaders = Counter(post.station for post in scenario.posts if post.role.work == "muster")
        self._searched = {room for post in scenario.posts if post.role.work == "search" for room in post.rooms}
        self._people = np.zeros(len(self._layout.spaces))
        for group in scenario.groups:
            areas = np.array([self._layout.spaces[room].floor.area for room in group.rooms])
            np.add.at(self._people, list(group.rooms), group.count * areas / areas.sum())
        self._ways_out = _ways_out(self._layout)

    def for_trainee(self, role: Role) -> _Table:
        """A person gets fewer rooms to search than a bot may."""
        if role.work != "search":
            return self.for_bots([role])[0]
        rooms = self._unsearched()
        busiest = max(rooms, key=lambda room: self._people[room])
        beside = [room for room in rooms if self._passage(room) == self._passage(busiest)]
        return self._named(role, self._search(beside[:_TRAINEES_ROOMS]))

    def for_bots(self, roles: Sequence[Role]) -> list[_Table]:
        """One for each, in their order."""
        shares = self._shares(sum(role.work == "search" for role in roles))
        finders = {
            "search": lambda: self._search(next(shares)),
            "guide": self._guide,
            "muster": self._muster,
            "fight-fire": self._fight_fire,
            "first-aid": self._give_first_aid,
        }
        for role in roles:
            check_can_be_posted(role, self._ship)
        return [self._named(role, finders[role.work]()) for role in roles]

    def casualties(self, count: int) -> list[_Table]:
        """Together, in the room with most people."""
        colours = stream(self._scenario.seed, "casualties").permutation(np.resize(_COLOURS, count)).tolist()
        room = self._by_people()[0]
        return [{"name": self._name("Casualty"), **self._stand(room), "triage": colour} for colour in colours]

    def _named(self, role: Role, post: _Table) -> _Table:
        return {"name": self._name(role.title), **post}

    def _name(self, stem: str) -> str:
        name = next(name for number in itertools.count(1) if fold(name := f"{stem} {number}") not in self._names)
        self._names.add(fold(name))
        return name

    def _unsearched(self) -> list[int]:
        """The cabins, or else the rooms that are no mere passages. Neighbours follow one another."""
        rooms = self._ship.rooms
        cabins = [number for number, room in enumerate(rooms) if room.kind == "cabin"]
        wanted = cabins or [number for number, room in enumerate(rooms) if room.kind not in _PASSAGES]
        wanted = wanted or list(range(len(rooms)))
        left = [room for room in wanted if room not in self._searched] or wanted
        return sorted(left, key=lambda room: (rooms[room].deck, self._middle(self._passage(room)), self._middle(room)))

    def _shares(self, searchers: int) -> Iterator[list[int]]:
        """Nobody has rooms on two decks, if there are searchers enough for that."""
        rooms = self._unsearched()
        parts = [list(part) for _, part in itertools.groupby(rooms, lambda room: self._ship.rooms[room].deck)]
        parts = parts if len(parts) <= searchers else [rooms]
        hands = [1] * len(parts)
        for _ in range(searchers - len(parts)):
            hands[int(np.argmax([len(part) / count for part, count in zip(parts, hands, strict=True)]))] += 1
        for part, count in zip(parts, hands, strict=True):
            for number, share in enumerate(np.array_split(part, count)):
                yield share.tolist() or [part[number % len(part)]]

    def _search(self, rooms: list[int]) -> _Table:
        self._searched.update(rooms)
        place = self._stand(self._passage(rooms[0]), self._middle(rooms[0]))
        return place | {"rooms": [self._ship.rooms[room].name for room in rooms]}

    def _guide(self) -> _Table:
        """By the way that most people take who pass no guide yet, and at a stair before a door."""
        passing, unguided = np.zeros_like(self._people), np.zeros_like(self._people)
        for start in np.flatnonzero(self._people).tolist():
            route = list(self._route(start))
            passing[route] += self._people[start]
            unguided[route] += self._people[start] * (not any(self._manned["guide", space] for space in route))
        ways = {room: way for room, way in self._ways_out.items() if way and room < len(self._ship.rooms)}

        def need(room: int) -> tuple[float, ...]:
            at_a_stair = ways[room].kind == OpeningKind.STAIR_END
            used = passing[room] > 0
            return used, -self._manned["guide", room], at_a_stair * unguided[room], unguided[room], passing[room]

        room = max(ways, key=need, default=self._by_people()[0])
        self._manned["guide", room] += 1
        if room not in ways:
            return self._stand(room)
        return self._stand(room, ways[room].middle) | {"towards": [round(value, 2) for value in ways[room].middle]}

    def _muster(self) -> _Table:
        number = min(range(len(self._ship.muster_stations)), key=lambda each: self._leaders[each])
        self._leaders[number] += 1
        station = self._ship.muster_stations[number]
        x, y = station.area.representative_point().coords[0]
        return self._stand(_room_of_station(self._layout, number), (x, y)) | {"station": station.name}

    def _fight_fire(self) -> _Table:
        """In a passage amidships, a deck each: first those that will have a fire, then those with most people."""
        rooms = self._ship.rooms
        burning = {rooms[e.command.room].deck for e in self._scenario.events if isinstance(e.command, StartFire)}
        amidships = shapely.GeometryCollection([room.shape for room in rooms]).centroid
        bases = []
        for deck in sorted({room.deck for room in rooms}):
            on_deck = [number for number, room in enumerate(rooms) if room.deck == deck]
            base = min(on_deck, key=lambda room: (*self._unfitness(room), rooms[room].shape.distance(amidships)))
            manned = sum(self._manned["fight-fire", room] for room in on_deck)
            bases.append((manned, deck not in burning, -self._people[on_deck].sum(), base))
        room = min(bases)[-1]
        self._manned["fight-fire", room] += 1
        return self._stand(room, (amidships.x, amidships.y))

    def _unfitness(self, room: int) -> tuple[bool, bool, bool]:
        """As a place to turn out from: locked in, no passage, a dead end."""
        space = self._layout.spaces[room]
        return room not in self._ways_out, space.kind not in _PASSAGES, bool((space.edge_openings >= 0).sum() < 2)

    def _give_first_aid(self) -> _Table:
        room = min(self._by_people(), key=lambda room: self._manned["first-aid", room])
        self._manned["first-aid", room] += 1
        way = self._ways_out.get(room)
        return self._stand(room, way.middle if way else None)

    def _by_people(self) -> list[int]:
        """Those that are neither cabins nor locked, the fullest first, and of those that are alike the largest."""
        rooms = self._ship.rooms
        public = [number for number, room in enumerate(rooms) if room.kind != "cabin" and number in self._ways_out]
        return sorted(public or range(len(rooms)), key=lambda room: (-self._people[room], -rooms[room].shape.area))

    def _route(self, space: int) -> Iterator[int]:
        while space != OUTSIDE:
            yield space
            way = self._ways_out.get(space)
            space = _beyond(way, space) if way else OUTSIDE

    def _passage(self, room: int) -> int:
        """The room that its way out leads to, or else itself."""
        way = self._ways_out.get(room)
        return _beyond(way, room) if way and way.kind == OpeningKind.DOOR else room

    def _middle(self, room: int) -> Point:
        x, y = self._layout.spaces[room].edges[:, 0].mean(axis=0).tolist()
        return x, y

    def _stand(self, room: int, near: Point | None = None) -> _Table:
        """The nearest place that is in nobody's way, as far as the room has one."""
        space = self._layout.spaces[room]
        doorways = shapely.MultiLineString(space.edges[space.edge_openings >= 0].tolist()).buffer(_OFF_DOORWAYS)
        others = shapely.MultiPoint([point for where, point in self._taken if where == room]).buffer(_APART)
        roomy = space.clear_floor.buffer(-_OFF_WALLS)
        floors = (roomy - others - doorways, roomy - others, roomy, space.clear_floor.representative_point())
        floor = next(each for each in floors if not each.is_empty)
        x, y = shapely.shortest_line(floor, shapely.Point(near or self._middle(room))).coords[0]
        self._taken.append((room, (x, y)))
        return {"deck": self._ship.decks[space.deck].name, "position": [round(x, 2), round(y, 2)]}


def _ways_out(layout: Layout) -> dict[int, Opening | None]:
    """The first opening on each space's short way to safety; None where it has a muster station."""
    ship, openings = layout.ship, layout.openings
    locked = {number for number, door in enumerate(ship.doors) if door.state == DoorState.LOCKED}
    reached = [(0.0, _room_of_station(layout, number), -1) for number in range(len(ship.muster_stations))]
    reached += [(0.0, openings[way].left, way) for way in map(layout.exit_opening, range(len(ship.exits)))]
    heapq.heapify(reached)
    ways: dict[int, Opening | None] = {}
    while reached:
        distance, space, number = heapq.heappop(reached)
        if space == OUTSIDE or space in ways:
            continue
        way = ways[space] = openings[number] if number >= 0 else None
        for other in set(layout.spaces[space].edge_openings.tolist()) - locked - {-1}:
            further = math.dist(_seeming(way), _seeming(openings[other])) if way else 0.0
            heapq.heappush(reached, (distance + further, _beyond(openings[other], space), other))
    return ways


def _seeming(opening: Opening) -> tuple[float, float, float]:
    return *opening.middle, _CLIMB * opening.sill


def _beyond(opening: Opening, space: int) -> int:
    return opening.right if opening.left == space else opening.left


def _room_of_station(layout: Layout, number: int) -> int:
    station, rooms = layout.ship.muster_stations[number], layout.ship.rooms
    on_deck = [number for number, room in enumerate(rooms) if room.deck == station.deck]
    return max(on_deck, key=lambda room: rooms[room].shape.intersection(station.area).area)
