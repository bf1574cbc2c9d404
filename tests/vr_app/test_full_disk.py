"""Drills on a disk that has truly no room left."""

import json
import os
import tempfile

import pytest

from files.errors import InputError
from sim.scenario.file import read_scenario
from sim.world import World
from tests.rigs.disk import small_disk
from tests.rigs.drill import drill, hall_scenario
from tests.rigs.patience import wait_for
from tests.support import musterdeck
from training.recording import Recorder, open_recording
from training.recording.folder import read_manifest
from vr_app.debriefing import debrief_drill
from vr_app.safekeeping import store


@pytest.fixture
def disk(tmp_path):
    with small_disk(tmp_path / "disk", kilobytes=1024) as disk:
        yield disk


@pytest.fixture
def filled(tmp_path, disk):
    """A drill of a minute, whose disk filled after 5 s."""
    scenario = read_scenario(hall_scenario(tmp_path, time_limit=60))
    with World(scenario, avatars=1) as world, Recorder(world, disk.path) as recorder:
        world.run(5)
        wait_for(lambda: _recorded(disk.path) == 5, "the first seconds on the disk")
        disk.fill()
        world.run()
        wait_for(lambda: recorder.trouble, "the recorder's complaint")
        yield world, recorder


def _recorded(folder):
    try:
        return open_recording(folder).duration
    except InputError:
        return 0


def test_nothing_is_lost_or_moved_if_room_is_made_before_the_end(disk, filled):
    disk.free()
    stored = store(*filled, disk.path, {})
    assert (stored.folder, stored.as_asked, open_recording(disk.path).log().whole) == (disk.path, True, True)


def test_with_no_room_anywhere_the_results_are_told_and_what_was_recorded_can_be_debriefed(
    disk, filled, monkeypatch, capsys
):
    monkeypatch.setenv("MUSTERDECK_DATA", str(disk.path / "data"))
    monkeypatch.setattr(tempfile, "tempdir", str(disk.path))
    with pytest.raises(InputError, match="no disk took the results"):
        store(*filled, disk.path, {})
    printed, told = capsys.readouterr()
    assert "of 1 people, 0 evacuated" in printed
    assert "summary.json: cannot be written: No space left on device" in told
    debrief_drill(disk.path, lambda: True)
    assert "The debrief was not finished" in capsys.readouterr().err
    assert {path.name for path in disk.path.rglob("*") if path.is_file()} == {
        *("filler", "journal.bin", "recording.json", "scenario.toml", "ship.toml")
    }
    disk.free()
    debrief_drill(disk.path, lambda: True)
    assert 5 <= json.loads((disk.path / "debrief.json").read_text())["summary"]["simulated_time"] < 60


def test_a_first_run_with_no_room_for_what_it_compiles_says_so(tmp_path, disk):
    disk.fill()
    done = musterdeck("check", hall_scenario(tmp_path), env=os.environ | {"NUMBA_CACHE_DIR": str(disk.path)})
    assert (done.returncode, "its disk is full" in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_a_drill_whose_disk_fills_plays_to_its_end_and_is_rescued_whole(tmp_path, disk):
    flags = "--display", "none", "--vest", "off", "--quality", "low", "--out", disk.path / "out"
    scenario = hall_scenario(tmp_path, time_limit=60)
    with drill(scenario, *flags, environment={"MUSTERDECK_DATA": str(tmp_path / "data")}) as run:
        run.until((disk.path / "out/recording/journal.bin").exists, "its recording", timeout=600)
        run.until(lambda: read_manifest(disk.path / "out/recording").autopilot, "the last note before its start")
        disk.fill()
        assert run.status() == 2, run.said
    (rescued,) = (tmp_path / "data/rescued").iterdir()
    assert ("There will be no film" in run.said, "Traceback" in run.said) == (True, False), run.said
    assert f"The results are in {rescued}" in run.said
    debrief = json.loads((rescued / "debrief.json").read_text())
    assert (debrief["whole"], debrief["summary"]["trainee"]["outcome"]) == (True, "evacuated")
    assert debrief["summary"] == json.loads((rescued / "summary.json").read_text())
