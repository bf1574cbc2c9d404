"""The shipped lessons, played by the scripted trainees."""

import pytest

import assets
from files.toml import read_toml
from sim.check import own_warnings
from sim.inspection import inspect_layout
from sim.scenario.file import load_scenario
from sim.scenario.manning import read_role
from sim.snapshot import Deed
from training.assessment import Verdict, assess
from training.bots.rehearsal import rehearse

LESSONS = [name for name, path in assets.shipped("scenarios").items() if "lesson" in read_toml(path)]

# The metrics that each bad trainee fails on, and no others, with the words of its critical error.
FAULTS = {
    ("night-cabin-fire", "idle"): ({"time-to-alarm", "tasks-done", "rooms-searched", "idle-time", "people-safe"}, None),
    ("night-cabin-fire", "careless"): (
        {"time-to-alarm", "tasks-done", "rooms-searched", "false-clears", "people-safe"},
        "Declared cabin-106 clear with someone in it",
    ),
    ("galley-fire", "idle"): ({"time-to-alarm", "tasks-done", "fire-power"}, None),
    ("galley-fire", "careless"): ({"time-to-alarm", "tasks-done", "fire-power", "doors-shut"}, None),
    ("blackout", "idle"): ({"time-to-reach", "tasks-done", "triage-correct"}, "Tagged 0 of 2"),
    ("blackout", "careless"): ({"tasks-done", "triage-correct"}, "Gave yellow where START gives red"),
    ("flooding", "idle"): ({"time-to-reach", "orders-obeyed", "people-entering", "tasks-done"}, None),
    ("flooding", "careless"): ({"people-entering"}, None),
    ("missing-child", "idle"): ({"tasks-done", "count-error", "lifejackets", "people-safe"}, "11 of 12"),
    ("missing-child", "careless"): ({"tasks-done", "count-error", "lifejackets", "people-safe"}, "11 of 12"),
    ("security-incident", "idle"): ({"time-to-alarm", "time-to-task", "triage-correct", "tasks-done"}, None),
    ("security-incident", "careless"): (
        {"time-to-alarm", "time-to-task", "triage-correct", "bystanders-hit"},
        "hit someone who was no opponent",
    ),
}


def missed(assessment):
    return {finding.objective.metric for finding in assessment.findings if finding.verdict == Verdict.NOT_MET}


def test_every_role_but_the_red_teams_has_a_lesson_that_check_finds_nothing_wrong_with():
    scenarios = [load_scenario(name) for name in LESSONS]
    not_red = {name for name, path in assets.shipped("roles").items() if read_role(path).team != "red"}
    assert {scenario.role.name for scenario in scenarios} == not_red
    assert [fault for each in scenarios for fault in (*inspect_layout(each.layout), *own_warnings(each))] == []


@pytest.mark.parametrize("name", LESSONS)
def test_the_good_trainee_meets_every_objective(name):
    assessment = assess(log := rehearse(load_scenario(name), "good"))
    detained = sum(post.role.team == "red" for _, post in log.scenario.bots)
    assert log.summary["remaining"] + log.summary["dead"] == len(log.scenario.casualties) + detained
    assert (missed(assessment), assessment.critical_errors) == (set(), ())
    reports = [event for event in log.events if isinstance(event, Deed) and (event.task, event.avatar) == ("report", 0)]
    assert [report for report in reports if report.claimed != report.truth] == []
    assert assessment.result == ("Not scored" if name == "tutorial" else "Passed")


@pytest.mark.parametrize("manner", ["idle", "careless"])
@pytest.mark.parametrize("name", [name for name in LESSONS if name != "tutorial"])
def test_a_bad_trainee_fails_for_what_it_neglects(name, manner):
    assessment, (metrics, error) = assess(rehearse(load_scenario(name), manner)), FAULTS[name, manner]
    assert (assessment.result, missed(assessment)) == ("Not passed", metrics)
    errors = " ".join(each.text for each in assessment.critical_errors)
    assert error in errors if error else not errors
