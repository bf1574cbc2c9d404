"""Drawing, firing and putting away a weapon with the use button alone, so that every device can."""

import math
from collections.abc import Set

import numpy as np

from input.body import Body
from input.tracking import Tracked
from sim.commands import Shoot
from sim.ship.rays import Vector
from sim.snapshot import Avatar, Offer

DRAW = "draw-weapon"  # as an offer's task; it never reaches the world

_AT_THE_FEET = math.sin(math.radians(-60))


class Weapon:
    def __init__(self, body: Body, avatar: int = 0) -> None:
        self._body, self._avatar = body, avatar
        self.names: Set[str] = frozenset()  # the kinds of equipment that are weapons
        self.drawn = False
        self.aim: Tracked | None = None  # the main hand, in the tracking space; the eyes aim without it
        self.head: Tracked | None = None

    def loaded(self, avatar: Avatar) -> str | None:
        """The name of the one that would fire."""
        return next((kind for kind, rounds in avatar.equipment if rounds and kind in self.names), None)

    def offers(self, avatar: Avatar) -> tuple[Offer, ...]:
        return (Offer(DRAW, None, f"Draw the {name}"),) if (name := self.loaded(avatar)) else ()

    @property
    def line(self) -> tuple[Vector, Vector]:
        """The muzzle and the direction, in the ship."""
        body = self._body
        if tracked := self.aim or self.head:
            pose = body.in_ship(tracked)
            (x, y, z), (dx, dy, dz) = pose.position.tolist(), pose.ahead.tolist()
            return (x, y, z), (dx, dy, dz)
        level = math.cos(body.pitch)
        return body.eye, (level * math.cos(body.heading), level * math.sin(body.heading), math.sin(body.pitch))

    @property
    def is_lowered(self) -> bool:
        return self.line[1][2] < _AT_THE_FEET

    def pull(self) -> Shoot | None:
        """Pointed at the trainee's own feet, it is put away."""
        if self.is_lowered:
            self.drawn = False
            return None
        muzzle, direction = self.line
        x, y, z = np.subtract(muzzle, self._body.place[1:]).tolist()
        return Shoot(self._avatar, (x, y, z), direction)
