import csv
import json

import pytest

from tests.fds_output import TEMPERATURE, FdsCase
from tests.support import TWO_DECKS, musterdeck_here, write_scenario

FIRE = {"at": 0, "do": "fire", "deck": "lower", "position": [1.5, 1.0], "growth": "fast"}


def test_a_baked_video_is_probed_with_no_ship_and_replaces_nothing(tmp_path):
    scenario, video = write_scenario(tmp_path, time_limit=60, event=[FIRE]), tmp_path / "new" / "fire.mkv"
    video.parent.mkdir()
    video.write_text("earlier")
    assert musterdeck_here("hazard", "bake", scenario, "--out", video).returncode == 0
    assert video.with_name("fire.earlier-1.mkv").read_text() == "earlier"
    (tmp_path / "ship.toml").unlink()
    smoky, outside = (
        json.loads(musterdeck_here("hazard", "probe", video, "--time", 60, "--at", point).stdout)
        for point in ("1.5,2,2.2", "-0.1,2,2.2")
    )
    assert outside == {"extinction": 0, "temperature": 20, "co": 0, "co2": 0.04, "hcn": 0, "hcl": 0, "o2": 20.9}
    assert smoky["o2"] < 20
    assert all(smoky[name] > outside[name] for name in outside.keys() - {"o2"})


def test_a_video_that_misses_the_ship_is_refused_and_not_played_as_clean_air(tmp_path):
    video = tmp_path / "fire.mkv"
    musterdeck_here("hazard", "bake", write_scenario(tmp_path, time_limit=10, event=[FIRE]), "--out", video)
    hazards = [{"video": video.name, "start": 5}]
    assert musterdeck_here("check", write_scenario(tmp_path, hazard=hazards)).returncode == 0
    higher = TWO_DECKS.replace("elevation = 0.0", "elevation = 20.0").replace("elevation = 2.8", "elevation = 22.8")
    scenario = write_scenario(tmp_path, higher, hazard=hazards)
    for result in (musterdeck_here("check", scenario), musterdeck_here("simulate", scenario, "--out", tmp_path)):
        assert result.returncode == 2
        assert f"{video} covers no part of the ship" in result.stderr


def test_an_fds_case_is_imported_and_harms_only_where_it_is_placed(tmp_path):
    case = FdsCase(tmp_path / "case", [(0.25, (0, 3, 0, 4, 0, 3))]).slice(TEMPERATURE, lambda *_: 300, (0, 5), z=2)
    result = musterdeck_here("hazard", "import-fds", case.folder, "--out", tmp_path / "case.mkv")
    assert result.returncode == 0
    assert "clean air is assumed" in result.stderr
    air = json.loads(musterdeck_here("hazard", "probe", tmp_path / "case.mkv", "--time", 9, "--at", "1,1,1").stdout)
    assert air == {"extinction": 0, "temperature": pytest.approx(300, rel=0.01)}
    groups = [
        {"name": deck, "deck": deck, "positions": [position], "response": 1000}
        for deck, position in (("lower", [1, 1]), ("upper", [15, 5]))
    ]
    hazard = {"video": "case.mkv", "deck": "upper", "origin": [14, 3]}
    scenario = write_scenario(tmp_path, time_limit=60, group=groups, hazard=[hazard])
    assert musterdeck_here("simulate", scenario, "--out", tmp_path).returncode == 0
    with (tmp_path / "people.csv").open() as file:
        assert {row["group"]: row["outcome"] for row in csv.DictReader(file)} == {"lower": "remaining", "upper": "dead"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bake scenario.toml --out out.mkv", "scenario.toml: has no fire"),
        ("bake . --out out.mkv", "is a folder. Give the scenario's file"),
        ("import-fds . --out out.mkv", "holds no .smv file"),
        ("import-fds no.where --out out.mkv", "no.where: does not exist"),
        ("probe ship.toml --time 1 --at 1,1,1", "ship.toml: is not a hazard video"),
        ("probe missing.mkv --time 1 --at 1,1,1", "missing.mkv: cannot be read"),
        ("probe missing.mkv --time nan --at 1,1,1", "--time must be"),
        ("probe missing.mkv --time 1 --at 1,1", "--at must be"),
        ("probe missing.mkv --time 1 --at 1e300,1,1", "--at must be"),
    ],
)
def test_bad_input_is_refused_by_name(tmp_path, arguments, message):
    write_scenario(tmp_path)
    result = musterdeck_here("hazard", *(tmp_path / word if "." in word else word for word in arguments.split()))
    assert result.returncode == 2
    assert message in result.stderr
