"""The built wheel, installed away from the checkout."""

import json
import os
import shutil
import site
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support import ROOT

PACKAGES = tuple(
    path.parent.name for path in ROOT.glob("*/__init__.py") if path.parent.name not in ("bench", "tests", "tools")
)


def succeed(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=900, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def lend_kernels(installed):
    """Saves a minute of compiling. They are stamped with their source, so they serve only if it is the same."""
    for compiled in ROOT.glob("sim/**/__pycache__/*.nb[ic]"):
        (folder := installed / compiled.parent.relative_to(ROOT)).mkdir(parents=True, exist_ok=True)
        shutil.copy(compiled, folder)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    succeed(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_every_package_and_no_other(wheel):
    files = (path for package in PACKAGES for path in (ROOT / package).rglob("*") if path.is_file())
    wanted = {path.relative_to(ROOT).as_posix() for path in files if "__pycache__" not in path.parts}
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == wanted


def test_the_wheel_carries_the_licence_and_the_credits(wheel):
    with zipfile.ZipFile(wheel) as archive:
        about = {name.partition(".dist-info/")[2]: name for name in archive.namelist()}
        assert b"License-Expression: MIT" in archive.read(about["METADATA"])
        assert b"the Musterdeck authors" in archive.read(about["licenses/LICENSE"])
        assert b"MakeHuman" in archive.read(about["licenses/docs/credits.md"])


def test_the_installed_wheel_runs_the_shipped_drill(wheel, tmp_path):
    home = tmp_path / "environment"
    venv.create(home, symlinks=sys.platform != "win32")
    scripts = home / ("Scripts" if sys.platform == "win32" else "bin")
    python = scripts / Path(sys.executable).name
    succeed(sys.executable, "-m", "pip", "--python", python, "install", "--no-index", "--no-deps", wheel, cwd=tmp_path)
    # A .pth file lends the libraries, but not the editable install, as the .pth files beside them are not read.
    installed = next(home.rglob("site-packages"))
    (installed / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    lend_kernels(installed)

    script = f"import json, sys; print(json.dumps([sys.path, [__import__(name).__file__ for name in {PACKAGES}]]))"
    search_path, origins = json.loads(succeed(python, "-I", "-c", script, cwd=tmp_path))
    assert ROOT not in map(Path, search_path)
    assert all(Path(origin).is_relative_to(home) for origin in origins)

    options = ("--display", "none", "--vest", "virtual", "--duration", "2", "--out", "results")
    succeed(scripts / "musterdeck", "drill", *options, cwd=tmp_path)
    summary = json.loads((tmp_path / "results/summary.json").read_text())
    assert (summary["people"], summary["display"]) == (600, "none")
    assert summary["frames"] > 0
