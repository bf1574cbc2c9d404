"""The debrief of a security incident."""

import csv
import dataclasses
import json

import pytest

from sim.scenario.file import load_scenario
from sim.scenario.lesson import Objective
from sim.snapshot import Blast, Deed, Gunshot
from training.bots.rehearsal import rehearse
from training.debrief.timeline import timeline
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
    with (tmp_path / "debrief-shots.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["who"], row["shots"], row["hits"], row["accuracy"]) for row in csv.DictReader(file)]
    assert rows[:2] == [("<b>A</b>", "5", "2", "0.4"), ("Bots", "2", "1", "0.5")]
    page = (tmp_path / "debrief.html").read_text(encoding="utf-8")
    assert "<b>A</b>" not in page
    for caption in ("the red team", "the blue team", "&lt;b&gt;A&lt;/b&gt; (blue)"):
        assert f"<b>lower</b>: {caption}" in page


def test_one_who_is_detained_is_not_unaccounted_for(log, tmp_path):
    held = dataclasses.replace(log, summary={**log.summary, "remaining": 5, "detained": 1})
    write_debrief(held, tmp_path, give_up=lambda: True)
    page = (tmp_path / "debrief.html").read_text(encoding="utf-8")
    assert "<dt>Detained</dt><dd>1</dd></div><div><dt>Unaccounted for</dt><dd>4</dd>" in page


def test_the_timeline_has_a_bots_charge_and_its_blast(log):
    events = [Deed(1.0, None, "set-off-charge", None, True, "A charge is lit"), Blast(2.0, (18.0, 0.0, 0.0), 3, 2.5)]
    told = [moment.text for moment in timeline(dataclasses.replace(log, events=events))]
    assert told[-2:] == ["A charge is lit", f"A charge goes off in {log.scenario.layout.spaces[3].name}"]


@pytest.mark.parametrize(("metric", "value"), [("accuracy", 0.4), ("bystanders-hit", 2)])
def test_an_objective_can_judge_the_trainees_shots(log, metric, value):
    assert measure(Objective("", metric, "C5"), log).value == value
