"""Hazards and weather, free flight, and moving about in a replay, by real clicks in a real window."""

import re

import numpy as np
import pytest

from sim.commands import LetInWater, Release, SetFog, SetLighting, SetWaves, SoundAlarm
from tests.rigs.drill import hall_scenario
from tests.rigs.screen import xvfb
from tests.rigs.station import station
from training.recording import open_recording

HALL_SIDE, NOTCH = 6, 1.5  # m


def clock(instructor):
    """The whole seconds in the bar."""
    found = instructor.until(lambda: [text for text in instructor.shown if re.fullmatch(r"\d+:\d\d", text)], "a clock")
    minutes, seconds = map(int, found[0].split(":"))
    return 60 * minutes + seconds


def run_on(instructor, seconds):
    until = clock(instructor) + seconds
    instructor.click("Resume")
    instructor.until(lambda: clock(instructor) >= until, "the clock's going on")
    instructor.click("Pause")
    instructor.sees("Resume")


def camera_is_at(instructor, east, north):
    """Whether the plan has the flying camera's yellow arrow so many metres from the middle of the hall."""
    plan = instructor.picture_of("plan")
    arrow = np.argwhere(np.abs(plan - (255, 230, 80)).max(axis=-1) < 12)
    if not len(arrow):
        return False
    down, across = (arrow.mean(axis=0) - np.divide(plan.shape[:2], 2)) * HALL_SIDE / min(plan.shape[:2])
    return (across, -down) == pytest.approx((east, north), abs=0.4)


def fly(instructor):
    instructor.click("plan")
    instructor.click("picture")
    instructor.until(lambda: camera_is_at(instructor, 0, 0), "the camera where the plan was clicked")
    instructor.send("click 4")
    instructor.until(lambda: camera_is_at(instructor, 0, NOTCH), "the camera a notch of the wheel ahead")
    to_the_left, a_right_angle = "mousemove_relative -- -200 0", "mousemove_relative 393 0"
    instructor.send(to_the_left, "mousedown 1", a_right_angle, "mouseup 1", "click 4")
    instructor.until(lambda: camera_is_at(instructor, NOTCH, NOTCH), "the camera turned to the right")
    instructor.screen.xdotool("keydown", "s")
    instructor.until(lambda: not camera_is_at(instructor, NOTCH, NOTCH), "the camera flown by a key")
    instructor.screen.xdotool("keyup", "s")


def intervene(instructor):
    instructor.click("Intervene")
    instructor.click("Sound the alarm")
    for button in ("Smoke", "Gas", "Water"):
        instructor.click(button)
        instructor.click("plan")
    instructor.click("Bookmark", "Words", "Place on the deck plan", "Ship and weather")
    instructor.choose("Lights", "low")
    instructor.choose("Fog", "heavy")
    instructor.click("##Waves")
    instructor.click("Set the waves")


def test_the_camera_flies_hazards_and_weather_are_recorded_and_the_replay_goes_to_a_chosen_moment(tmp_path):
    scenario = hall_scenario(tmp_path, alarm="manual")
    with (
        xvfb(tmp_path / "screen", (900, 620)) as screen,
        station(screen, tmp_path, "station", scenario, "--quality", "low", "--vest", "off") as instructor,
    ):
        instructor.click("Start")
        instructor.click("Pause")
        fly(instructor)
        instructor.click("Plan")
        instructor.click("4x")
        run_on(instructor, 5)
        intervene(instructor)
        instructor.click("1x")
        run_on(instructor, 1)
        instructor.click("End")
        instructor.click("Replay the last drill")

        (folder,) = instructor.out.iterdir()
        recording = open_recording(folder)
        sent = [stamped.command for stamped in recording.commands if stamped.sender == "instructor"]
        assert [command.substance for command in sent if isinstance(command, Release)] == ["soot", "co"]
        assert all(command in sent for command in (SoundAlarm(), SetLighting("low"), SetFog(25.0)))
        (water,), (waves,) = ([each for each in sent if isinstance(each, kind)] for kind in (LetInWater, SetWaves))
        assert (*water.position, water.rate) == pytest.approx((3, 3, 0.01), rel=0.05)
        assert waves.roll_deg == pytest.approx(10, abs=1), "the middle of its slider"

        instructor.sees("Replay of")
        instructor.click("Pause")
        instructor.click("To the end")
        instructor.until(lambda: clock(instructor) >= recording.duration - 1, "the end")
        (bookmark,) = recording.bookmarks
        instructor.click(instructor.sees("##0"))
        instructor.until(lambda: abs(clock(instructor) + 0.5 - (bookmark.time - 3)) < 0.7, "3 s before the bookmark")
        instructor.click("To the start")
        instructor.until(lambda: clock(instructor) == 0, "the start")
        instructor.click("##Moment")
        instructor.until(lambda: clock(instructor) == pytest.approx(recording.duration / 2, abs=1.5), "the middle")
