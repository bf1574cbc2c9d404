"""An ordinary user in a locked-down classroom."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.rigs.disk import ordinary_user
from tests.rigs.drill import HALL, drill, hall_scenario
from tests.support import ROOT


@pytest.fixture
def no_home(tmp_path):
    """It may not even be looked into, as when a program is started with another user's HOME."""
    (home := tmp_path / "home").mkdir(mode=0)
    yield dict.fromkeys(("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "MUSTERDECK_DATA"), str(home))
    home.rmdir()


def test_a_drill_needs_neither_root_nor_a_home(tmp_path, no_home):
    python = *ordinary_user(), sys.executable
    with drill(hall_scenario(tmp_path), "--vest", "off", "--duration", 0.5, environment=no_home, python=python) as run:
        assert run.status() == 0, run.said
    assert run.summary["frames"] > 0
    assert (run.out / "debrief.html").exists()


def test_the_simulation_loads_where_neither_the_program_nor_the_home_can_be_written(tmp_path, no_home):
    for package in ("assets", "files", "sim", "vr_app"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    for folder in {source.parent for source in (tmp_path / "sim").rglob("*.py")}:
        (folder / "__pycache__").mkdir(mode=0o555)
    (ship := tmp_path / "ship.toml").write_text(HALL)
    environment = os.environ | no_home | {"NUMBA_CACHE_DIR": "", "NUMBA_OPT": "0", "PYTHONPATH": str(ROOT)}
    command = [*ordinary_user(), sys.executable, "-m", "vr_app", "check", ship]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
