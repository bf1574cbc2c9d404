"""A scripted trainee: a script, and the reflexes that interrupt it. Whoever moves its body asks its legs the way."""

import math
from collections.abc import Sequence
from typing import Literal

from sim.commands import Command, Perform
from sim.crowd.roadmap import Roadmap
from sim.scenario.model import Scenario
from sim.security.sides import red_rows
from sim.ship.layout import OUTSIDE
from sim.ship.walls import Walls
from sim.snapshot import Deed, Event, Gunshot, PersonState, Snapshot
from training.bots import careless, good
from training.bots.actor import Actor
from training.bots.card import card_of
from training.bots.chart import Chart
from training.bots.lookout import Lookout

Manner = Literal["good", "idle", "careless"]

THOUGHT = 0.2  # s between two looks at the world

_REACTION = 1.5  # s from noticing danger to raising the alarm
_THICK_SMOKE = 0.5  # 1/m, in which a lit sign is lost at 16 m and a wall at 6 m
_STAY_DOWN = 4.0  # s between looks at whether the air above has cleared
_TOO_DEEP_TO_CROUCH = 0.3  # m
_FAILING_HEALTH = 0.6  # at which it gives up its work and saves itself


class Bot:
    def __init__(
        self, scenario: Scenario, walls: Walls, roadmap: Roadmap, start: Snapshot, manner: Manner, avatar: int = 0
    ) -> None:
        self._avatar, self._careful = avatar, manner == "good"
        self._lookout = Lookout(scenario.layout, start, avatar)
        self._lookout.red_rows = red_rows(scenario, start)
        self._actor = Actor(card_of(scenario), Chart(walls, roadmap), self._lookout, avatar, careful=self._careful)
        self._script = {"good": good.drill, "careless": careless.drill, "idle": careless.idle}[manner](self._actor)
        self.legs = self._actor.legs
        self._thought_at = self._down_until = -math.inf
        self._alarm_due = math.inf
        self._retreating = False

    @property
    def crouching(self) -> bool:
        return self._actor.time < self._down_until and self._lookout.me.water_depth < _TOO_DEEP_TO_CROUCH

    def think(self, snapshot: Snapshot, events: Sequence[Event]) -> list[Command]:
        """Takes every event since the last call. It may be called more often than it has thoughts."""
        self._actor.deeds += [event for event in events if isinstance(event, Deed) and event.avatar == self._avatar]
        self._lookout.has_heard_shots |= any(isinstance(event, Gunshot) for event in events)
        me = snapshot.avatars[self._avatar]
        finished = me.state != PersonState.WALKING or me.place.space == OUTSIDE
        if finished or snapshot.time < self._thought_at + THOUGHT - 1e-6:
            return []
        self._thought_at = snapshot.time
        self._lookout.look(snapshot)
        commands = (self._reflex() if self._careful else None, next(self._script, None))
        return [command for command in commands if command is not None]

    def _reflex(self) -> Command | None:
        me, time = self._lookout.me, self._actor.time
        if me.extinction > _THICK_SMOKE and not self._actor.carries("breathing-apparatus"):
            self._down_until = time + _STAY_DOWN
        if me.health < _FAILING_HEALTH and not self._retreating:
            self._retreating = True
            self._script.close()
            self._script = good.sign_off(self._actor, complete=False)
        if self._lookout.snapshot.alarm_time is None and self._lookout.senses_danger:
            if time >= self._alarm_due:
                self._alarm_due = math.inf
                return Perform(self._avatar, "raise-alarm")
            self._alarm_due = min(self._alarm_due, time + _REACTION)
        return None
