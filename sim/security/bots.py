"""What the two teams' bots do. Red walks its post's rooms, and blue makes for the nearest red. Neither has tactics."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from sim.behaviour.direction.wishing import wish
from sim.behaviour.mind import Motive, Want
from sim.behaviour.stage import Stage
from sim.crewing.member import Doing, Member
from sim.crewing.site import PERSON_REACH, Site
from sim.crowd.person import NO_GOAL, WAITING, WALKING
from sim.crowd.placement import standing_point
from sim.demeanour import Activity, Stance
from sim.scenario.security import BLUE, RED, Security
from sim.security.gunfire import Gunfire, loaded_weapon
from sim.ship.rays import Vector

_MUZZLE = 0.0, 0.0, 1.35  # m from the place on the floor
_CHEST = 0.7  # of a body's height
_MOST_LOOKED_AT = 4  # in one turn
_THERE = 1.5  # m
_TOO_HOT, _TOO_SMOKY = 60.0, 1.5  # °C and 1/m, at which a red bot gives up and flees


class Means(NamedTuple):
    doing: Doing
    gunfire: Gunfire
    shoot: Callable[[Member, Vector, Vector, float], None]
    team: Callable[[str], list[Member]]  # those of it who are still in play


class TeamBots:
    def __init__(self, site: Site, stage: Stage, rules: Security, means: Means) -> None:
        self._site, self._stage, self._rules, self._means = site, stage, rules, means
        self._wishes = stage.wishes[:, Motive.DUTY.value]

    def take_post(self, bot: Member) -> None:
        """It is as steady as the crew, whichever its team."""
        self._stage.people["bound_for"][bot.index], self._stage.minds["is_crew"][bot.index] = NO_GOAL, True
        wish(self._wishes, bot.index, Want.HOLD, Activity.IDLE)

    def take_turn(self, bot: Member) -> None:
        """With its wish cleared, it stands down and leaves like anyone else."""
        at_work = self._attack(bot) if bot.role.team == RED else self._contain(bot)
        if not at_work:
            self._wishes["want"][bot.index] = Want.NOTHING.value

    def _attack(self, bot: Member) -> bool:
        site, stage, felt = self._site, self._stage, self._stage.felt[bot.index]
        stage.wishes["want"][bot.index, : Motive.DUTY.value] = Want.NOTHING.value  # it heeds no orders
        if site.time < self._rules.begins:
            return True
        if stage.people["state"][bot.index] == WAITING:
            stage.minds["start_at"][bot.index] = site.time
            return True
        self._fire_at(bot, [each.index for each in self._means.team(BLUE)], anyone=True)
        room = next((room for room in bot.rooms if room not in bot.notes.tried), None)
        if room is not None:
            self._visit(bot, room)
        elif bot.post:
            place = bot.post.place
            self._go(bot, place.space, (place.x, place.y))
        if not bot.rooms:
            self._sabotage(bot)
        return room is not None or not (felt["temperature"] > _TOO_HOT or felt["extinction"] > _TOO_SMOKY)

    def _visit(self, bot: Member, room: int) -> None:
        middle, mind = self._site.layout.spaces[room].clear_floor.representative_point(), self._stage.minds[bot.index]
        if self._go(bot, room, (middle.x, middle.y)):
            self._sabotage(bot)
            bot.notes.tried.add(room)
        elif mind["cut_off"] and mind["space"] == room:
            bot.notes.tried.add(room)

    def _sabotage(self, bot: Member) -> None:
        """One thing in each room."""
        attempt, can = self._means.doing
        if task := next((task for task in ("start-fire", "set-off-charge") if can(bot, task)), None):
            attempt(bot, task, None, None)

    def _go(self, bot: Member, room: int, point: tuple[float, float]) -> bool:
        """Says whether it is there."""
        point, (space, x, y) = standing_point(self._site.layout, room, point), self._site.where(bot)
        wish(self._wishes, bot.index, Want.POINT, Activity.SEARCHING, room, point, _THERE / 2)
        return space == room and math.dist((x, y), point) <= _THERE

    def _contain(self, bot: Member) -> bool:
        attempt, can = self._means.doing
        if not (reds := self._nearest_first(bot, [red.index for red in self._means.team(RED)])):
            return False
        if self._stage.people["state"][bot.index] != WALKING or self._site.time < self._rules.begins:
            return True
        if not self._site.alarm_sounds:
            attempt(bot, "raise-alarm", None, None)
        wish(self._wishes, bot.index, Want.PERSON, Activity.SEARCHING, reds[0], reach=PERSON_REACH / 2)
        if not attempt(bot, "detain", None, None):
            threats = [red.index for red in self._means.team(RED) if red.notes.next_shot_at and loaded_weapon(red)]
            self._fire_at(bot, [row for row in threats if self._stage.minds["stance"][row] != Stance.LYING])
        return can(bot, "detain")

    def _fire_at(self, bot: Member, opponents: list[int], *, anyone: bool = False) -> None:
        """At the nearest opponent in a clear line, or else with `anyone` at an adult who is standing in the room."""
        site, gunfire, weapon = self._site, self._means.gunfire, loaded_weapon(bot)
        if weapon is None or site.time < bot.notes.next_shot_at:
            return
        targets, rows = gunfire.targets(), self._nearest_first(bot, opponents)[:_MOST_LOOKED_AT]
        if anyone:
            here = site.passengers() & (site.people["space"] == site.where(bot)[0])
            standing = targets.height[: len(here)] > _MUZZLE[2]
            rows += self._nearest_first(bot, np.flatnonzero(here & standing).tolist())[:_MOST_LOOKED_AT]
        reach = min(weapon.reach, float(site.rows["sight"][bot.index]))
        for row in rows:
            x, y, z = (targets.position[row] - targets.position[bot.index] - _MUZZLE).tolist()
            direction = x, y, z + _CHEST * float(targets.height[row])
            if any(direction) and gunfire.path(bot, targets, _MUZZLE, direction, reach).hit == row:
                self._face(bot, x, y)
                self._means.shoot(bot, _MUZZLE, direction, self._rules.bot_spread_deg)
                bot.notes.next_shot_at = max(bot.notes.next_shot_at, site.time + self._rules.bot_interval)
                return

    def _face(self, bot: Member, dx: float, dy: float) -> None:
        row, heading = self._site.rows[bot.index], math.atan2(dy, dx)
        row["facing_x"], row["facing_y"] = math.cos(heading), math.sin(heading)

    def _nearest_first(self, bot: Member, rows: Iterable[int]) -> list[int]:
        places = self._site.rows[["x", "y", "z"]]
        return sorted(rows, key=lambda row: math.dist(places[row].tolist(), places[bot.index].tolist()))
