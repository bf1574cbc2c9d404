"""Three searchers in one world: Ada searches the cabin, the second declares it clear unseen, and the third leaves."""

import dataclasses
import json
import shutil

import pytest

from sim.commands import MoveAvatar, Perform, PlaceAvatar
from sim.ship.layout import OUTSIDE
from sim.ship.walls import Place
from sim.world import World
from tests.rigs import browser
from tests.support import make_scenario
from tests.training.test_debrief import MARKUP, SLEEPER, data, table
from training.assessment import assess, assess_team
from training.debrief.writing import write_debrief
from training.recording import Recorder, open_recording
from vr_app.debriefing import debrief_drill

CABIN, CORRIDOR, LOBBY = range(3)
OBJECTIVES = [
    {"text": "Search", "metric": "rooms-searched", "rooms": ["cabin"], "at_least": 1},
    {"text": "Stay well", "metric": "health", "at_least": 0.5},
    {"text": "All safe", "metric": "people-safe", "at_least": 1, "critical": True},
]


def stand(avatar, room, x, y, z=0.0):
    return MoveAvatar(avatar, Place(room, x, y, z), 0.0, 1.65)


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    trainee = {"role": "cabin-searcher", "deck": "lower", "position": [1.5, 4.6]}
    keys = {"behaviour": "full", "time_limit": 8, "objective": OBJECTIVES, "trainee": trainee, "group": [SLEEPER]}
    script = {
        1: [stand(0, CABIN, 1.5, 2.6), stand(2, CORRIDOR, 7.5, 4.6)],
        2: [Perform(1, "tag-clear", CABIN)],
        3: [Perform(0, "tag-occupied", CABIN), stand(2, LOBBY, 16.7, 7.5, 2.8)],
        4: [stand(2, OUTSIDE, 16.7, 8.3, 2.8)],
    }
    with World(make_scenario(folder / "files", **keys), avatars=3) as world, Recorder(world, folder) as recorder:
        for time, commands in script.items():
            world.run(time)
            for command in commands:
                world.send(command, "trainee")
        world.run(6)
        world.send(PlaceAvatar(1, CORRIDOR, (1.5, 5.0)), "instructor")
        world.run()
        recorder.close({"trainees": [{"name": "=Ada"}, {}, {"name": MARKUP}]})
    write_debrief(open_recording(folder).log(), folder)
    return folder


def test_each_trainee_answers_for_their_own_deeds_and_the_team_for_the_outcome(team):
    found = data(team)
    assert [(each["name"], each["passed"], each["score"]) for each in found["trainees"]] == [
        ("=Ada", True, 1),
        ("Trainee 2", False, 0.5),
        (MARKUP, False, 0.5),
    ]
    assert [len(each["critical_errors"]) for each in found["trainees"]] == [0, 1, 0]
    assert [(each["outcome"], each["exit"]) for each in found["trainees"]][1:] == [
        ("remaining", None),
        ("evacuated", "port"),
    ]
    assert (found["team"]["passed"], [each["objective"] for each in found["team"]["objectives"]]) == (
        False,
        ["All safe"],
    )


def test_the_fields_of_a_lone_trainee_tell_of_the_first(team):
    found = data(team)
    assert (found["passed"], found["score"], found["critical_errors"]) == (True, 1, [])
    assert [row["result"] for row in table(team / "debrief-objectives.csv")] == ["met", "met", "not met"]
    assert found["bot"]["summary"]["simulated_time"] > 6  # past the placing of a trainee whom its world lacks


def test_the_spreadsheets_have_every_trainee_and_the_team(team):
    assert [(row["trainee"], row["name"], row["result"]) for row in table(team / "debrief-trainees.csv")][:2] == [
        ("1", "'=Ada", "passed"),
        ("2", "Trainee 2", "not passed"),
    ]
    rows = table(team / "debrief-trainee-objectives.csv")
    assert [(row["trainee"], row["result"]) for row in rows if row["objective"] != "Stay well"] == [
        ("1", "met"),
        ("2", "not met"),
        ("3", "not met"),
        ("", "not met"),
    ]


def test_the_page_gives_each_trainee_a_result_and_a_map_of_their_own(team, tmp_path):
    question = """{
        trainees: all('.trainee').map(part => ({
            name: part.querySelector('h2').textContent, result: part.querySelector('.verdict b').textContent,
            decks: part.querySelectorAll('.plan').length, wrong: part.querySelectorAll('.plan .not-clear').length,
            path: part.querySelector('.plan .own').getTotalLength(),
        })),
        team: rows('objectives'), foreign: all('script, img').length,
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    }"""
    shown = browser.ask(team / "debrief.html", tmp_path, question, width=680)
    first, _, third = shown["trainees"]
    assert [(each["name"], each["result"], each["decks"], each["wrong"]) for each in shown["trainees"]] == [
        ("=Ada", "Passed", 1, 0),
        ("Trainee 2", "Not passed", 1, 1),
        (MARKUP, "Not passed", 2, 0),
    ]
    assert third["path"] / first["path"] == pytest.approx(6 / 2, rel=0.02)
    assert ([row[1] for row in shown["team"]], shown["foreign"], shown["overflow"]) == (["not met"], 0, 0)


def test_results_that_tell_only_of_the_first_trainee_still_give_the_others_outcomes(team):
    log = open_recording(team).log()
    older = dataclasses.replace(log, summary={k: v for k, v in log.summary.items() if not k.endswith("trainees")})
    assert (older.name_of(2), older.fate_of(2)["outcome"], older.fate_of(2)["time"]) == ("Trainee 3", "evacuated", 5)
    assert (assess(older, 2).result, assess_team(older).result) == ("Not passed", "Not passed")


def test_a_cut_recording_that_cannot_be_simulated_again_keeps_every_trainees_outcome(team, tmp_path, capsys):
    recording = shutil.copytree(team / "recording", tmp_path / "recording")
    (recording / "journal.bin").write_bytes((recording / "journal.bin").read_bytes()[:-20])
    scenario = recording / "files/0/scenario.toml"
    scenario.write_text(scenario.read_text().replace("2.2", "1.2"))
    debrief_drill(tmp_path, lambda: True)
    found = json.loads((tmp_path / "debrief.json").read_text(encoding="utf-8"))
    assert (found["summary"]["partial"], [each["exit"] for each in found["trainees"]]) == (True, [None, None, "port"])
    assert "Trainee 2: not passed.\nCritical error: Declared cabin clear" in capsys.readouterr().out
