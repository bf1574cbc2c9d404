import time

import pytest

from sim.commands import Bookmark, Message, MoveAvatar, SoundAlarm, StopVests
from sim.ship.walls import Place
from sim.snapshot import Alarm, Note
from sim.worker import Worker
from sim.world import World
from tests.support import make_scenario


@pytest.fixture
def world(tmp_path):
    group = {"deck": "lower", "count": 10, "response": 0}
    with World(make_scenario(tmp_path, alarm="manual", group=[group])) as world:
        yield world


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_a_reading_shows_the_clocks_moment_between_two_ticks(world):
    with Worker(world, paced=False) as worker:
        worker.advance(1.02)
        reading = worker.read()
    assert (reading.previous.tick, reading.latest.tick) == (20, 21)
    assert reading.time == pytest.approx(1.02)


def test_a_slow_reader_gets_every_event_once(world):
    with Worker(world, paced=False) as worker:
        worker.advance(1)
        worker.send(SoundAlarm(), "instructor")
        worker.advance(5)
        assert worker.read().events == (Alarm(1.0),)
        assert worker.read().events == ()


def test_words_and_a_stop_of_the_vests_are_heeded_in_a_pause_once_and_the_rest_waits(world):
    heard = []

    def listen():
        heard.extend((reading := worker.read()).events)
        return reading.latest

    with Worker(world, paced=False) as worker:
        worker.advance(1)
        worker.set_paused(True)
        for command in Message("Look"), SoundAlarm(), Message("Look"), Bookmark("Here"), StopVests(True):
            worker.send(command, "instructor")
        wait_for(lambda: listen().vests_stopped)
        notes = [Note(1.0, "message", "Look"), Note(1.0, "message", "Look"), Note(1.0, "bookmark", "Here")]
        assert (heard, world.tick) == (notes, 20)

        worker.set_paused(False)
        worker.send(Message("Look"), "instructor")
        worker.advance(1)
        assert listen().vests_stopped
    assert heard == [*notes, Alarm(1.0), Note(1.0, "message", "Look")]


def test_a_paced_world_runs_by_itself_until_it_is_paused(world):
    with Worker(world) as worker:
        worker.set_speed(10)
        wait_for(lambda: worker.read().time > 1)
        worker.set_paused(True)
        wait_for(lambda: worker.read().blend < 1)
        paused_at = worker.read().time
        time.sleep(0.2)
        assert worker.read().time == paused_at
        worker.set_paused(False)
        wait_for(lambda: worker.read().time > paused_at + 1)


def test_a_failure_on_the_workers_thread_reaches_the_reader(world):
    with Worker(world, paced=False) as worker:
        worker.send(MoveAvatar(7, Place(0, 1, 1, 0), 0, 1.6), "nobody")
        worker.advance(1)
        with pytest.raises(IndexError):
            worker.read()
