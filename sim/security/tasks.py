"""The tasks of the two teams: red starts a fire or sets off a charge, and blue detains."""

import math
from collections.abc import Callable

from sim.commands import Explode, StartFire
from sim.crewing.member import Member, Outcome, Suggestion, Task, refusal
from sim.crewing.site import PERSON_REACH, Site
from sim.crowd.placement import standing_point
from sim.crowd.waypoints import NONE
from sim.scenario.events import GROWTH_KW
from sim.scenario.security import Security
from sim.ship.model import Point
from sim.ship.rays import stretches

NOT_YET = "The incident has not begun"

_AHEAD = 1.2  # m from the body, where a fire or a charge is put
_WAIST = 1.0  # m


class TeamTasks:
    def __init__(self, site: Site, rules: Security, at_large: Callable[[], list[Member]]) -> None:
        self._site, self._rules, self._at_large = site, rules, at_large
        self.fuses: list[tuple[float, Explode]] = []  # each with its time
        self.tasks = {
            "start-fire": Task(lambda _: [NONE], self._in_a_room("Start a fire"), self._start_fire),
            "set-off-charge": Task(lambda _: [NONE], self._in_a_room("Set off the charge"), self._light_fuse),
            "detain": Task(self._red_within_reach, self._suggest_detaining, self._detain),
        }

    @property
    def has_begun(self) -> bool:
        return self._site.time >= self._rules.begins

    def burn_fuses(self) -> None:
        while self.fuses and self.fuses[0][0] <= self._site.time:
            self._site.apply(self.fuses.pop(0)[1])

    def _in_a_room(self, label: str) -> Callable[[Member, int], Suggestion | None]:
        return lambda member, _: None if self._hindrance(member) else Suggestion(2, label)

    def _hindrance(self, member: Member) -> str:
        if not self.has_begun:
            return NOT_YET
        return "That cannot be done on a stair" if self._site.layout.spaces[self._site.where(member)[0]].flight else ""

    def _spot(self, member: Member) -> tuple[int, Point]:
        row, (room, x, y) = self._site.rows[member.index], self._site.where(member)
        point = x + _AHEAD * float(row["ux"]), y + _AHEAD * float(row["uy"])
        return room, standing_point(self._site.layout, room, point)

    def _start_fire(self, member: Member, _: int, answer: str | None) -> Outcome:
        if hindrance := self._hindrance(member):
            return refusal(hindrance)
        room, point = self._spot(member)
        self._site.apply(StartFire(room, point, GROWTH_KW["fast"], self._rules.fire_kw))
        return Outcome(f"A fire is started in {self._site.layout.spaces[room].name}")

    def _light_fuse(self, member: Member, _: int, answer: str | None) -> Outcome:
        if hindrance := self._hindrance(member):
            return refusal(hindrance)
        (room, point), rules = self._spot(member), self._rules
        self.fuses.append((self._site.time + rules.fuse, Explode(room, point, rules.charge)))
        return Outcome(f"A charge in {self._site.layout.spaces[room].name} goes off in {rules.fuse:g} s")

    def _red_within_reach(self, member: Member) -> list[int]:
        """As rows of the crowd, in which the avatars follow the people."""
        site, near = self._site, []
        space, x, y, z = site.rows[["space", "x", "y", "z"]][member.index].tolist()
        for red in self._at_large():
            theirs, to_x, to_y, to_z = site.rows[["space", "x", "y", "z"]][red.index].tolist()
            if red is not member and (distance := math.dist((x, y, z), (to_x, to_y, to_z))) <= PERSON_REACH:
                line = (x, y, z + _WAIST), (to_x, to_y, to_z + _WAIST)
                last = stretches(site.layout, site.openings["ajar"], space, *line)[-1]
                if (last.space, last.ends) == (theirs, 1):
                    near.append((distance, red.index))
        return [row for _, row in sorted(near)]

    def _red_at(self, row: int) -> Member:
        return next(red for red in self._at_large() if red.index == row)

    def _suggest_detaining(self, member: Member, row: int) -> Suggestion | None:
        return Suggestion(9, f"Detain the {self._red_at(row).role.title.lower()}") if self.has_begun else None

    def _detain(self, member: Member, row: int, answer: str | None) -> Outcome:
        if not self.has_begun:
            return refusal(NOT_YET)
        red = self._red_at(row)
        red.notes.is_detained = True
        red.notes.equipment = dict.fromkeys(red.notes.equipment, 0)
        return Outcome(f"The {red.role.title.lower()} is detained")
