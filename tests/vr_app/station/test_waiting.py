"""Coaching in a pause, slow work and films, by real clicks in a real window."""

import json
import sys

import av
import numpy as np
import pytest

from sim.snapshot import Note
from tests.rigs.drill import hall_scenario, health_bar
from tests.rigs.screen import xvfb
from tests.rigs.station import station
from training.recording import open_recording

# Runs the station with the boarding and the writing of results each held up until a file of that name exists.
SLOWED = """
import pathlib, runpy, sys, time
import vr_app.drill

def slow_down(name, gates=pathlib.Path(sys.argv[3]).parent):
    def slowed(*arguments, work=getattr(vr_app.drill, name)):
        while not (gates / name).exists():
            time.sleep(0.05)
        return work(*arguments)
    setattr(vr_app.drill, name, slowed)

if __name__ == "__main__":
    slow_down("World"), slow_down("store")
    del sys.argv[1:3]
    runpy.run_module("tests.rigs.station", run_name="__main__")
"""


@pytest.fixture
def screen(tmp_path):
    with xvfb(tmp_path / "screen", (960, 680)) as running:
        yield running


def slowed_station(screen, folder):
    arguments = "station", hall_scenario(folder), "--start", "none", "--quality", "low"
    return station(screen, folder, *arguments, python=(sys.executable, "-c", SLOWED))


def caption_place(instructor):
    """The middle of the foot of the trainee's view."""
    left, top, right, foot = instructor.box("picture")
    middle, reach = (left + right) // 2, (right - left) // 16
    return instructor.screen.picture()[foot - (foot - top) // 6 : foot, middle - reach : middle + reach].astype(int)


def test_a_bot_is_watched_and_coached_in_a_pause_and_its_replay_is_filmed(screen, tmp_path):
    arguments = "station", hall_scenario(tmp_path, alarm=500), "--start", "bot", "--quality", "low"
    with station(screen, tmp_path, *arguments) as instructor:
        instructor.sees("Vest: virtual")
        instructor.click("Pause", "Follow")
        instructor.until(lambda: not health_bar(instructor.picture_of("picture")).any(), "a camera with no gauges")
        instructor.click("Eyes")
        instructor.until(lambda: health_bar(instructor.picture_of("picture")).any(), "the trainee's own gauges")
        instructor.click("Intervene", "Fire", "plan", "Stop all vests")
        instructor.sees("Let the vests run again")
        bare = caption_place(instructor)
        instructor.type("Trainee##message", "Wait")
        instructor.click("Send the message")
        instructor.until(lambda: (abs(caption_place(instructor) - bare).max(axis=-1) > 30).mean() > 0.1, "its caption")
        instructor.sees("The message is sent. Waiting for the drill to go on: fire in hall.")
        instructor.click("Plan", "Bookmark", "Watch")
        instructor.sees("Bookmark: Bookmark")
        instructor.click("Resume")
        instructor.until(lambda: not any("Waiting for" in text for text in instructor.shown), "nothing waiting")
        instructor.click("End")

        instructor.click("Replay the last drill", "Plan")
        (folder,) = instructor.out.iterdir()
        summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
        assert summary["trainee"]["outcome"] == "remaining"
        recording = open_recording(folder)
        assert [event.text for event in recording.events if isinstance(event, Note)] == ["Wait", "Bookmark"]
        instructor.click("Export the film")
        instructor.click("Give up the film")
        instructor.sees("The film was given up")
        assert not list(folder.glob("*.mp4"))
        instructor.choose("Speed##film", "8x")
        instructor.choose("Size", "640 x 360")
        instructor.click("Export the film")
        instructor.sees("Filming: ")
        instructor.click("To the start")
        screen.close_window("Musterdeck")
        assert instructor.status() == 0, instructor.said

    with av.open(folder / "replay-1.mp4") as film:
        pictures = [frame.to_ndarray(format="rgb24") for frame in film.decode(video=0)]
    assert len(pictures) == pytest.approx(20 * recording.duration / 8, abs=1.01)
    assert pictures[0].shape == (360, 640, 3)
    assert np.std(pictures[0]) > 5


def test_the_window_goes_on_through_slow_work_and_closing_it_then_loses_nothing(screen, tmp_path):
    with slowed_station(screen, tmp_path) as instructor:
        instructor.sees("Boarding the passengers")
        instructor.wait_frames(3)
        (tmp_path / "World").touch()
        instructor.click("End")
        instructor.sees("Writing the results")
        screen.close_window("Musterdeck")
        instructor.sees("The window will close")
        (tmp_path / "store").touch()
        assert instructor.status() == 0, instructor.said
    (folder,) = instructor.out.iterdir()
    assert json.loads((folder / "summary.json").read_text(encoding="utf-8"))["people"] == 1
    assert (folder / "debrief.html").is_file()


def test_closing_the_window_gives_up_a_drill_that_has_not_begun(screen, tmp_path):
    with slowed_station(screen, tmp_path) as instructor:
        instructor.sees("Boarding the passengers")
        instructor.wait_frames(2)
        screen.close_window("Musterdeck")
        instructor.sees("The window will close")
        (tmp_path / "World").touch()
        assert instructor.status() == 0, instructor.said
    assert "The drill had not begun" in instructor.said
