"""The real station in a real window."""

import json

import numpy as np
import pytest

from sim.commands import Pause, StartFire
from tests.rigs.drill import hall_scenario
from tests.rigs.screen import xvfb
from tests.rigs.station import station
from training.recording import open_recording


@pytest.fixture
def screen(tmp_path):
    with xvfb(tmp_path / "screen", (900, 560)) as running:
        yield running


def fire_on_plan(instructor):
    return (np.abs(instructor.picture_of("plan") - (227, 103, 27)).max(axis=-1) < 25).sum() > 50


def results(instructor):
    instructor.sees("The drill is over")
    (folder,) = instructor.out.iterdir()
    return folder, json.loads((folder / "summary.json").read_text(encoding="utf-8"))


def test_an_instructor_prepares_starts_lights_a_fire_pauses_ends_and_replays(screen, tmp_path):
    with station(screen, tmp_path, "station", hall_scenario(tmp_path), "--vest", "off") as instructor:
        instructor.click("Start")
        instructor.click("Plan")
        instructor.sees("1 waiting")
        assert not fire_on_plan(instructor)

        instructor.click("Intervene")
        instructor.click("Fire")
        instructor.click("plan")
        instructor.until(lambda: fire_on_plan(instructor), "the fire on the plan")

        instructor.click("Pause")
        instructor.sees("Resume")
        instructor.click("End")
        folder, summary = results(instructor)
        assert (summary["display"], summary["people"]) == ("station", 1)

        instructor.sees("Open its debrief")
        instructor.click("Replay", f"{folder.name}   {summary['scenario']}")
        instructor.sees("Replay of")
        instructor.until(lambda: fire_on_plan(instructor), "the fire in the replay")
        screen.close_window("Musterdeck")
        assert instructor.status() == 0, instructor.said

    recording = open_recording(folder)
    fire, pause = (stamped for stamped in recording.commands if stamped.sender == "instructor")
    assert isinstance(fire.command, StartFire)
    assert fire.command.position == pytest.approx((3, 3), abs=0.1), "the middle of the plan is that of the hall"
    assert pause.command == Pause(True)
    assert recording.duration == pytest.approx(pause.tick / 20, abs=0.11), "no time passed in the pause"
