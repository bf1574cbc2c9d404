"""The small acts that a script is made of. A script yields once for each thought, with a command or with None."""

import math
from collections.abc import Callable, Generator, Set
from typing import TypeVar

from sim.commands import Command, GiveOrder, Perform, Shoot
from sim.crowd.placement import standing_point
from sim.crowd.waypoints import NONE
from sim.ship.layout import OUTSIDE, OpeningKind
from sim.ship.model import Point
from sim.snapshot import Deed, Offer
from training.bots.card import Card
from training.bots.chart import Chart, Warnings, Waypoint
from training.bots.legs import Legs
from training.bots.lookout import Lookout

_Result = TypeVar("_Result")
Script = Generator[Command | None, None, _Result]

_TASK_TIME = 1.0  # s that a person takes to choose and do a task
_LONGEST_ANSWER = 3.0  # s
_STALLED, _LEAST_PROGRESS = 4.0, 0.3  # s in which a walk must cover so many metres
_MOST_STALLS = 8
_AT_ARMS_LENGTH = 0.8  # m
_LONGEST_CHASE = 40.0  # s
_FEELING_DISTANCE = 1.3  # m, which is before a walker pushes the door open
_FEELING_HOLDS = 45.0  # s
_MUZZLE_HEIGHT = 1.4  # m


class Actor:
    def __init__(self, card: Card, chart: Chart, lookout: Lookout, avatar: int, *, careful: bool) -> None:
        self.card, self.layout, self.lookout = card, card.layout, lookout
        self._chart, self._avatar, self._careful = chart, avatar, careful
        self._felt_at: dict[int, float] = {}
        self.legs = Legs(lookout.me.heading)
        self.deeds: list[Deed] = []  # its own

    @property
    def time(self) -> float:
        return self.lookout.snapshot.time

    def carries(self, equipment: str) -> bool:
        return dict(self.lookout.me.equipment).get(equipment, 0) > 0

    def offer(self, task: str, subject: int | None = None) -> Offer | None:
        offers = self.lookout.me.offers
        return next((offer for offer in offers if offer.task == task and subject in (None, offer.subject)), None)

    def wait(self, seconds: float, until: Callable[[], object] = bool) -> Script[None]:
        end = self.time + seconds
        while self.time < end and not until():
            yield None

    def face(self, x: float, y: float) -> Script[None]:
        place = self.lookout.me.place
        self.legs.heading = heading = math.atan2(y - place.y, x - place.x)
        yield from self.wait(2.0, lambda: abs(math.remainder(self.lookout.me.heading - heading, math.tau)) < 0.2)

    def perform(self, task: str, subject: int | None = None, answer: str | None = None) -> Script[Deed | None]:
        """Gives the deed if it was done."""
        if task not in self.card.role.tasks:
            return None
        before = len(self.deeds)
        yield Perform(self._avatar, task, subject, answer)
        yield from self.wait(_TASK_TIME)
        yield from self.wait(_LONGEST_ANSWER, lambda: len(self.deeds) > before)
        return next((deed for deed in self.deeds[before:] if deed.task == task and deed.done), None)

    def order(self, order: str, pointing: float | None = None) -> Script[None]:
        me = self.lookout.me
        yield GiveOrder(order, me.place, me.heading, pointing, self._avatar)

    def shoot(self, at: tuple[float, float, float]) -> Script[None]:
        _, x, y, z = self.lookout.me.place
        self.legs.heading = math.atan2(at[1] - y, at[0] - x)
        yield Shoot(self._avatar, (0.0, 0.0, _MUZZLE_HEIGHT), (at[0] - x, at[1] - y, at[2] - z - _MUZZLE_HEIGHT))
        yield from self.wait(_TASK_TIME)

    def go(self, space: int, point: Point, within: float = 0.0, until: Callable[[], object] = bool) -> Script[bool]:
        """Says whether it got there, or to where `until` holds."""
        end = Waypoint(space, *standing_point(self.layout, space, point))

        def is_there() -> object:
            near = self.lookout.me.place.space == space and self.lookout.distance_to(*point) <= within
            return near or until()

        return self._walk(lambda: self._chart.way_to(self.lookout.me.place, end, self._warnings), is_there)

    def go_out(self, goals: Set[int]) -> Script[bool]:
        return self._walk(lambda: self._chart.way_out(self.lookout.me.place, goals, self._warnings), bool)

    def approach(self, person: int) -> Script[bool]:
        """Walks up to someone in the same room, who may be moving, and faces them."""
        end = self.time + _LONGEST_CHASE
        while self.time < end and self.lookout.snapshot.people.space[person] == self.lookout.me.place.space:
            x, y, _ = self.lookout.snapshot.people.position[person].tolist()
            if not (yield from self.go(self.lookout.me.place.space, (x, y), _AT_ARMS_LENGTH)):
                return False
            if math.dist((x, y), self.lookout.snapshot.people.position[person, :2]) < _AT_ARMS_LENGTH / 2:
                yield from self.face(x, y)
                return True
            yield None
        return False

    def feel(self, door: int) -> Script[None]:
        """Remembers the room behind it, if it is hot."""
        if self.time < self._felt_at.get(door, -math.inf) + _FEELING_HOLDS:
            return
        self._felt_at[door] = self.time
        behind = self.lookout.beyond(door, self.lookout.me.place.space)
        yield from self.face(*self.layout.openings[door].middle)
        if deed := (yield from self.perform("feel-door", door)):
            (self.lookout.hot_rooms.add if deed.truth == "hot" else self.lookout.hot_rooms.discard)(behind)

    @property
    def _warnings(self) -> Warnings:
        warnings = self.lookout.warnings
        return warnings if self._careful else warnings._replace(detours={})

    def _door_to_feel(self, way: list[Waypoint]) -> int | None:
        for index in (point.opening for point in way[:2] if point.opening != NONE and self._careful):
            door, fresh = self.layout.openings[index], self.time < self._felt_at.get(index, -math.inf) + _FEELING_HOLDS
            shut = door.kind == OpeningKind.DOOR and self.lookout.snapshot.ajar[index] == 0
            beside = self.lookout.me.place.space in (door.left, door.right)
            if shut and beside and not fresh and self.lookout.distance_to(*door.middle) < _FEELING_DISTANCE:
                return index
        return None

    def _walk(self, plan: Callable[[], list[Waypoint] | None], is_there: Callable[[], object]) -> Script[bool]:
        """Plans afresh on any news of the way, and when it is held up."""
        lookout, stalls = self.lookout, 0
        try:
            while stalls < _MOST_STALLS and lookout.me.place.space != OUTSIDE:
                if is_there():
                    return True
                if (way := plan()) is None:
                    return False
                self.legs.way, known = way, (self._warnings, lookout.me.placings)
                mark, marked_at = lookout.me.place, self.time
                while (self._warnings, lookout.me.placings) == known:
                    yield None
                    if not way or is_there():
                        return True
                    if (door := self._door_to_feel(way)) is not None:
                        self.legs.way = []
                        yield from self.feel(door)
                        break
                    if lookout.distance_to(mark.x, mark.y) > _LEAST_PROGRESS * lookout.me.pace:
                        mark, marked_at = lookout.me.place, self.time
                    elif self.time > marked_at + _STALLED and lookout.me.can_climb:
                        stalls += 1
                        if way[0].opening != NONE and not lookout.snapshot.passable[way[0].opening]:
                            lookout.give_up_on(way[0].opening)
                        break
            return False
        finally:
            self.legs.way = []
