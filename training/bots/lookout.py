"""What a scripted trainee has noticed. It sees its own room and through open doors, as far as the smoke allows."""

import math

import numpy as np

from sim.ship.layout import OUTSIDE, Layout, OpeningKind
from sim.ship.model import DoorState
from sim.ship.outline import WALL
from sim.snapshot import Avatar, Fire, PersonState, Snapshot
from training.bots.chart import Warnings

_AT_THE_DOOR = 2.0  # m, from where a door is tried and the room behind it is seen
_GLOW = 12.0  # m from an open door at which flames behind it are noticed
_LEAST_SIGHT = 2.0  # m within which people are found by touch and by calling
_AJAR = 0.3
_WHIFF = 0.05  # 1/m of smoke
_WET_FEET = 0.02  # m
_HURT = 0.95  # health
_FLAMES_DETOUR, _TAPE_DETOUR = 300.0, 150.0  # m


class Lookout:
    def __init__(self, layout: Layout, start: Snapshot, avatar: int) -> None:
        self._layout, self._avatar = layout, avatar
        self.snapshot = start
        self.flames: dict[int, Fire] = {}  # by space, as last seen
        self.hot_rooms: set[int] = set()
        self.has_heard_shots = False
        self.red_rows: list[int] = []  # the people who are seen with a red mark
        self._barred: set[int] = set()
        self._taped: set[int] = set()  # the spaces behind tapes

    @property
    def me(self) -> Avatar:
        return self.snapshot.avatars[self._avatar]

    @property
    def sight(self) -> float:
        return max(self.me.visibility, _LEAST_SIGHT)

    @property
    def warnings(self) -> Warnings:
        detours = dict.fromkeys(self._taped, _TAPE_DETOUR)
        detours |= dict.fromkeys((*self.flames, *self.hot_rooms), _FLAMES_DETOUR)
        return Warnings(frozenset(self._barred), detours)

    @property
    def senses_danger(self) -> bool:
        me, snapshot = self.me, self.snapshot
        in_the_air = me.extinction > _WHIFF or me.water_depth > _WET_FEET or me.health < _HURT
        return bool(self.flames or self.hot_rooms or snapshot.blasts or self.has_heard_shots or in_the_air)

    def look(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        if (here := self.me.place.space) == OUTSIDE:
            return
        in_view = {here}
        for index in self.openings_of(here):
            distance = self.distance_to(*self._layout.openings[index].middle)
            if distance <= _GLOW and snapshot.ajar[index] >= _AJAR:
                in_view.add(self.beyond(index, here))
            if distance <= self.sight:
                self._look_at_opening(index, distance)
        self.flames = {space: fire for space, fire in self.flames.items() if space not in in_view}
        self.flames |= {fire.space: fire for fire in snapshot.fires if fire.space in in_view}

    def give_up_on(self, opening: int) -> None:
        self._barred.add(opening)

    def forget_bars(self) -> None:
        self._barred.clear()

    def people_in_sight(self) -> list[int]:
        """Those in the same room, nearest first."""
        people, place = self.snapshot.people, self.me.place
        distances = np.hypot(people.position[:, 0] - place.x, people.position[:, 1] - place.y)
        aboard = (people.state != PersonState.ABSENT) & (people.state != PersonState.EXITED)
        near = distances <= self.sight
        seen = np.flatnonzero(aboard & near & (people.space == place.space))
        return [int(person) for person in seen[distances[seen].argsort(kind="stable")]]

    def openings_of(self, space: int) -> list[int]:
        return sorted(set(self._layout.spaces[space].edge_openings.tolist()) - {WALL})

    def beyond(self, opening: int, space: int) -> int:
        way = self._layout.openings[opening]
        return way.right if way.left == space else way.left

    def distance_to(self, x: float, y: float) -> float:
        return math.hypot(x - self.me.place.x, y - self.me.place.y)

    def _look_at_opening(self, index: int, distance: float) -> None:
        """Wreckage and tape are seen from afar, and a lock is found by trying the door."""
        snapshot, opening = self.snapshot, self._layout.openings[index]
        if index in snapshot.barriers:
            self._taped.add(self.beyond(index, self.me.place.space))
        if index in snapshot.wrecked:
            self._barred.add(index)
        elif snapshot.passable[index]:
            self._barred.discard(index)
        elif opening.kind != OpeningKind.DOOR:
            self._barred.add(index)
        elif distance <= _AT_THE_DOOR:
            locked = snapshot.door_states[index] == DoorState.LOCKED
            (self._barred.add if locked else self._barred.discard)(index)
