"""A file stands where each folder would be made, as permissions do not stop a test that runs as root."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.rigs.drill import HALL, drill, hall_scenario
from tests.support import ROOT


@pytest.fixture
def no_home(tmp_path):
    (home := tmp_path / "home").touch()
    names = "HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "MUSTERDECK_DATA"
    return dict.fromkeys(names, str(home))


def test_a_drill_needs_no_home_to_write_in(tmp_path, no_home):
    with drill(hall_scenario(tmp_path), "--vest", "off", "--duration", 1, environment=no_home) as run:
        assert run.status() == 0, run.said
    assert run.summary["frames"] > 0


def test_the_simulation_loads_where_neither_the_program_nor_the_home_can_be_written(tmp_path, no_home):
    for package in ("assets", "files", "sim", "vr_app"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    for folder in {source.parent for source in (tmp_path / "sim").rglob("*.py")}:
        (folder / "__pycache__").touch()
    (ship := tmp_path / "ship.toml").write_text(HALL)
    environment = os.environ | no_home | {"NUMBA_CACHE_DIR": "", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "vr_app", "check", ship]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
