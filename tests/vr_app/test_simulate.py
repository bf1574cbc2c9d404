import csv
import json
import os
import subprocess
import sys

import numpy as np
import pytest

from tests.support import ROOT, TWO_DECKS, musterdeck, musterdeck_here, write_scenario

WALKERS = {"name": "=walkers", "deck": "lower", "count": 6, "response": [0, 5], "exit": "port"}


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_the_cabin_fire_accounts_for_all_600_and_repeats_exactly_for_one_seed(tmp_path):
    for name, run in (("first", musterdeck_here), ("again", musterdeck)):
        assert run("simulate", "cabin-fire", "--out", tmp_path / name, "--seed", 7).returncode == 0
    assert files_in(tmp_path / "first") == files_in(tmp_path / "again")

    summary = json.loads((tmp_path / "first/summary.json").read_text())
    assert (summary["people"], summary["evacuated"] + summary["dead"], summary["remaining"]) == (600, 600, 0)
    with (tmp_path / "first/people.csv").open(newline="") as file:
        out = [row for row in csv.DictReader(file) if row["outcome"] == "evacuated"]
    assert {name: sum(row["exit"] == name for row in out) for name in summary["exits"]} == summary["exits"]
    assert (len(out), max(float(row["time"]) for row in out)) == (summary["evacuated"], summary["evacuation_time"])


def test_trajectories_follow_each_person_from_floor_to_floor_at_ten_frames_a_second(tmp_path):
    result = musterdeck_here("simulate", write_scenario(tmp_path, group=[WALKERS]), "--out", tmp_path, "--trajectories")
    assert "of 6 people, 6 evacuated" in result.stdout
    path = tmp_path / "trajectories.txt"
    assert path.read_text().startswith("# framerate: 10\n# id frame x/m y/m z/m\n")
    rows = np.loadtxt(path)
    with (tmp_path / "people.csv").open(newline="") as file:
        for person in csv.DictReader(file):
            _, frames, _, y, z = rows[rows[:, 0] == int(person["id"])].T
            assert frames.tolist() == list(range(len(frames)))
            assert frames[-1] / 10 == pytest.approx(float(person["time"]), abs=0.11)
            assert (z[0], z[-1], y[-1]) == pytest.approx((0, 2.8, 7.9), abs=0.1)
            assert person["group"] == "'=walkers"


def test_a_second_run_with_another_seed_differs_keeps_the_first_ones_results_and_says_where(tmp_path):
    scenario, out = write_scenario(tmp_path, group=[WALKERS]), tmp_path / "new folder" / "out"
    musterdeck_here("simulate", scenario, "--out", out, "--trajectories")
    first = files_in(out)
    assert "earlier-1" in musterdeck_here("simulate", scenario, "--out", out, "--seed", 2).stderr
    assert files_in(out / "earlier-1") == first
    assert set(files_in(out)) == {"summary.json", "people.csv"}
    assert files_in(out)["people.csv"] != first["people.csv"]


def test_simulate_loads_no_graphics(tmp_path):
    scenario = write_scenario(tmp_path, group=[WALKERS])
    command = [sys.executable, "-X", "importtime", "-m", "vr_app", "simulate", scenario, "--out", tmp_path]
    log = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=True).stderr
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in log.splitlines()}
    assert "numba" in loaded
    assert not loaded & {"moderngl", "glfw", "xr", "OpenGL", "render"}


@pytest.mark.parametrize("command", ["check", "simulate"])
def test_bad_input_exits_with_2_and_a_message(tmp_path, command):
    scenario = write_scenario(tmp_path, group=[{**WALKERS, "rooms": ["cabin"], "count": 500}])
    result = musterdeck_here(command, scenario, *(["--out", tmp_path / "out"] if command == "simulate" else []))
    assert result.returncode == 2
    assert 'scenario.toml: group "=walkers": there is floor for only' in result.stderr


@pytest.mark.parametrize("name", ["ferry", "islander", "cabin-fire"])
def test_check_finds_nothing_wrong_with_what_is_shipped(name):
    result = musterdeck_here("check", name)
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, f"{name} is valid.")
    assert "Warning" not in result.stdout


def test_a_name_that_the_output_cannot_encode_is_escaped(tmp_path):
    write_scenario(tmp_path, TWO_DECKS.replace("Two decks", "Łeba"))
    result = musterdeck("check", tmp_path / "ship.toml", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert result.returncode == 0
    assert r'Ship "\u0141eba"' in result.stdout


def test_check_warns_of_a_room_with_no_way_out(tmp_path):
    write_scenario(tmp_path, TWO_DECKS.replace("(1 4, 1.9 4)", "(1 4, 1.3 4)"))
    printed = musterdeck_here("check", tmp_path / "ship.toml").stdout
    assert 'door "cabin-door" is 0.30 m wide' in printed
    assert 'room "cabin" has no way to an exit' in printed


def test_check_warns_of_a_muster_station_that_cannot_hold_its_people(tmp_path):
    scenario = write_scenario(tmp_path, group=[{**WALKERS, "count": 40, "exit": "station-a"}])
    assert 'muster "station-a" holds 25 people, and 40 are sent' in musterdeck_here("check", scenario).stdout
