"""A trainee in a security incident, against a real world."""

import contextlib
import math

import pytest

from input.intent import Control
from input.mapping import Buttons, from_keyboard
from sim.snapshot import Gunshot
from tests.sim.crewing.ward import person, scenario
from tests.vr_app.test_crew_member import Drill


@pytest.fixture
def start(tmp_path):
    def begin(**security):
        posts = [{"role": "intruder", "position": [10, 5]}]
        made = scenario(
            tmp_path, "security-officer", posts=posts, group=[person(2, 2)], security=security, alarm="manual"
        )
        drill = Drill(stack, made)
        drill.trainee.menu.close()
        drill.play(2)
        return drill

    with contextlib.ExitStack() as stack:
        yield begin


def rounds(drill):
    return dict(drill.play(7).avatars[0].equipment)["sidearm"]


def test_the_use_button_draws_fires_and_puts_away(start):
    drill = start(bot_interval=600)
    drill.do("Draw the sidearm")
    assert rounds(drill) == 12
    drill.play(1, Control.USE)
    assert rounds(drill) == 11
    drill.play(1, tilt=math.radians(-75))
    drill.play(1, Control.USE)
    assert (rounds(drill), drill.trainee.work.weapon.drawn) == (11, False)


def test_a_click_draws_and_the_next_hits_what_is_ahead_and_leaves_a_streak(start):
    drill = start(bot_interval=600)
    click = from_keyboard(Buttons(pressed=frozenset({"left_mouse"})), (0, 0), 0.1).controls
    drill.play(20)
    drill.play(1, *click)
    before = len(drill.trainee.scene(drill.feed.read(), ()).panels)
    drill.play(1, *click)
    reading = drill.feed.read()
    assert [event.hit_person for event in reading.events if isinstance(event, Gunshot)] == [1]
    assert len(drill.trainee.scene(reading, ()).panels) > before == 2  # the red mark and the sight


def test_a_hit_is_felt_and_nothing_before_it(start):
    drill = start(begins=2, bot_spread_deg=0)
    felt = {}
    for _ in range(40):
        snapshot = drill.play(1)
        felt[snapshot.time] = any(drill.trainee.hud(snapshot).hands)
    assert 2 < next(time for time, level in felt.items() if level) < 3.5
