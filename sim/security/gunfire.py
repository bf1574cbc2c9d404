"""Shots: who may fire, what they hit, and the dose that it takes."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from sim.avatar import Trainee
from sim.behaviour.setting import Setting
from sim.chance import stream
from sim.clock import tick_at
from sim.crewing.member import Member
from sim.crewing.site import Site
from sim.crowd.population import PERSON_TYPES
from sim.demeanour import Stance
from sim.scenario.posts import Weapon
from sim.scenario.security import Security
from sim.security.hits import Path, Targets, muzzle_of, trace
from sim.ship.rays import Vector
from sim.ship.walls import Place
from sim.snapshot import Gunshot

_HEIGHTS = {Stance.STANDING: 1.75, Stance.SITTING: 1.3, Stance.LYING: 0.35, Stance.CRAWLING: 0.7}  # m
_HEIGHT_BY_STANCE = np.array([_HEIGHTS[stance] for stance in Stance])
_STATURE = np.array([0.75 if kind.is_minor else 1.0 for kind in PERSON_TYPES])
_ABOVE_THE_EYES = 0.12  # m


class Gunfire:
    def __init__(
        self,
        site: Site,
        setting: Setting,
        rules: Security,
        trainees: Sequence[Trainee],
        members: Callable[[], list[Member]],
    ) -> None:
        self._site, self._events, self._rules = site, setting.events, rules
        self._trainees, self._members = trainees, members

    def targets(self) -> Targets:
        """Where people are seen to be. The dead and those who are safe take no harm."""
        site, shown = self._site, self._site.shown()
        position, height = np.column_stack([site.rows[axis] for axis in "xyz"]), np.zeros(len(site.rows))
        position[: len(shown.state)] = shown.position
        height[: len(shown.state)] = _HEIGHT_BY_STANCE[shown.stance] * _STATURE[shown.person_type]
        for trainee in self._trainees:
            height[trainee.index] = trainee.body.pose.eye_height + _ABOVE_THE_EYES
        return Targets(position, site.rows["space"], height * site.harm.exposed)

    def path(self, member: Member, targets: Targets, muzzle: Vector, direction: Vector, reach: float) -> Path:
        """That a shot would take, if it did not stray."""
        site, heights = self._site, targets.height.copy()
        heights[member.index] = 0.0
        place, ajar = Place(*site.rows[["space", "x", "y", "z"]][member.index].tolist()), site.openings["ajar"]
        start = muzzle_of(site.layout, ajar, place, muzzle)
        return trace(site.layout, ajar, targets._replace(height=heights), start, direction, reach)

    def fire(self, member: Member, muzzle: Vector, direction: Vector, unsteady_deg: float = 0.0) -> Gunshot | None:
        """None if there is no round left, or the weapon is not ready."""
        site, notes, weapon = self._site, member.notes, loaded_weapon(member)
        if weapon is None or site.time < notes.next_shot_at - 1e-6:
            return None
        notes.equipment[weapon.name] -= 1
        notes.next_shot_at = site.time + weapon.interval
        chance = stream(site.scenario.seed, "shot", member.index, tick_at(site.time))
        strayed = _strayed(direction, *chance.normal(0, math.radians(weapon.spread_deg + unsteady_deg), 2))
        space, start, end, hit = self.path(member, self.targets(), muzzle, strayed, weapon.reach)
        avatar = next((number for number, trainee in enumerate(self._trainees) if trainee.index == hit), None)
        if hit is not None:
            self._wound(hit, weapon)
        person = hit if avatar is None else None
        self._events.append(
            shot := Gunshot(site.time, member.avatar, member.role.team, space, start, end, avatar, person)
        )
        return shot

    def _wound(self, row: int, weapon: Weapon) -> None:
        armoured = any(each.index == row and each.notes.equipment.get("body-armour") for each in self._members())
        self._site.harm.doses["struck"][row] += weapon.dose * (self._rules.armour_share if armoured else 1.0)


def loaded_weapon(member: Member) -> Weapon | None:
    """The main one until it is empty, and then the next."""
    return next((weapon for weapon in member.role.weapons if member.notes.equipment.get(weapon.name)), None)


def _strayed(direction: Vector, left: float, up: float) -> Vector:
    x, y, z = direction
    heading, pitch = math.atan2(y, x) + left, math.atan2(z, math.hypot(x, y)) + up
    return math.cos(heading) * math.cos(pitch), math.sin(heading) * math.cos(pitch), math.sin(pitch)
