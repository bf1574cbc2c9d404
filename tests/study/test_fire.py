import json

import numpy as np
import pytest

from study.validation.fire import bias_and_scatter, fire_chapter
from study.validation.fire_tests import fire_tests, steckler_ship
from study.validation.runner import Runner
from tests.support import musterdeck_here, write_scenario


@pytest.fixture(scope="module")
def chapter(tmp_path_factory):
    return fire_chapter(Runner(tmp_path_factory.mktemp("cases"), 1, lambda name: None))


def test_bias_and_scatter_are_those_of_the_logarithm():
    bias, scatter = bias_and_scatter(np.array([1.0, 8.0, 12.0]), np.array([1.0, 4.0, 3.0]))
    assert (bias, scatter) == pytest.approx((2, np.log(2)))


def test_the_model_is_no_worse_than_cfast(chapter):
    judged = [finding for finding in chapter.findings if finding.criterion]
    assert [finding.case for finding in judged] == ["All 69 comparisons"] * 4
    assert not [finding for finding in judged if finding.missed]


def test_no_corridor_has_a_layer_much_thinner_than_was_measured(chapter):
    depths = [finding for finding in chapter.findings if finding.quantity == "layer depth, m"]
    assert len(depths) == 14
    assert min(finding.value / float(finding.references[0]) for finding in depths) > 0.8


@pytest.mark.parametrize("number", [14, 210])
def test_stecklers_room_as_an_ordinary_ship_bakes_to_about_what_was_measured(tmp_path, number):
    test = next(test for test in fire_tests("steckler") if test["test"] == number)
    position = np.clip(test["burner"][:2], 0.15, 2.65).tolist()
    fire = {"at": 0, "do": "fire", "deck": "deck", "position": position, "growth": "ultrafast", "peak_kw": 62.9}
    scenario = write_scenario(tmp_path, steckler_ship(test), time_limit=900, event=[fire])
    assert musterdeck_here("hazard", "bake", scenario, "--out", tmp_path / "fire.mkv").returncode == 0

    def rise_at(z):
        probe = musterdeck_here("hazard", "probe", tmp_path / "fire.mkv", "--time", 900, "--at", f"2.3,0.5,{z}")
        return json.loads(probe.stdout)["temperature"] - 20

    rise, depth = test["measured"]
    assert rise_at(1.9) == pytest.approx(rise, rel=0.25)
    assert rise_at(2.13 - depth - 0.4) < rise / 2
