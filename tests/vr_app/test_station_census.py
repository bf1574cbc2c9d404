"""What the station counts and where it looks from, in a real world."""

import numpy as np
import pytest

from sim.commands import SoundAlarm
from sim.feed import Reading
from sim.scenario.file import read_scenario
from sim.worker import Worker
from sim.world import World
from tests.rigs.drill import HALL, hall_scenario
from tests.support import write_scenario
from vr_app.station.cameras import Cameras, Shot
from vr_app.station.census import Census, Standing
from vr_app.station.session import Session


def test_a_crowd_at_a_narrow_exit_is_a_bottleneck_until_all_are_safe(tmp_path):
    crowd = {"name": "all", "deck": "main", "count": 50, "rooms": ["hall"], "response": 2}
    scenario = read_scenario(write_scenario(tmp_path, HALL, group=[crowd]))
    census, queues = Census(scenario.layout), []
    with World(scenario) as world:
        census.take(world.snapshot())
        assert (census.counts[Standing.WAITING], census.queues) == (50, [])
        while not world.finished:
            world.run(world.time + 1)
            census.take(world.snapshot())
            queues += census.queues
    assert {scenario.layout.openings[queue.opening].name for queue in queues} == {"out"}
    assert 15 < max(queue.people for queue in queues) <= 50
    assert census.queues == []
    safe = census.curve(Standing.SAFE)
    assert (safe[0], safe[-1]) == (0, 50)
    assert (np.diff(safe) >= 0).all()


def test_the_following_camera_stays_this_side_of_the_wall(tmp_path):
    scenario = read_scenario(hall_scenario(tmp_path))
    with World(scenario, avatars=1) as world:
        snapshot = world.snapshot()
    cameras = Cameras(scenario, has_trainee=True)
    pose, bodies = cameras.look(Reading(snapshot, snapshot, 1.0), 0.1)
    assert (pose.position[:2].tolist(), bodies) == (pytest.approx([1, 3]), {})
    cameras.shot = Shot.FOLLOW
    pose, bodies = cameras.look(Reading(snapshot, snapshot, 1.0), 0.1)
    assert 0.1 < pose.position[0] < 0.5, "the wall is at x = 0, a metre behind the trainee"
    assert len(bodies) == 1


def test_the_end_of_a_trainees_pause_does_not_end_the_instructors(tmp_path):
    scenario = read_scenario(hall_scenario(tmp_path))
    with World(scenario) as world, Worker(world) as worker:
        session = Session(scenario, worker, worker.read().latest)
        session.set_paused(True)
        worker.set_paused(False)
        session.see(worker.read())
        assert worker.read().paused


def test_a_replay_takes_no_commands(tmp_path):
    scenario = read_scenario(hall_scenario(tmp_path, alarm="manual"))
    with World(scenario) as world, Worker(world, paced=False) as worker:
        for replay in (True, False):
            Session(scenario, worker, worker.read().latest, replay=replay).send(SoundAlarm())
            worker.advance(0.2)
            assert (worker.read().latest.alarm_time is None) == replay
