"""The autopilot of a lesson or a crew role: the good scripted trainee, in the body that a person would steer."""

import math
from typing import NamedTuple

from files.cache import cached
from input.autopilot import Autopilot, turn_towards
from input.body import Body
from input.intent import Control, Intent
from sim.commands import Command
from sim.crowd.muster import find_patches
from sim.crowd.roadmap import Roadmap, build_roadmap
from sim.feed import Reading
from sim.scenario.model import Scenario
from sim.ship.walls import Walls
from sim.snapshot import Snapshot
from sim.world import World


class Ground(NamedTuple):
    """What a pilot needs where the world is another computer's, or its role is not the scenario's own."""

    scenario: Scenario
    walls: Walls

    def roadmap(self) -> Roadmap:
        layout = self.scenario.layout
        return cached(layout.ship, build_roadmap, layout, self.walls, find_patches(layout))


class LessonPilot:
    def __init__(self, world: World | Ground, start: Snapshot) -> None:
        """It takes from the world only what never changes."""
        from training.bots.bot import Bot  # only a drill that a bot plays waits for it to load

        roadmap = world.crowd.scene.roadmap if isinstance(world, World) else world.roadmap()
        self._bot = Bot(world.scenario, world.walls, roadmap, start, "good")
        self._torch = False

    def think(self, reading: Reading) -> list[Command]:
        return self._bot.think(reading.latest, reading.events)

    def steer(self, body: Body, snapshot: Snapshot, seconds: float) -> Intent:
        avatar, controls = body.avatar_in(snapshot), {Control.CROUCH} if self._bot.crouching else set()
        if self._torch != (snapshot.conditions.lighting == "off"):
            self._torch = not self._torch
            controls.add(Control.TORCH)
        speed = max(body.full_speed(avatar), 1e-6)
        (vx, vy), heading = self._bot.legs.stride(body.place, speed, avatar.drift, seconds)
        turn = turn_towards(math.remainder(heading - body.heading, math.tau), seconds)
        # The feet follow the way exactly while the head comes round.
        off, pace = math.atan2(vy, vx) - body.heading - turn, math.hypot(vx, vy) / speed
        return Intent(pace * math.cos(off), pace * math.sin(off), turn, controls=frozenset(controls))


def autopilot_for(world: World | Ground, start: Snapshot) -> Autopilot | LessonPilot:
    scenario = world.scenario
    if scenario.lesson or scenario.role.is_crew:
        return LessonPilot(world, start)
    return Autopilot(scenario.time_limit, raises_alarm=scenario.alarm == "manual")
