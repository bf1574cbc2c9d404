"""The figures that an analysis keeps of one run."""

import math

import msgspec
import numpy as np

from sim.scenario.model import Scenario
from sim.snapshot import PersonState
from sim.traffic.hotspots import hotspots
from sim.world import World

CURVE_POINTS = 50

_STAIR_TICKS = 5  # between looks at who is on a stair; nobody climbs a flight in that time
_QUEUES_KEPT = 10


class Congestion(msgspec.Struct, frozen=True):
    """The square of a room or stair that held more than 4 persons/m² for longest."""

    name: str
    deck: str
    position: tuple[float, float]
    peak_density: float
    seconds: int
    significant: bool


class Queue(msgspec.Struct, frozen=True):
    name: str
    kind: str
    deck: str
    position: tuple[float, float]
    longest_queue: int
    person_seconds: int


class Run(msgspec.Struct, frozen=True, kw_only=True):
    """Times are seconds from the start of the run."""

    seed: int
    people: int
    dead: int = 0
    remaining: int = 0
    last_out: float | None  # the `evacuation_time` of `simulate`
    alarm_time: float | None = 0.0
    curve: tuple[float, ...] = ()  # when each fiftieth of the people was safe, as far as they came
    last_arrivals: dict[str, float] = {}  # by the room that people started in
    left_behind: dict[str, int] = {}  # the dead and remaining, likewise
    exits: dict[str, int] = {}  # people, by exit or muster station
    exits_cleared: dict[str, float] = {}  # when the last of them came
    stairs: dict[str, int] = {}  # people who set foot on each
    congestion: tuple[Congestion, ...] = ()
    queues: tuple[Queue, ...] = ()  # the worst
    peak_density: float | None = None

    @property
    def complete(self) -> bool:
        return not (self.dead or self.remaining)

    @property
    def time(self) -> float:
        """When all were safe. It is infinite if they never were, so that a loss of life cannot pass for speed."""
        return (self.last_out or 0.0) if self.complete else math.inf

    @property
    def duration(self) -> float:
        """From the alarm, which is what the performance standard judges."""
        return max(self.time - (self.alarm_time or 0.0), 0.0)


def measure_run(scenario: Scenario) -> Run:
    ship = scenario.layout.ship
    with World(scenario) as world:
        rows = world.crowd.listed
        spaces, first_stair = rows["space"], len(ship.rooms)
        starts = spaces.copy()
        trodden = np.zeros((len(rows), len(ship.stairs)), bool)

        def watch_stairs() -> None:
            if world.tick % _STAIR_TICKS == 0:
                (climbing,) = (spaces >= first_stair).nonzero()
                trodden[climbing, spaces[climbing] - first_stair] = True

        world.run(before_step=watch_stairs if ship.stairs else None)
        stairs = {stair.name: int(count) for stair, count in zip(ship.stairs, trodden.sum(axis=0), strict=True)}
        return _figures(world, [scenario.layout.spaces[start].name for start in starts.tolist()], stairs)


def _figures(world: World, starts: list[str], stairs: dict[str, int]) -> Run:
    rows, layout = world.crowd.listed, world.scenario.layout
    safe = np.isin(rows["state"], (PersonState.EXITED, PersonState.MUSTERED))
    arrivals: list[float] = []
    last_arrivals: dict[str, float] = {}
    left_behind: dict[str, int] = {}
    exits, exits_cleared = dict.fromkeys(layout.ship.goals, 0), {}
    goals = list(exits)
    for index in np.argsort(rows["outcome_time"], kind="stable").tolist():
        if safe[index]:
            goal = goals[rows["goal"][index]]
            arrivals.append(round(float(rows["outcome_time"][index]), 2))
            last_arrivals[starts[index]] = exits_cleared[goal] = arrivals[-1]
            exits[goal] += 1
        else:
            left_behind[starts[index]] = left_behind.get(starts[index], 0) + 1
    last_out = arrivals[-1] if arrivals else None
    dead = int((rows["state"] == PersonState.DEAD).sum())
    counts = (math.ceil(len(rows) * point / CURVE_POINTS) for point in range(1, CURVE_POINTS + 1))
    found = hotspots(world.traffic, layout, (last_out or world.time) - (world.alarm_time or 0.0))
    return Run(
        seed=world.scenario.seed,
        people=len(rows),
        dead=dead,
        remaining=len(rows) - len(arrivals) - dead,
        last_out=last_out,
        alarm_time=world.alarm_time,
        curve=tuple(arrivals[count - 1] for count in counts if 0 < count <= len(arrivals)),
        last_arrivals=last_arrivals,
        left_behind=left_behind,
        exits=exits,
        exits_cleared=exits_cleared,
        stairs=stairs,
        congestion=msgspec.convert(found["congestion"], tuple[Congestion, ...]),
        queues=msgspec.convert(found["bottlenecks"][:_QUEUES_KEPT], tuple[Queue, ...]),
        peak_density=found["peak_density"],
    )
