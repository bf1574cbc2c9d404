"""All that goes on around people: air, water, the deck's slope, loose chairs, light and wreckage."""

from dataclasses import dataclass
from types import UnionType

import numpy as np

from sim.clock import STEP
from sim.commands import AirCommand, ConditionCommand, Explode, LetInWater
from sim.conditions import Course, downhill
from sim.doors import Doors, obstruct
from sim.explosions import Wreckage, detonate
from sim.flood.water import Flood
from sim.harm import Harm
from sim.hazard.atmosphere import Atmosphere, SavedAir
from sim.kernel import Rows
from sim.scenario.model import Scenario
from sim.ship.walls import Walls
from sim.snapshot import Blast
from sim.tilt.chairs import Chairs

SLOW_TICKS = 10  # water and harm change slowly, so they are stepped twice a second

_CALM = Course()


@dataclass(frozen=True)
class SavedSurroundings:
    course: Course
    wreckage: tuple[Wreckage, ...]
    air: SavedAir
    water: object
    chairs: Rows


class Surroundings:
    def __init__(self, scenario: Scenario, walls: Walls, doors: Doors, people: Rows, harm: Harm) -> None:
        self._scenario, self._doors, self._people, self._harm = scenario, doors, people, harm
        self.course = _CALM
        self.wreckage: tuple[Wreckage, ...] = ()
        self.flood = Flood(scenario.layout)
        self.chairs = Chairs(scenario.layout, walls, scenario.effects.chairs, people)
        self.atmosphere = Atmosphere(scenario.layout, scenario.videos)

    @property
    def can_change(self) -> bool:
        """Whether, left alone, they could yet harm someone or free a way."""
        return self.atmosphere.is_active or self.course.leans or (self.flood.is_active and self._water_can_harm())

    @property
    def are_as_at_first(self) -> bool:
        """Clean, dry, level, lit and whole, as they have been all along. In a security incident they never count so."""
        if self._scenario.security:
            return False
        return not (self.atmosphere.is_active or self.flood.is_active or self.wreckage) and self.course is _CALM

    def apply(self, command: AirCommand | ConditionCommand | LetInWater, time: float) -> None:
        if isinstance(command, AirCommand):
            self.atmosphere.apply(command, time)
        elif isinstance(command, LetInWater):
            self.flood.apply(command)
        else:
            self.course = self.course.after(command, time)

    def explode(self, command: Explode, time: float) -> Blast:
        ajar = self._doors.openings["ajar"]
        wreckage, doses = detonate(command, len(self.wreckage), time, self._scenario, self._people, ajar)
        self.wreckage = (*self.wreckage, wreckage)
        self._doors.openings["wrecked"][list(wreckage.openings)] = True
        self._harm.add("blast", doses)
        self._harm.count_the_dead(time)
        return wreckage.blast

    def step(self, tick: int) -> Rows | None:
        """Gives each person's BLOW if a chair has struck anyone."""
        openings, blows = self._doors.openings, None
        self.atmosphere.step(tick, openings["ajar"])
        if self.flood.is_active and tick % SLOW_TICKS == 0:
            conditions = self.course.at(tick * STEP)
            self.flood.step(SLOW_TICKS * STEP, openings["ajar"], conditions.heel, conditions.trim)
        if self.course.leans:
            if (blows := self.chairs.slide(*downhill(self.course.at(tick * STEP)))) is not None:
                self._harm.add("struck", blows["dose"])
            if tick % SLOW_TICKS == 0:
                openings["jammed"] = self.chairs.blocked_openings()
        return blows

    def bar_blocked_ways(self) -> bool:
        """Says whether routes have changed."""
        return (self.course.leans or bool(self.wreckage)) and obstruct(self._doors)

    def compile(self, *, for_anything: bool) -> None:
        """What the scenario's events need, or all that a command could."""
        commands = [event.command for event in self._scenario.events]

        def expects(kind: type | UnionType) -> bool:
            return for_anything or any(isinstance(command, kind) for command in commands)

        self.atmosphere.compile(expects(AirCommand))
        if expects(LetInWater):
            self.flood.compile()
        if expects(ConditionCommand):
            self.chairs.compile()

    def save(self) -> SavedSurroundings:
        air, water = self.atmosphere.save(), self.flood.save()
        return SavedSurroundings(self.course, self.wreckage, air, water, self.chairs.rows.copy())

    def restore(self, saved: SavedSurroundings) -> None:
        self.course, self.wreckage = saved.course, saved.wreckage
        self.atmosphere.restore(saved.air)
        self.flood.restore(saved.water)
        self.chairs.rows[...] = saved.chairs

    def _water_can_harm(self) -> bool:
        """Water that has settled still chills whoever stands in it."""
        if not self.flood.has_settled(self._doors.openings["ajar"]):
            return True
        people = self._people[self._harm.exposed]
        return bool(self.flood.depths(np.column_stack([people[axis] for axis in "xyz"]), people["space"]).any())
