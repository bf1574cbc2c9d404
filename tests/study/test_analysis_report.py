import dataclasses
import json
import math

import numpy as np
import pytest

from sim.results import summarise
from sim.scenario.file import load_scenario
from sim.world import World
from study.analysis.design import CaseRuns, Design, Standard
from study.analysis.findings import find
from study.analysis.report import write_report
from study.analysis.run import Congestion, Run, measure_run
from study.analysis.statistics import converged_after, has_converged, p95, quantile_interval
from study.analysis.wording import describe_design

FOUR_CASES = ["night", "day", "night-secondary", "day-secondary"]
SHIP = """
format = 1
name = "Two decks"
deck = [{name = "<b>lower $x^$", elevation = 0, height = 2.6}, {name = "upper", elevation = 2.8, height = 2.6}]
room = [
    {name = "cabin", deck = "<b>lower $x^$", shape = "POLYGON ((0 0, 3 0, 3 4, 0 4, 0 0))"},
    {name = "corridor", deck = "<b>lower $x^$", shape = "POLYGON ((0 4, 10 4, 10 6, 0 6, 0 4))"},
    {name = "lobby", deck = "upper", shape = "POLYGON ((14 0, 20 0, 20 8, 14 8, 14 0))"},
]
door = [{name = "cabin-door", deck = "<b>lower $x^$", line = "LINESTRING (1 4, 1.9 4)", state = "STATE"}]
exit = [{name = "port", deck = "upper", line = "LINESTRING (16 8, 17.5 8)"}]
[[stair]]
name = "forward"
lower = {deck = "<b>lower $x^$", line = "LINESTRING (10 4, 10 6)"}
upper = {deck = "upper", line = "LINESTRING (14 4, 14 6)"}
"""
SCENARIO = """
format = 1
ship = "ship.toml"
behaviour = "plain"
alarm = 10
group = [
    {deck = "<b>lower $x^$", count = 3, rooms = ["cabin"], response = 0},
    {deck = "upper", count = 5, response = 0},
]
"""


def two_decks(folder, door="open"):
    (folder / "ship.toml").write_text(SHIP.replace("STATE", door))
    (folder / "scenario.toml").write_text(SCENARIO)
    return load_scenario(str(folder / "scenario.toml"), None)


def timed(times):
    return [Run(seed=seed, people=8, last_out=float(time)) for seed, time in enumerate(times, 1)]


def report(folder, *designs):
    """Each design is a mapping of its cases' names to their runs."""
    scenario = two_decks(folder)
    cases = [[CaseRuns(name, name, scenario, runs) for name, runs in design.items()] for design in designs]
    told = write_report(folder, [Design(f"design {n}", Standard(), its) for n, its in enumerate(cases, 1)])
    figures = json.loads((folder / "analysis.json").read_text(), parse_constant=pytest.fail)
    return figures, (folder / "analysis.html").read_text(encoding="utf-8"), told


def test_the_standard_gives_the_circulars_worked_total_and_limits():
    assert Standard().total(10 * 60 + 7 * 60 + 18) == pytest.approx(41 * 60 + 38, abs=0.5)
    assert [Standard(zones=3).limit, Standard(zones=4).limit, Standard(True, 6).limit] == [1920, 2880, 1920]
    assert Standard().is_met_by(1920)
    assert not Standard().is_met_by(1921)
    assert not Standard(embarkation=1801).is_met_by(60)


def test_the_percentile_and_its_intervals_are_the_ranks_of_the_binomial_tables():
    assert [p95(range(count, 0, -1)) for count in (1, 50, 500)] == [1, 48, 476]
    assert quantile_interval(range(1, 101), 0.5) == (40, 61)
    assert quantile_interval(range(1, 7), 0.5) == (1, 6)
    assert quantile_interval(range(1, 6), 0.5) == (-math.inf, math.inf)
    assert [quantile_interval(range(1, count + 1)).high for count in (71, 72)] == [math.inf, 72]


def test_the_interval_holds_a_skewed_laws_true_percentile_95_times_in_100():
    samples = np.random.default_rng(1).exponential(size=(600, 150))
    held = [low <= -math.log(0.05) <= high for low, high in map(quantile_interval, samples.tolist())]
    assert 0.94 <= np.mean(held) < 0.995


def test_convergence_takes_longer_near_the_limit():
    times = [1000.0] + [1100.0] * 99
    assert not has_converged(times[:49], 1920)
    assert converged_after(times, 1150) == 50
    assert converged_after(times, 1149) == 100
    assert not has_converged([math.inf] + [1000.0] * 49, 1920)


def test_a_run_has_the_figures_of_a_simulation_and_counts_the_stairs(tmp_path):
    scenario = dataclasses.replace(two_decks(tmp_path), seed=7)
    run = measure_run(scenario)
    with World(scenario) as world:
        world.run()
        summary = summarise(world)
    assert (run.seed, run.time, run.exits) == (7, summary["evacuation_time"], summary["exits"])
    assert run.duration == pytest.approx(run.time - 10)
    assert run.stairs == {"forward": 3}
    assert run.last_arrivals["lobby"] < run.last_arrivals["cabin"] == run.time == run.curve[-1]


def test_a_run_that_leaves_people_aboard_has_no_time_and_meets_no_standard(tmp_path):
    run = measure_run(two_decks(tmp_path, "locked"))
    figures, page, told = report(tmp_path, {"shut": [run]}, {"shut": timed([500])})
    assert (run.remaining, run.left_behind) == (3, {"cabin": 3})
    assert (figures["times"], figures["p95"], figures["standard"]["verdict"]) == ([None], None, "not shown")
    assert figures["comparison"][0]["second_is"] == "not comparable"
    assert "not everyone became safe" in page
    assert "not everyone became safe" in told


def test_the_slowest_case_governs_and_the_page_claims_no_approval(tmp_path):
    jam = Congestion("corridor", "<b>lower $x^$", (9, 5), 4.5, 300, significant=True)
    night = [Run(seed=seed, people=8, last_out=1900.0 + seed, congestion=(jam,) * (seed < 3)) for seed in range(1, 51)]
    figures, page, _ = report(tmp_path, {"day": timed(range(300, 350)), "night": night})
    assert (figures["case"], figures["p95"], figures["times"]) == ("night", 1948, list(range(1901, 1951)))
    assert (figures["standard"]["total"], figures["standard"]["verdict"]) == (3635, "not met")
    assert figures["designs"][0]["cases"][1]["congestion"][0]["significant_runs"] == 2
    assert "no approval" in page
    assert "unconfirmed" in page
    assert "<b>lower" not in page
    assert "&lt;b&gt;lower" in page


@pytest.mark.parametrize(
    ("names", "runs", "keys", "provisional", "words"),
    [
        (FOUR_CASES, 50, {}, False, "The performance standard is met"),
        (FOUR_CASES, 49, {}, True, "at least 50 runs"),
        (FOUR_CASES, 50, {"omitted": ["open-deck"]}, True, "not run: open-deck"),
        (["day", "day-secondary"], 50, {}, True, "no passenger berths"),
        (["scenario"], 50, {"derived": False}, True, "run as written"),
        (["day"], 1, {"standard": Standard(embarkation=1860)}, False, "not met: E+L is 31:00"),
    ],
)
def test_a_verdict_is_provisional_without_the_guidelines_runs_and_cases(
    tmp_path, names, runs, keys, provisional, words
):
    scenario = two_decks(tmp_path)
    cases = [CaseRuns(name, name, scenario, timed(range(300, 300 + runs))) for name in names]
    found = find(Design(**{"name": "design", "standard": Standard(), "cases": cases, "derived": True, **keys}))
    told = "\n".join(describe_design(found))
    assert found.standard.provisional == ("Provisional" in told) == provisional
    assert words in told
    assert not (provisional and "is met" in told)


def test_pairing_by_seed_finds_a_gain_far_smaller_than_the_spread(tmp_path):
    times = np.random.default_rng(2).integers(400, 900, 60)
    figures, _, told = report(tmp_path, {"day": timed(times)}, {"day": timed(times - 5)})
    (comparison,) = figures["comparison"]
    assert comparison["p95_difference_interval"] == comparison["median_difference_interval"] == [-5, -5]
    assert "design 2 is faster than design 1" in told
