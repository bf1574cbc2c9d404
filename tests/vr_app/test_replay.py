import os
import re
import subprocess

import av
import numpy as np
import pytest

from files.errors import InputError
from input.intent import Control, Intent
from sim.commands import Bookmark, SetLighting
from sim.scenario.file import read_scenario
from sim.world import World
from tests.rigs.drill import BARE, hall_scenario, health_bar
from tests.rigs.monado import monado
from tests.rigs.station import spied_on
from tests.support import ROOT, musterdeck
from training.recording import Recorder, ReplayFeed, open_recording
from vr_app.cli import app
from vr_app.display import Frame
from vr_app.replay.visitor import Visitor
from vr_app.settings import Settings
from vr_app.station.session import Session


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Four seconds in a hall whose lights go out after two."""
    folder = tmp_path_factory.mktemp("recorded")
    with World(read_scenario(hall_scenario(folder)), avatars=1) as world, Recorder(world, folder):
        world.run(2)
        world.send(SetLighting("off"), "instructor")
        world.send(Bookmark("Blackout"), "instructor")
        world.run(4)
    return folder


def replay(*arguments):
    app(["replay", *map(str, arguments)], standalone_mode=False)


def test_a_film_shows_the_chosen_stretch_at_the_chosen_speed_and_keeps_an_earlier_one(recorded, tmp_path):
    (film := tmp_path / "film.mp4").write_text("earlier")
    replay(recorded, "--film", film, "--at", 1, "--until", 3, "--speed", 4, "--size", "160x90")
    with av.open(film) as container:
        assert len(container.streams.audio) == 1
        light = [frame.to_ndarray(format="gray").mean() for frame in container.decode(video=0)]
    assert len(light) == 11
    assert min(light[:5]) > 2 * max(light[7:])
    assert (tmp_path / "film.earlier-1.mp4").read_text() == "earlier"


@pytest.mark.parametrize(
    ("flags", "mend"),
    [
        (("--at", 9), "ends at 4 s"),
        (("--film", "never.mp4", "--until", "inf"), "--until must be a number of seconds"),
        (("--film", "never.mp4", "--camera", "folow"), 'Did you mean "follow"?'),
    ],
)
def test_a_replay_that_cannot_be_shown_says_how_to_mend_it(recorded, flags, mend):
    with pytest.raises(InputError, match=re.escape(mend)):
        replay(recorded, *flags)


def test_a_replay_with_no_screen_says_so_and_offers_a_film(recorded):
    done = musterdeck("replay", recorded, env=os.environ | BARE)
    assert done.returncode == 2
    assert "the station cannot open: there is no screen" in done.stderr
    assert "--film FILE.mp4 needs no screen" in done.stderr


def test_a_visitor_walks_about_a_paused_replay_sees_the_trainee_and_jumps_to_a_bookmark(recorded):
    recording = open_recording(recorded)
    feed = ReplayFeed(recording, paced=False)
    visitor = Visitor(Session(recording.scenario, feed, feed.read().latest, replay=True), feed, Settings())

    def press(control):
        visitor.act(Frame(0.1, Intent(controls=frozenset({control}))), feed.read())

    press(Control.PAUSE)
    assert feed.paused
    assert not visitor.scene(feed.read(), ()).bodies
    for _ in range(10):
        visitor.act(Frame(0.1, Intent(forward=1)), feed.read())
    assert np.allclose(visitor.body.place[1:3], (2.4, 3))
    assert [body.place[1:3] for body in visitor.scene(feed.read(), ()).bodies] == [(1, 3)]
    press(Control.USE)
    assert np.allclose(visitor.body.place[1:3], (1, 3))
    press(Control.JUMP)
    assert feed.time == 2
    press(Control.JUMP)
    assert feed.time == 0


def test_the_readiness_line_finds_a_headset_and_a_replay_is_seen_in_it(recorded, tmp_path):
    look = "from vr_app.station.readiness import find_headset; print(find_headset().ready)"
    with monado() as runtime:
        how = {"cwd": ROOT, "env": os.environ | BARE | runtime.environment}
        assert subprocess.check_output([*runtime.python, "-c", look], text=True, **how).split()[-1] == "True"
        command = "replay", recorded, "--display", "headset", "--quality", "low"
        with spied_on(
            runtime.monitor, tmp_path, *command, environment=runtime.environment, python=runtime.python
        ) as run:
            run.until(lambda: health_bar(runtime.compositor.picture()).sum() > 50, "the trainee's gauges", 600)
            run.click("Watch")
            assert run.sees("Headset: worn") == "Headset: worn. Controllers: left and right"
            run.click("End")
            assert run.status() == 0, run.said
