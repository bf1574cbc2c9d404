"""What a newcomer types first."""

import importlib.metadata
import os
import re
import subprocess
import sys
import tomllib

import pytest

from tests.support import ROOT, musterdeck

HEAVY = {"av", "bleak", "glfw", "imgui_bundle", "matplotlib", "moderngl", "numba", "numpy", "PIL", "shapely", "xr"}


def test_version_is_that_of_the_installed_package():
    done = musterdeck("--version")
    assert (done.returncode, done.stdout) == (0, f"musterdeck {importlib.metadata.version('musterdeck')}\n")


@pytest.mark.parametrize("command", [(), ("drill",), ("records",)])
def test_help_imports_nothing_heavy(command):
    done = musterdeck(*command, "--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert done.returncode == 0
    assert "typer" in imported
    assert not imported & HEAVY


def test_a_missing_dxf_reader_names_the_library_to_install(tmp_path):
    (need,) = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]["dxf"]
    (plan := tmp_path / "deck.dxf").write_text("0\nEOF\n")
    program = "import sys; sys.modules['ezdxf'] = None; from vr_app.cli import main; main()"
    command = [sys.executable, "-c", program, "ship", "import", plan, "--out", tmp_path / "ship.toml"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == 2
    assert f'python -m pip install "{need}"' in done.stderr
