import os
import sys

import numpy as np
import pytest
from PIL import Image

from tests.render.studio import offscreen
from tests.support import musterdeck, musterdeck_here, write_scenario

FIRE = {"at": 0, "do": "fire", "deck": "lower", "position": [8, 5], "growth": "fast", "peak_kw": 500}
VIEW = {"name": "corridor", "time": 90, "eye": [1, 5, 1.65], "look": [9, 5, 1.65]}
CAMERA = "--eye", "1,5,1.65", "--look", "9,5,1.65"


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    with offscreen():
        pass
    trainee = {"deck": "lower", "position": [1, 5], "heading_deg": 0}
    views = [VIEW, {**VIEW, "name": "dark", "time": 0, "lighting": "off"}]
    return write_scenario(tmp_path_factory.mktemp("shot"), time_limit=100, trainee=trainee, event=[FIRE], view=views)


def shoot(scenario, out, *arguments):
    run = musterdeck_here("shot", scenario, "--out", out, "--size", "160x90", *arguments)
    assert run.returncode == 0, run.stderr
    with Image.open(out) as image:
        assert (image.format, image.size) == ("PNG", (160, 90))
        return np.asarray(image).astype(int)


def test_a_named_view_has_its_own_moment_and_an_earlier_picture_is_kept(scenario, tmp_path):
    out = tmp_path / "new" / "picture.png"
    at_start = shoot(scenario, out)
    assert np.array_equal(at_start, shoot(scenario, out, *CAMERA))
    assert (tmp_path / "new" / "picture.earlier-1.png").exists()
    # Nobody is aboard, so the world has long been finished, yet the smoke must be there.
    in_smoke = shoot(scenario, out, "--view", "corridor")
    assert in_smoke[:40].mean() < 0.7 * at_start[:40].mean()
    assert np.array_equal(in_smoke, shoot(scenario, out, *CAMERA, "--time", 90))


def test_a_named_view_has_its_own_lighting(scenario, tmp_path):
    dark = shoot(scenario, tmp_path / "dark.png", "--view", "dark")
    assert dark.mean() < 0.5 * shoot(scenario, tmp_path / "lit.png", *CAMERA).mean()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--view", "bridge"], 'no view named "bridge". Choose from corridor'),
        (["--view", "corridor", *CAMERA], "not both"),
        (["--eye", "1,5,1"], "--eye and --look go together"),
        (["--eye", "1,5", "--look", "2,5,1"], "--eye must be three numbers"),
        (["--eye", "1,5,1", "--look", "1,5,1"], "same point"),
        (["--time", "-1"], "--time must be"),
        (["--size", "0x10"], "--size must be"),
        (["--out", "picture.txt"], "ends in .png"),
    ],
)
def test_bad_input_is_refused_with_the_mend(scenario, tmp_path, arguments, said):
    run = musterdeck_here("shot", scenario, "--out", tmp_path / "picture.png", *arguments)
    assert run.returncode == 2
    assert said in run.stderr
    assert "Traceback" not in run.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux's drivers can be hidden")
def test_a_computer_without_opengl_is_told_what_to_install(scenario, tmp_path):
    hidden = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none.json"), "DISPLAY": ""}
    run = musterdeck("shot", scenario, "--out", tmp_path / "picture.png", env=hidden)
    assert run.returncode == 2
    assert "apt install libegl1" in run.stderr
