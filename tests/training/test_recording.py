import contextlib
import dataclasses
import math
import shutil
import time

import numpy as np
import pytest

from files.errors import InputError
from sim.commands import Bookmark, MoveAvatar, PlacePeople, SetDoor, SetList
from sim.results import people_rows, summarise
from sim.ship.model import DoorState
from sim.snapshot import Alarm, Note, Snapshot
from sim.worker import Worker
from sim.world import World
from tests.rigs.patience import wait_for
from tests.support import make_scenario
from training.recording import Recorder, ReplayFeed, open_recording

PEOPLE = [{"name": "guests", "deck": "lower", "count": 6, "rooms": ["corridor"], "response": [0, 3]}]
FIRE = {"at": 1, "do": "fire", "deck": "lower", "position": [1.5, 1.0], "growth": "fast", "peak_kw": 300}
TRAINEE = {"deck": "lower", "position": [1.0, 5.0]}


@dataclasses.dataclass
class Drill:
    folder: object
    snapshots: dict
    events: list
    summary: dict
    people: list


@pytest.fixture(scope="module")
def drill(tmp_path_factory):
    """The scenario's own files are gone, and the results have been moved."""
    folder = tmp_path_factory.mktemp("drill")
    scenario = make_scenario(folder / "own", group=PEOPLE, event=[FIRE], trainee=TRAINEE, time_limit=20.05, seed=7)
    shutil.rmtree(folder / "own")
    script = {
        30: SetDoor(0, DoorState.OPEN),
        61: Bookmark("=Smoke, <b>già</b>"),
        80: PlacePeople(2, (15.0, 4.0), 2),
        100: SetList(5.0, None, 4.0),
    }
    with World(scenario, avatars=1, spare=3) as world, Recorder(world, folder / "out") as recorder:
        snapshots = {0: world.snapshot()}
        start = snapshots[0].avatars[0].place
        while not world.finished:
            world.send(MoveAvatar(0, start._replace(x=start.x + world.time / 3), 0.0, 1.6), "trainee")
            if world.tick in script:
                world.send(script[world.tick], "instructor")
            world.step()
            snapshots[world.tick] = world.snapshot()
        results = world.take_events(), summarise(world), people_rows(world)
    assert recorder.trouble is None
    return Drill((folder / "out").rename(folder / "moved"), snapshots, *results)


def assert_alike(recorded, true):
    for name, column in true.people._asdict().items():
        assert getattr(recorded.people, name).dtype == column.dtype
        assert getattr(recorded.people, name) == pytest.approx(column, abs=0.001 if name == "position" else 0.016)
    for field in dataclasses.fields(Snapshot):
        value = getattr(true, field.name)
        if isinstance(value, np.ndarray):
            np.testing.assert_allclose(getattr(recorded, field.name), value, rtol=0.004, atol=0.002)
        elif field.name != "people":
            assert getattr(recorded, field.name) == value


def test_the_log_has_every_second_every_event_and_the_results(drill):
    log = open_recording(drill.folder).log()
    assert [snapshot.tick for snapshot in log.snapshots] == [*range(0, 401, 20), 401]
    assert log.snapshots[-1].live_air is not None
    for snapshot in log.snapshots:
        assert_alike(snapshot, drill.snapshots[snapshot.tick])
    assert list(log.events) == drill.events
    assert sum(isinstance(stamped.command, MoveAvatar) for stamped in log.commands) == 401
    assert (log.summary, log.people, log.whole) == (drill.summary, drill.people, True)
    assert (log.scenario.seed, log.summary["people"]) == (7, 8)


def test_a_world_restarted_at_a_moment_is_exactly_as_it_was(drill):
    with open_recording(drill.folder).world_at(12.35) as world:
        snapshot, true = world.snapshot(), drill.snapshots[247]
    assert np.array_equal(snapshot.people.position, true.people.position)
    assert np.array_equal(snapshot.live_air, true.live_air)
    assert snapshot.avatars == true.avatars


def test_a_moment_after_the_end_is_refused(drill):
    with pytest.raises(InputError, match=r"from 0 to 20\.05"):
        open_recording(drill.folder).world_at(21)


def test_a_replay_tells_each_event_once_and_stops_at_the_end(drill):
    feed, events = ReplayFeed(open_recording(drill.folder), paced=False), []
    for frame in range(70):
        reading = feed.read()
        assert reading.time == pytest.approx(min(frame * 0.33, 20.05))
        events += reading.events
        feed.advance(0.33)
    assert events == drill.events
    assert reading.latest.finished


def test_a_replay_seeks_back_to_a_bookmark_without_the_events_between(drill):
    recording = open_recording(drill.folder / "recording")
    assert recording.bookmarks == (Note(3.05, "bookmark", "=Smoke, <b>già</b>"),)
    feed = ReplayFeed(recording, paced=False)
    feed.seek(math.inf)
    assert feed.read().time == pytest.approx(20.05)
    feed.seek(recording.bookmarks[0].time)
    reading = feed.read()
    assert reading.time == pytest.approx(3.05)
    assert_alike(reading.latest, drill.snapshots[62])
    assert recording.bookmarks[0] in reading.events
    assert Alarm(0.0) not in reading.events


def test_a_paced_replay_follows_its_speed_and_its_pause(drill, monkeypatch):
    wall = [0.0]
    monkeypatch.setattr(time, "perf_counter", lambda: wall[0])
    feed = ReplayFeed(open_recording(drill.folder))
    feed.set_speed(4)
    wall[0] += 2
    feed.set_paused(True)
    wall[0] += 2
    assert feed.read().time == pytest.approx(8)


def test_a_bookmark_set_in_a_pause_is_on_disk_before_the_pause_ends(tmp_path):
    def bookmarks_on_disk():
        with contextlib.suppress(InputError):  # until the first moment is written
            return open_recording(tmp_path).bookmarks

    scenario = make_scenario(tmp_path, group=PEOPLE)
    with World(scenario) as world, Recorder(world, tmp_path), Worker(world, paced=False) as worker:
        worker.advance(2)
        worker.set_paused(True)
        worker.send(Bookmark("Here"), "instructor")
        bookmarks = wait_for(bookmarks_on_disk, "the bookmark")
    assert bookmarks == (Note(2.0, "bookmark", "Here"),)


def test_an_earlier_recording_is_never_written_over(drill):
    with World(open_recording(drill.folder).scenario) as world, pytest.raises(InputError, match="already exists"):
        Recorder(world, drill.folder)
