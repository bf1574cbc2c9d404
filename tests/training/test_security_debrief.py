"""The debrief of a security incident."""

import dataclasses
import json

import pytest

from sim.scenario.file import load_scenario
from sim.scenario.lesson import Objective
from sim.snapshot import Gunshot
from training.bots.rehearsal import rehearse
from training.debrief.writing import write_debrief
from training.metrics import measure

DINER, INTRUDER, GUIDE = 0, 29, 30  # rows of the lesson's people


@pytest.fixture(scope="module")
def log():
    """The trainee fires five shots, and the red bot two."""
    log = rehearse(load_scenario("security-incident"), "idle", until=3)
    line = 3, (18.0, 0.0, 1.4), (11.0, 0.0, 1.4)
    own = [Gunshot(1.0, 0, "blue", *line, hit_person=hit) for hit in (INTRUDER, INTRUDER, None, DINER, GUIDE)]
    reds = [Gunshot(2.0, None, "red", *line, hit_avatar=hit) for hit in (0, None)]
    return dataclasses.replace(log, events=[*own, *reds], summary={**log.summary, "trainees": [{"name": "<b>A</b>"}]})


def test_shots_hits_and_accuracy_are_given_for_each_player_and_team(log, tmp_path):
    write_debrief(log, tmp_path, give_up=lambda: True)
    security = json.loads((tmp_path / "debrief.json").read_text(encoding="utf-8"))["security"]
    assert [list(row.values()) for row in (*security["players"], *security["teams"])] == [
        ["<b>A</b>", "blue", 5, 2, 1, 1, 0.4],
        ["Bots", "red", 2, 1, 0, 0, 0.5],
        ["Whole team", "red", 2, 1, 0, 0, 0.5],
        ["Whole team", "blue", 5, 2, 1, 1, 0.4],
    ]
    page = (tmp_path / "debrief.html").read_text(encoding="utf-8")
    assert "<b>A</b>" not in page
    for caption in ("the red team", "the blue team", "&lt;b&gt;A&lt;/b&gt; (blue)"):
        assert f"<b>lower</b>: {caption}" in page


@pytest.mark.parametrize(("metric", "value"), [("accuracy", 0.4), ("bystanders-hit", 2)])
def test_an_objective_can_judge_the_trainees_shots(log, metric, value):
    assert measure(Objective("", metric, "C5"), log).value == value
