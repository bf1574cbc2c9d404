import json
import math
import re

import pytest

from sim.crowd import crowd
from sim.crowd.gait import Gait
from study.validation import laboratory
from study.validation.findings import Finding, at_most, mean_of
from tests.support import musterdeck_here


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("validation")
    return folder, musterdeck_here("validate", "--out", folder, "--seeds", 1)


def test_the_engine_meets_every_criterion(report):
    folder, result = report
    findings = json.loads((folder / "validation.json").read_text())["findings"]
    assert [finding for finding in findings if finding["met"] is False] == []
    assert result.returncode == 0
    judged = {finding["case"] for finding in findings if finding["met"]}
    assert {case.split(".")[0] for case in judged} >= {str(number) for number in range(1, 13)}
    assert judged >= {"040_c_56_h-", "bi_corr_400_b_03", "uo-180-180-095", "Flat", "Stair up", "Stair down"}


def test_the_page_holds_its_plots_and_others_figures(report):
    page = (report[0] / "validation.html").read_text(encoding="utf-8")
    assert page.count('<img src="data:image/png') >= 5
    assert "<td>412.9</td>" in page
    assert "http" not in page


def test_the_papers_figures_are_printed_beside_ours_with_the_differences(report):
    folder, result = report
    findings = json.loads((folder / "validation.json").read_text())["findings"]
    judged = {(finding["case"].split(",")[0], finding["quantity"]) for finding in findings if finding["met"]}
    assert judged >= {
        ("II B", "time over A's"),
        ("III C", "unevenness over B's"),
        ("II F", "unevenness over E's"),
        ("II E", "people by blocked exits"),
        ("12 hazards", "points below that with 3"),
        ("Counterflow suppressed", "gain in speed of evacuation, %"),
    }
    assert re.search(r"evacuation time, s +[\d.]+ +2040 steps", result.stdout)
    assert result.stdout.count("Where we differ") == 2
    assert (folder / "validation.html").read_text(encoding="utf-8").count("Where we differ") == 2


def test_a_mean_over_seeds_is_shown_with_its_deviation():
    assert mean_of("case", "time", [10, 12, 14]).shown == "12.0 ± 2.0"
    assert mean_of("case", "time", [10, math.nan], at_most(20)).missed


def test_a_case_is_an_ordinary_scenario_that_simulate_repeats(report, tmp_path):
    case = report[0] / "cases/imo-6"
    musterdeck_here("simulate", case / "scenario.toml", "--out", tmp_path, "--trajectories")
    assert (tmp_path / "trajectories.txt").read_bytes() == (case / "trajectories.txt").read_bytes()


def test_a_worse_engine_is_reported_and_exits_with_1(tmp_path, monkeypatch):
    monkeypatch.setattr(crowd, "Gait", lambda: Gait(time_gap=1.6))
    monkeypatch.setattr(laboratory, "_OPENINGS", (5.0,))
    monkeypatch.setattr(laboratory, "laboratory_runs", lambda every=laboratory.laboratory_runs: every()[:1])
    result = musterdeck_here("validate", "--out", tmp_path, "--only", "Laboratory")
    assert result.returncode == 1
    assert "MISSED Openings: flow through 5 m" in result.stdout
    assert 'class="bad">MISSED' in (tmp_path / "validation.html").read_text(encoding="utf-8")


def test_a_figure_that_could_not_be_measured_is_a_miss():
    assert Finding("case", "flow", math.nan, at_most(1)).missed


def test_an_unknown_chapter_is_refused(tmp_path):
    result = musterdeck_here("validate", "--out", tmp_path, "--only", "imoo")
    assert (result.returncode, 'Did you mean "imo"' in result.stderr) == (2, True)
