from dataclasses import replace

import pytest

from sim.clock import tick_at
from sim.feed import Reading
from sim.snapshot import Announcement, Note, Order
from sim.world import World
from tests.support import make_scenario
from vr_app.captions import CAPTION_SIZE, Captions


class Listener:
    def __init__(self, world):
        self._snapshot = world.snapshot()
        self.place = self._snapshot.avatars[0].place
        self.captions = Captions(world.scenario.layout)

    def __call__(self, time, *events, paused_for=None):
        snapshot = replace(self._snapshot, tick=tick_at(time))
        reading = Reading(snapshot, snapshot, 1.0, events, paused=paused_for is not None)
        self.captions.update(reading, self.place, paused_for or 0.0)
        return self.captions.lines


@pytest.fixture
def hear(tmp_path):
    trainee = {"deck": "lower", "position": [1.45, 3.0]}
    with World(make_scenario(tmp_path, trainee=trainee, behaviour="plain"), avatars=1) as world:
        return Listener(world)


def test_the_trainee_is_told_for_a_while_how_many_obeyed(hear):
    assert hear(1, Order(1, "get-down", hear.place, 0, 7, 5)) == ("“Get down!”  5 obeyed, of 7 who noticed",)
    assert hear(2, Order(2, "stop", hear.place, 0, 0, 0)) == ("“Stop!”  Nobody noticed",)
    assert hear(7) == ()
    assert hear.captions.picture() is None


def test_a_crew_order_is_captioned_only_near_by_and_never_over_the_trainees_own(hear):
    crew = Order(0, "follow-me", hear.place, None, 3, 3)
    assert hear(0, replace(crew, place=hear.place._replace(space=1))) == ()
    assert hear(1, crew) == ("Crew: “Follow me!”",)
    assert hear(2, Order(2, "stop", hear.place, 0, 0, 0), crew) == ("“Stop!”  Nobody noticed",)


def test_announcements_for_the_trainees_deck_are_shown_in_turn(hear):
    said = [Announcement(0, text, decks) for text, decks in (("One", ()), ("Upstairs", (1,)), ("Två", (0, 1)))]
    assert hear(0, *said) == hear(3) == ("Announcement: One",)
    assert hear(5) == ("Announcement: Två",)
    assert hear(10) == ()


@pytest.mark.parametrize("text", ["Go to your muster station,\nand do not use the lifts. " * 9, "W" * 200])
def test_a_long_announcement_is_shown_whole_in_pages_that_fit_the_headset(hear, text):
    page, read, time = hear(0, Announcement(0, text, ())), [], 0
    while page:
        rows, columns, _ = hear.captions.picture().shape
        assert columns <= CAPTION_SIZE[0]
        assert rows <= CAPTION_SIZE[1]
        read += page
        page = hear(time := time + 20)
    assert "".join("".join(read).split()) == "Announcement:" + "".join(text.split())


def test_messages_go_on_in_a_pause_and_the_announcement_that_they_displaced_comes_back(hear):
    assert hear(1, Announcement(1, "Keep calm", ())) == ("Announcement: Keep calm",)
    first, second = Note(2, "message", "Feel the door"), Note(2, "message", "Then open it")
    assert hear(2, first, second, paused_for=0.1) == ("Instructor: Feel the door",)
    assert hear(2, paused_for=1) == ("Instructor: Feel the door",)
    assert hear(2, paused_for=5) == ("Instructor: Then open it",)
    assert hear(2, paused_for=60) == ("Instructor: Then open it",)
    assert hear(2.05) == ("Announcement: Keep calm",)
    assert hear(10) == ()
