"""A security incident, as one system of the world."""

import dataclasses
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.avatar import Trainee
from sim.behaviour.behaviour import Behaviour
from sim.commands import Explode, Shoot
from sim.crewing.crewing import Crewing
from sim.crewing.member import Member
from sim.crewing.site import Site
from sim.crowd.person import ABSENT, WAITING, WALKING
from sim.scenario.security import RED, Security
from sim.security.bots import Means, TeamBots
from sim.security.fright import take_fright
from sim.security.gunfire import Gunfire, loaded_weapon
from sim.security.tasks import NOT_YET, TeamTasks
from sim.ship.layout import OUTSIDE
from sim.ship.rays import Vector
from sim.snapshot import Avatar, Deed

_DOWN_DOSE = 0.45  # of wounds, from which a person cannot walk
_TURN_TICKS, _TURN = 10, 7  # so that a turn comes just before each of the crew's own


class SavedIncident(NamedTuple):
    fuses: tuple[tuple[float, Explode], ...]
    casualties: tuple[int, ...]
    lying: tuple[int, ...]


class Incident:
    def __init__(
        self, rules: Security, site: Site, behaviour: Behaviour, crewing: Crewing, trainees: Sequence[Trainee]
    ) -> None:
        self._rules, self._site, self._behaviour, self._crewing = rules, site, behaviour, crewing
        self._trainees, self._casualties = trainees, crewing.casualties
        self._gunfire = Gunfire(site, behaviour.setting, rules, trainees, lambda: crewing.members)
        self._tasks = TeamTasks(site, rules, lambda: self._in_play(RED))
        doing = crewing.take_on(self._tasks.tasks)
        self._bots = TeamBots(site, behaviour.stage, rules, Means(doing, self._gunfire, self._fire, self._in_play))
        site.threat_remains = lambda: bool(self._in_play(RED))
        for bot in self._own_bots():
            self._bots.take_post(bot)

    def shoot(self, command: Shoot) -> None:
        member = self._player(command.avatar)
        if member is None or not all(map(math.isfinite, (*command.muzzle, *command.direction))):
            return
        if reason := self._why_not(member, self._trainees[command.avatar]):
            self._behaviour.setting.events.append(Deed(self._site.time, command.avatar, "shoot", None, False, reason))
        elif any(command.direction):
            self._fire(member, command.muzzle, command.direction)

    def step(self, tick: int) -> None:
        self._tasks.burn_fuses()
        if tick % _TURN_TICKS == _TURN:
            self._find_casualties()
            for bot in self._own_bots():
                if self._is_in_play(bot) and bot.index not in self._casualties.lying and not bot.notes.has_stood_down:
                    self._bots.take_turn(bot)

    def holds(self, avatar: int) -> bool:
        """Whether that trainee is detained."""
        member = self._player(avatar)
        return member is not None and member.notes.is_detained

    def show(self, avatars: Sequence[Avatar]) -> list[Avatar]:
        return [self._show(avatar, self._player(number)) for number, avatar in enumerate(avatars)]

    def save(self) -> SavedIncident:
        return SavedIncident(tuple(self._tasks.fuses), tuple(self._casualties.rows), tuple(self._casualties.lying))

    def restore(self, saved: SavedIncident) -> None:
        self._tasks.fuses = list(saved.fuses)
        self._casualties.rows, self._casualties.lying = list(saved.casualties), list(saved.lying)

    def _show(self, avatar: Avatar, member: Member | None) -> Avatar:
        if member is None or (avatar.state == ABSENT and not avatar.away):
            return avatar
        if member.notes.is_detained:
            return dataclasses.replace(avatar, team=RED, pace=0.0, can_run=False, equipment=(), offers=())
        return dataclasses.replace(avatar, team=member.role.side)

    def _why_not(self, member: Member, trainee: Trainee) -> str:
        if not self._is_in_play(member) or trainee.body.pose.place.space == OUTSIDE:
            return "Your drill is over"
        if not member.role.weapons:
            return "You have no weapon"
        if loaded_weapon(member) is None:
            return "You have no rounds left"
        return "" if self._tasks.has_begun else NOT_YET

    def _fire(self, member: Member, muzzle: Vector, direction: Vector, unsteady_deg: float = 0.0) -> None:
        if shot := self._gunfire.fire(member, muzzle, direction, unsteady_deg):
            take_fright(self._behaviour.setting, self._behaviour.directing.orders, self._rules, shot)

    def _find_casualties(self) -> None:
        """Whoever a shot or a blast has felled is for the crew to triage. A detained bot stays where it is."""
        site = self._site
        wounds = np.maximum(site.harm.doses["struck"], site.harm.doses["blast"])[: len(site.people)]
        for row in np.flatnonzero(wounds >= _DOWN_DOSE).tolist():
            self._casualties.lay_down(row, hurt=True)
        for bot in self._own_bots():
            if bot.notes.is_detained:
                self._casualties.lay_down(bot.index, hurt=False)

    def _player(self, avatar: int) -> Member | None:
        return next((member for member in self._crewing.members if member.avatar == avatar), None)

    def _own_bots(self) -> list[Member]:
        return [
            each for each in self._crewing.members if each.avatar is None and each.role.work in ("attack", "contain")
        ]

    def _in_play(self, team: str) -> list[Member]:
        return [member for member in self._crewing.members if member.role.side == team and self._is_in_play(member)]

    def _is_in_play(self, member: Member) -> bool:
        return WAITING <= self._site.rows["state"][member.index] <= WALKING and not member.notes.is_detained
