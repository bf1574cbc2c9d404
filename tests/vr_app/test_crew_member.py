"""A trainee in a role, and under an instructor, against a real world."""

import contextlib

import pytest

from haptics.vest import open_vest
from input.body import Body
from input.intent import Control, Intent
from sim.commands import Message, PlaceAvatar, StopVests
from sim.ship.model import DoorState
from sim.snapshot import RoomTag
from sim.worker import Worker
from sim.world import World
from tests.support import make_scenario
from vr_app.briefing import briefing_of
from vr_app.display import Frame
from vr_app.trainee import Trainee

OUTSIDE_THE_CABIN = {"deck": "lower", "position": [1.45, 4.8], "heading_deg": -90}
SEARCHER = {"trainee": {**OUTSIDE_THE_CABIN, "role": "cabin-searcher"}, "alarm": "manual", "behaviour": "full"}
FIRE = {"at": 0, "do": "fire", "deck": "lower", "position": [3.2, 5], "growth": 50, "peak_kw": 40}


class Drill:
    def __init__(self, stack, scenario):
        world, self.vest = stack.enter_context(World(scenario, avatars=1)), stack.enter_context(open_vest("off", print))
        body = Body(scenario.layout, world.walls, world.snapshot())
        self.feed = stack.enter_context(Worker(world, paced=False))
        self.trainee = Trainee(self.feed, scenario.layout, body, self.vest, None)
        self.trainee.take_role(scenario, "Press E\nHold C")

    def play(self, frames, *controls, **intent):
        """Gives the snapshot that the last frame showed."""
        for _ in range(frames):
            reading = self.feed.read()
            self.trainee.act(Frame(0.1, Intent(**intent, controls=frozenset(controls))), reading)
            self.feed.advance(0.1)
        return reading.latest

    def do(self, words):
        """Opens the list, and steps to the row that has these words."""
        self.play(1, Control.USE)
        for _ in range(next(n for n, row in enumerate(self.trainee.work.tasks.list.rows) if words in row)):
            self.play(1, forward=-1)
            self.play(1)
        self.play(1, Control.USE)
        return self.play(2)

    def is_felt(self):
        return any(self.trainee.hud(self.play(3)).hands)


@pytest.fixture
def start(tmp_path):
    with contextlib.ExitStack() as stack:
        yield lambda **keys: Drill(stack, make_scenario(tmp_path, **{"trainee": OUTSIDE_THE_CABIN, **keys}))


def test_a_briefing_tells_the_situation_the_role_and_the_objectives(tmp_path):
    objective = {"text": "Stay well", "metric": "health", "at_least": 0.5, "critical": True}
    lesson = {"title": "Smoke", "briefing": "There is smoke\naft.\n\nBe quick.", "pass_mark": 0.75}
    scenario = make_scenario(tmp_path, lesson=lesson, objective=[objective], **SEARCHER)
    title, text = briefing_of(scenario)
    assert title == "Smoke"
    assert text.startswith("There is smoke aft.\nBe quick.\n\nYour role: Cabin searcher\n")
    assert all(step in text for step in scenario.role.card)
    assert text.endswith("Objectives (pass mark 75%)\n• Stay well (critical)")


def test_a_searcher_is_briefed_then_feels_opens_and_tags_a_door_without_a_step(start):
    drill = start(**SEARCHER)
    place = drill.play(2, forward=1).avatars[0].place
    assert drill.feed.read().paused
    assert drill.trainee.menu.briefing.text.endswith("Controls\n• Press E\n• Hold C")
    drill.trainee.menu.close()
    assert drill.trainee.hud(drill.play(2)).prompt is not None
    drill.do("Feel")
    assert drill.trainee.news.text == "The door is cool"
    assert drill.do("Open").door_states[0] == DoorState.OPEN
    snapshot = drill.do("cabin clear")
    assert snapshot.room_tags == ((0, RoomTag.CLEAR),)
    assert snapshot.avatars[0].place == place
    drill.play(1, Control.ALARM)
    assert drill.play(2).alarm_time is not None
    assert drill.trainee.news.text == "You have raised the alarm"


def test_the_instructors_stop_holds_until_the_instructor_ends_it_and_never_ends_the_trainees(start):
    drill = start(event=[FIRE])
    drill.play(30)
    assert drill.is_felt()
    drill.feed.send(StopVests(True), "instructor")
    drill.play(2, Control.RESTART_VEST)
    assert not drill.is_felt()
    assert drill.vest.step() is None
    drill.feed.send(StopVests(False), "instructor")
    assert drill.is_felt()
    assert drill.vest.step() is not None
    drill.play(1, Control.STOP_VEST)
    for stopped in (True, False):
        drill.feed.send(StopVests(stopped), "instructor")
        assert not drill.is_felt()


def test_the_instructors_pause_stills_the_body_and_the_vest_and_outlasts_the_menu(start):
    drill = start(event=[FIRE])
    place = drill.play(30).avatars[0].place
    drill.feed.set_paused(True)
    drill.play(2, Control.PAUSE)
    drill.play(3, left=1)
    assert drill.feed.read().paused
    assert drill.trainee.body.place == place
    assert drill.vest.step() is None
    drill.feed.set_paused(False)
    assert drill.is_felt()


def test_a_trainee_who_is_moved_while_walking_goes_on_from_the_new_place(start):
    drill = start()
    drill.play(2, left=1)
    drill.feed.send(PlaceAvatar(0, 2, (15.0, 6.0)), "instructor")
    space, x, y, _ = drill.play(8, left=1).avatars[0].place
    assert (space, y) == (2, pytest.approx(6.0))
    assert 15.3 < x < 16.2


def test_a_message_is_shown_to_the_trainee_it_is_for_even_with_captions_off(start):
    drill = start()
    drill.trainee.preferences.change(captions=False)
    drill.feed.send(Message("Not you", 1), "instructor")
    drill.feed.send(Message("Keep low, Zoë"), "instructor")
    assert drill.trainee.hud(drill.play(2)).caption is not None
    assert drill.trainee.captions.lines == ("Instructor: Keep low, Zoë",)


@pytest.mark.parametrize(("keys", "share"), [({}, 1.0), ({"type": "old-female"}, 0.75 / 1.295)])  # IMO's mean speeds
def test_a_trainee_walks_at_the_pace_of_their_kind_of_person(start, keys, share):
    drill = start(trainee={**OUTSIDE_THE_CABIN, **keys})
    drill.play(10, left=1)
    assert drill.trainee.body.speed == pytest.approx(1.4 * share)
