"""The minds of one run, and their tick."""

from collections.abc import Callable

import numpy as np

from sim.behaviour.acting import act, try_doors_again
from sim.behaviour.character import draw_characters
from sim.behaviour.chronicle import Chronicle
from sim.behaviour.direction.advice import rouse
from sim.behaviour.direction.directing import Directing
from sim.behaviour.knowledge import FACT, MOST_WORRIES
from sim.behaviour.landmarks import Landmarks
from sim.behaviour.mind import Cue, Want, blank_minds
from sim.behaviour.people.ducking import Ducking
from sim.behaviour.people.exertion import Exertion
from sim.behaviour.people.families import Families
from sim.behaviour.people.lifejackets import Lifejackets
from sim.behaviour.people.pastimes import Pastimes
from sim.behaviour.perception import LOOK_TICKS, Senses, perceive
from sim.behaviour.planning import Habits
from sim.behaviour.search import make_search
from sim.behaviour.senses import line_up, make_lineup, opaque_edges
from sim.behaviour.setting import Setting, System
from sim.behaviour.stage import Stage
from sim.behaviour.states.physique import Physique
from sim.behaviour.states.psychology import Psychology
from sim.behaviour.ways import Charts
from sim.clock import TICKS_PER_SECOND
from sim.crowd.crowd import Crowd
from sim.crowd.person import WALKING
from sim.harm import Harm
from sim.kernel import Rows
from sim.pinning import pin
from sim.scenario.model import Scenario
from sim.snapshot import Blast, Event, People
from sim.surroundings import Surroundings

# They are made in this order, and take turns: one on each tick. A new one goes last, or every seed's result changes.
_SYSTEMS: tuple[Callable[[Setting], System], ...] = (
    Physique,  # on the tick in which doses are taken, so that the last death is noted before the run ends
    # People
    Exertion, Ducking, Families, Pastimes, Lifejackets,

    # Direction
    Directing,

    # States
    Psychology,

    # Records
    Chronicle,
)  # fmt: skip

_SURVEY_TICK = 5  # of each second; away from the ticks on which the air is stepped and breathed


class Behaviour:
    def __init__(
        self, scenario: Scenario, crowd: Crowd, surroundings: Surroundings, harm: Harm, felt: Rows, events: list[Event]
    ) -> None:
        layout, scene, count, tuning = scenario.layout, crowd.scene, len(crowd.rows), scenario.tuning
        minds, wishes = blank_minds(count)
        self.stage = Stage(
            people=crowd.rows,
            minds=minds,
            wishes=wishes,
            felt=felt,
            known=np.zeros((count, len(layout.ship.goals)), np.uint8),
            worries=np.zeros((count, MOST_WORRIES), FACT),
            lineup=make_lineup(count),
            found=np.zeros(count, np.int32),
            walls=scene.walls,
            opaque=opaque_edges(layout),
            openings=scene.doors.openings,
        )
        self._passengers = len(crowd.passengers)
        self._charts = Charts(layout, scene.roadmap, scene.doors, count)
        self._charts.redraw(scene.walls, everything=True)
        self._ways, self._search = self._charts.ways, make_search(self._charts.ways)
        self._senses = Senses(*(tuning[name] for name in Senses._fields))
        self._habits = Habits(*(tuning[name] for name in Habits._fields))
        self._ways_changed = np.ones(1, np.bool_)
        self.setting = Setting(scenario, self.stage, self._ways, surroundings, harm, events)
        crowd.passengers["has_mind"] = True
        draw_characters(self.setting)
        line_up(self.stage)
        self._landmarks = Landmarks(self.setting)
        self.systems = tuple(make(self.setting) for make in _SYSTEMS)
        self._perceive = pin(perceive, self.stage, self._landmarks.facts, self._senses, self.setting.moment(0))
        self._act = pin(act, self.stage, self._ways, self._search, self._habits, self._senses, 0)
        self.hears_alarm = bool(self._senses.hearing["on"] and self._senses.cues["alarm"])
        self.directing = next(system for system in self.systems if isinstance(system, Directing))
        self._pastimes = next(system for system in self.systems if isinstance(system, Pastimes))

    def step(self, tick: int, alarm_time: float) -> None:
        self.setting.alarm_time = alarm_time
        self._survey(tick)
        self._perceive(self.stage, self._landmarks.facts, self._senses, self.setting.moment(tick))
        for system in self.systems[tick % LOOK_TICKS :: LOOK_TICKS]:
            system.step(tick)
        self._act(self.stage, self._ways, self._search, self._habits, self._senses, tick)

    def ways_changed(self) -> None:
        self._ways_changed[0] = True

    def hear(self, blast: Blast) -> None:
        """An explosion is heard through walls and decks."""
        people, cues = self.stage.people, self._senses.cues
        distances = np.hypot(people["x"] - blast.position[0], people["y"] - blast.position[1])
        near = np.hypot(distances, people["z"] - blast.position[2]) <= cues["blast_radii"] * blast.radius
        start_at = blast.time + np.minimum(people["response"], cues["longest_in_sight"])
        if self._senses.hearing["on"]:
            rouse(self.setting, np.flatnonzero(near), start_at[near], Cue.HAZARD)

    def all_are_shut_in(self) -> bool:
        """Whether everyone who remains has tried every way out that is left."""
        people, minds = self.stage.people[: self._passengers], self.stage.minds[: self._passengers]
        trapped = (people["state"] == WALKING) & minds["cut_off"] & (minds["want"] == Want.GOAL)
        remaining = (people["state"] <= WALKING) & np.isfinite(people["entry_time"])  # a spare never enters
        return np.array_equal(remaining, trapped) and not self._ways_changed[0]

    def show(self, people: People, tick: int) -> People:
        """The crowd's bodies, with what their minds let others see."""
        minds = self.stage.minds[: self._passengers]
        people = people._replace(
            stance=minds["stance"].copy(),
            activity=minds["activity"].copy(),
            physical=minds["physical"].copy(),
            mental=minds["mental"].copy(),
            lifejacket=minds["lifejacket"].copy(),
        )
        self._pastimes.show(people, tick)
        return people

    def changing_arrays(self) -> tuple[Rows, ...]:
        stage, ways = self.stage, self._ways
        return (
            *(stage.minds, stage.wishes, stage.known, stage.worries, stage.lineup, self._ways_changed),
            *(ways.passages, ways.paths, ways.charts, self._charts.routes.tables),
            *(array for system in self.systems for array in system.changing_arrays()),
        )

    def save(self) -> Rows:
        """What is not in `changing_arrays`, as its size changes."""
        return self._landmarks.facts

    def restore(self, saved: Rows) -> None:
        self._landmarks.facts = saved

    def compile(self, *, expect_hazards: bool) -> None:
        nobody = self.stage._replace(people=self.stage.people[:0])
        try_doors_again(nobody, self._ways)
        if expect_hazards:
            self._landmarks.prepare()

    def _survey(self, tick: int) -> None:
        if tick % LOOK_TICKS == LOOK_TICKS - 1:
            line_up(self.stage)
        calm = self.setting.surroundings.are_as_at_first
        if self._ways_changed[0]:
            self._ways_changed[0] = self._charts.redraw(self.stage.walls, everything=tick == 0)
            if not self._ways_changed[0] or tick == 0:
                try_doors_again(self.stage, self._ways)
                self._landmarks.survey(tick)
        elif tick % TICKS_PER_SECOND == _SURVEY_TICK and not calm:
            self._landmarks.survey(tick)
