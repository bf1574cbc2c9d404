"""The ship as the crew find it: what is within reach, and how things truly stand."""

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
import shapely
from numpy.typing import NDArray

from sim.behaviour.mind import Cue, Want
from sim.behaviour.stage import Stage
from sim.commands import Command
from sim.crewing.member import Member
from sim.crowd.crowd import Crowd
from sim.crowd.person import ABSENT, DEAD, EXITED, WAITING, WALKING
from sim.crowd.population import PERSON_TYPES
from sim.crowd.waypoints import NONE
from sim.demeanour import Stance
from sim.harm import Harm
from sim.hazard.atmosphere import Atmosphere
from sim.scenario.model import Scenario
from sim.scenario.security import RED
from sim.ship.layout import OUTSIDE
from sim.ship.model import Point
from sim.snapshot import Fire, People, RoomTag, TriageTag

DOOR_REACH, PERSON_REACH, STATION_REACH = 1.5, 2.0, 2.0  # m

_BEHIND = 1.0  # m further that something straight behind seems, in choosing what is meant
_RISING = 5.0  # s within which someone who has been told to go counts as leaving
_SAME_FLOOR = 1.0  # m
_DOOR_TOP, _OFF_THE_DOOR = 1.8, 0.1  # m
_HOT_AIR, _HOT_FLUX_KW = 50.0, 0.1  # °C, and per m², against the far side; the vest's warning begins there too
_IS_CREW = np.array([kind.crew for kind in PERSON_TYPES])


@dataclass
class Tags:
    rooms: dict[int, RoomTag] = field(default_factory=dict)
    people: dict[int, TriageTag] = field(default_factory=dict)


class Site:
    """`stage` is None where passengers have no minds, and then nothing can be done for them."""

    def __init__(
        self,
        scenario: Scenario,
        crowd: Crowd,
        stage: Stage | None,
        air: Atmosphere,
        harm: Harm,
        apply: Callable[[Command], None],
        shown: Callable[[], People],
        radio_dead: NDArray[np.bool_],
    ) -> None:
        self.scenario, self.layout, self.stage, self.harm, self.apply = scenario, scenario.layout, stage, harm, apply
        self.rows, self.people, self.openings = crowd.rows, crowd.passengers, crowd.scene.doors.openings
        self.tags, self.time, self.alarm_sounds = Tags(), 0.0, False
        self._air, self.shown, self.radio_dead = air, shown, radio_dead
        self.threat_remains: Callable[[], bool] = lambda: False  # whether any of a red team is at large
        self._is_red = np.isin(self.people["group"], [group for group, post in scenario.bots if post.role.team == RED])
        doors = self.layout.openings[: len(self.layout.ship.doors)]
        self._doors_of: dict[int, list[int]] = {}
        for number, door in enumerate(doors):
            for side in (door.left, door.right):
                self._doors_of.setdefault(side, []).append(number)
        self._door_middles = [(*door.middle, door.width / 2) for door in doors]

    @property
    def fires(self) -> tuple[Fire, ...]:
        return self._air.fires(self.time)

    @contextlib.contextmanager
    def standing_still(self, people: People) -> Iterator[None]:
        """While nothing moves, every trainee of a team looks round at these same people."""
        shown, self.shown = self.shown, lambda: people
        try:
            yield
        finally:
            self.shown = shown

    def where(self, member: Member) -> tuple[int, float, float]:
        row = self.rows[member.index]
        return int(row["space"]), float(row["x"]), float(row["y"])

    def doors_of(self, space: int) -> list[int]:
        return self._doors_of.get(space, [])

    def doors_within_reach(self, member: Member) -> list[int]:
        space, x, y = self.where(member)
        near = []
        for door in self.doors_of(space):
            to_x, to_y, half_width = self._door_middles[door]
            if math.hypot(to_x - x, to_y - y) <= DOOR_REACH + half_width and self._from_door(door, x, y) <= DOOR_REACH:
                near.append((self._seeming_distance(member, to_x, to_y), door))
        return [door for _, door in sorted(near)]

    def people_within_reach(self, member: Member) -> list[int]:
        """In the same space, or just through an open door."""
        if self.stage is None:
            return []
        (space, x, y), people = self.where(member), self.people
        xs, ys = people["x"], people["y"]
        resting = self.stage.minds["stance"][: len(people)][people["space"] == space] != Stance.STANDING
        if member.avatar is not None and resting.any():  # a bot walks to where the crowd has them
            xs, ys, _ = self.shown().position.T  # a sleeper is seen in a berth, metres from where the crowd has them
        (near,) = (np.abs(xs - x) <= PERSON_REACH).nonzero()
        near = near[np.hypot(xs[near] - x, ys[near] - y) <= PERSON_REACH]
        near = near[np.abs(people["z"][near] - self.rows["z"][member.index]) < _SAME_FLOOR]
        if not len(near):
            return []
        doors = self.doors_within_reach(member)
        spaces = {space, *(self.beyond(member, door) for door in doors if self.openings["ajar"][door] > 0.5)}
        found = [
            (self._seeming_distance(member, float(xs[index]), float(ys[index])), index)
            for index, (theirs, state) in zip(near.tolist(), people[["space", "state"]][near].tolist(), strict=True)
            if theirs in spaces and state not in (ABSENT, EXITED) and index != member.index
        ]
        return [index for _, index in sorted(found)]

    def stations_within(self, member: Member, reach: float) -> list[int]:
        space, x, y = self.where(member)
        deck, point = self.layout.spaces[space].deck, shapely.Point(x, y)
        stations = enumerate(self.layout.ship.muster_stations)
        return [number for number, each in stations if each.deck == deck and each.area.distance(point) <= reach]

    def goal_of(self, station: int) -> int:
        return len(self.layout.ship.exits) + station

    def beyond(self, member: Member, door: int) -> int:
        opening = self.layout.openings[door]
        return opening.right if self.rows["space"][member.index] == opening.left else opening.left

    def by_door(self, door: int, side: int, distance: float) -> Point:
        """The point that far from its middle, towards the space `side`."""
        opening = self.layout.openings[door]
        ((ax, ay), (bx, by)), (x, y) = opening.line, opening.middle
        leftwards = distance / opening.width * (1 if side == opening.left else -1)
        return x - leftwards * (by - ay), y + leftwards * (bx - ax)

    def is_hot(self, member: Member, door: int) -> bool:
        opening, beyond = self.layout.openings[door], self.beyond(member, door)
        if beyond == OUTSIDE:
            return False
        top = *self.by_door(door, beyond, _OFF_THE_DOOR), opening.sill + min(_DOOR_TOP, opening.height)
        air = self._air.sample(self.time, np.array([top]), np.array([beyond], np.int32))[0]
        return bool(air["temperature"] > _HOT_AIR or air["radiant_kw"] > _HOT_FLUX_KW)

    def passengers(self) -> NDArray[np.bool_]:
        """Everyone who has come aboard and is neither crew nor of a red team."""
        return np.asarray(~_IS_CREW[self.people["person_type"]] & ~self._is_red & (self.people["state"] != ABSENT))

    def is_occupied(self, room: int) -> bool:
        """By a passenger who has collapsed, cannot leave alone, or is neither on their way nor getting up as told."""
        people = self.people
        inside = self.passengers() & (people["space"] == room)
        staying = np.isin(people["state"], (WAITING, DEAD))
        if self.stage is not None:
            minds = self.stage.minds[: len(people)]
            unaided = minds["needs_help"] & (minds["partner"] == NONE)
            stuck = minds["cut_off"] | unaided | (minds["want"] == Want.HOLD.value)
            rising = (minds["cue"] == Cue.ORDER.value) & (minds["start_at"] <= self.time + _RISING) & ~unaided
            staying &= ~(rising & (people["state"] == WAITING))
            staying |= (people["state"] == WALKING) & stuck
        return bool((inside & staying).any())

    def describe(self, person: int) -> str:
        kind = PERSON_TYPES[self.people["person_type"][person]]
        if kind.crew:
            return "member of the crew"
        if kind.is_minor:
            return "girl" if kind.female else "boy"
        return f"{'old ' if kind.category.startswith('old') else ''}{'woman' if kind.female else 'man'}"

    def _from_door(self, door: int, x: float, y: float) -> float:
        opening = self.layout.openings[door]
        (ax, ay), (bx, by) = opening.line
        along = min(max(((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / opening.width**2, 0.0), 1.0)
        return math.hypot(ax + along * (bx - ax) - x, ay + along * (by - ay) - y)

    def _seeming_distance(self, member: Member, x: float, y: float) -> float:
        row = self.rows[member.index]
        dx, dy = x - float(row["x"]), y - float(row["y"])
        distance = math.hypot(dx, dy)
        ahead = (dx * float(row["ux"]) + dy * float(row["uy"])) / max(distance, 1e-6)
        return distance + _BEHIND * (1 - ahead) / 2
