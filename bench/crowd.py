"""The crowd's speed beside JuPedSim's, its growth with the crowd, and the time to start and to re-route.

JuPedSim is needed only here: `pip install ".[bench]"`. Both engines run on one core, with the same deck, people,
speeds and step. Ours is timed over the whole tick, and JuPedSim's collision-free speed model over `iterate`.
"""

import math
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import shapely

from bench.deck import PEOPLE_PER_ROOM, write_deck
from bench.targets import Targets
from sim.clock import STEP, tick_at
from sim.commands import SetDoor
from sim.scenario.file import load_scenario
from sim.ship.model import DoorState
from sim.world import World

_SECONDS = 10
_REPEATS = 3
_READY = """import sys; from sim.scenario.file import load_scenario; from sim.world import World
World(load_scenario(sys.argv[1])).step()"""


def our_rate(path: Path) -> float:
    """Person-seconds simulated per CPU second."""
    with World(load_scenario(str(path))) as world:
        steps, start = 0, time.process_time()
        for _ in range(tick_at(_SECONDS)):
            steps += world.crowd.unaccounted
            world.step()
        return steps * STEP / (time.process_time() - start)


def jupedsim_rate(path: Path) -> float:
    try:
        import jupedsim
    except ImportError:
        raise SystemExit('JuPedSim is not installed. Run: pip install ".[bench]"') from None

    scenario = load_scenario(str(path))
    floor = shapely.union_all([space.floor for space in scenario.layout.spaces], grid_size=1e-4)
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=floor, dt=STEP)
    goals = []
    for way_out in scenario.layout.ship.exits:
        area = shapely.LineString(way_out.line).buffer(0.3, cap_style="flat").intersection(floor)
        stage = simulation.add_exit_stage(area.convex_hull)
        goals.append((area.centroid.coords[0], stage, simulation.add_journey(jupedsim.JourneyDescription([stage]))))
    with World(scenario) as world:
        for x, y, speed in world.crowd.passengers[["x", "y", "flat_speed"]].tolist():
            _, stage, journey = min(goals, key=lambda goal: math.dist(goal[0], (x, y)))
            simulation.add_agent(
                jupedsim.CollisionFreeSpeedModelAgentParameters(
                    position=(x, y), desired_speed=speed, stage_id=stage, journey_id=journey
                )
            )
    steps, start = 0, time.process_time()
    for _ in range(tick_at(_SECONDS)):
        steps += simulation.agent_count()
        simulation.iterate()
    return steps * STEP / (time.process_time() - start)


def rate_and_peak_memory(path: Path) -> tuple[float, float]:
    """The median rate, and this process's peak in GB where the system tells it."""
    rate = statistics.median(our_rate(path) for _ in range(_REPEATS))
    if sys.platform == "win32":
        return rate, math.nan
    import resource

    return rate, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def seconds_to_be_ready(scenario: str) -> float:
    """From starting Python to the end of the first tick, with the kernels already compiled."""
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", _READY, scenario], check=True)
    return time.perf_counter() - start


def longest_tick_ms(scenario: str, start: float) -> float:
    """While doors are locked one after another, each a second after the last."""
    with World(load_scenario(scenario)) as world:
        world.run(until=start)
        doors, longest = len(world.scenario.layout.ship.doors), 0.0
        for door in range(0, doors, doors // 10):
            world.send(SetDoor(door, DoorState.LOCKED), "bench")
            for _ in range(tick_at(1)):
                before = time.perf_counter()
                world.step()
                longest = max(longest, time.perf_counter() - before)
        return 1000 * longest


def main(folder: Path) -> None:
    def deck(rooms: int, people: int | None = None) -> Path:
        return write_deck(Path(tempfile.mkdtemp(dir=folder)), rooms, people or rooms * PEOPLE_PER_ROOM)

    targets = Targets()
    for rooms in (24, 200):
        path = deck(rooms)
        ours, theirs = statistics.median(our_rate(path) for _ in range(_REPEATS)), jupedsim_rate(path)
        print(f"{rooms * PEOPLE_PER_ROOM:,} people: {ours:,.0f} person-seconds per CPU second; JuPedSim {theirs:,.0f}")
        targets.at_least(f"times JuPedSim, {rooms * PEOPLE_PER_ROOM:,} people", ours / theirs, 25)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        small, _ = fresh.submit(rate_and_peak_memory, deck(200)).result()
        large, gigabytes = fresh.submit(rate_and_peak_memory, deck(2000)).result()
    targets.at_most("cost per person at 50,000 over that at 5,000", small / large, 1.5)
    if not math.isnan(gigabytes):
        targets.at_most("peak memory with 50,000, GB", gigabytes, 1)
    for name, scenario, busy in (("2,000-room deck", str(deck(2000, 5000)), 1), ("cruise ship", "cruise", 480)):
        targets.at_most(f"{name}: ready to run, s", seconds_to_be_ready(scenario), 5)
        targets.at_most(f"{name}: longest tick while doors are locked, ms", longest_tick_ms(scenario, busy), 25)
    targets.finish()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
