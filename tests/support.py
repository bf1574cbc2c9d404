"""Small ships and scenarios, and the program run as its user runs it."""

import contextlib
import io
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest

from files.toml import format_toml
from sim.scenario.file import read_scenario
from vr_app.cli import main

ROOT = Path(__file__).parent.parent

TWO_DECKS = """
format = 1
name = "Two decks"

[[deck]]
name = "lower"
elevation = 0.0
height = 2.6

[[deck]]
name = "upper"
elevation = 2.8
height = 2.6

[[room]]
name = "cabin"
deck = "lower"
kind = "cabin"
shape = "POLYGON ((0 0, 3 0, 3 4, 0 4, 0 0))"

[[room]]
name = "corridor"
deck = "lower"
shape = "POLYGON ((0 4, 10 4, 10 6, 0 6, 0 4))"

[[room]]
name = "lobby"
deck = "upper"
shape = "POLYGON ((14 0, 20 0, 20 8, 14 8, 14 0))"

[[door]]
name = "cabin-door"
deck = "lower"
line = "LINESTRING (1 4, 1.9 4)"
state = "closed"

[[stair]]
name = "forward"
lower = { deck = "lower", line = "LINESTRING (10 4, 10 6)" }
upper = { deck = "upper", line = "LINESTRING (14 4, 14 6)" }

[[exit]]
name = "port"
deck = "upper"
line = "LINESTRING (16 8, 17.5 8)"

[[muster]]
name = "station-a"
deck = "upper"
area = "POLYGON ((17 0, 20 0, 20 3, 17 3, 17 0))"
"""


def write_scenario(folder, ship=TWO_DECKS, **keys):
    """Writes a ship (TOML text or a Draft) and a scenario on it with these keys, and gives the scenario's path.

    Behaviour is plain unless the keys say otherwise, so that a test of anything else does not depend on it. A key
    that is None is left out.
    """
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "ship.toml").write_text(ship if isinstance(ship, str) else ship.toml(), encoding="utf-8")
    path = folder / "scenario.toml"
    keys = {"format": 1, "ship": "ship.toml", "behaviour": "plain", **keys}
    path.write_text(format_toml({key: value for key, value in keys.items() if value is not None}), encoding="utf-8")
    return path


def make_scenario(folder, ship=TWO_DECKS, **keys):
    return read_scenario(write_scenario(folder, ship, **keys))


def musterdeck(*arguments, **options):
    command = [sys.executable, "-m", "vr_app", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, timeout=600, check=False, **options)


def musterdeck_here(*arguments):
    """The same in this process, which spares two seconds of starting. A traceback fails the test that caused it."""
    argv, out, err = ["musterdeck", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        mock.patch.object(sys, "argv", argv),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return subprocess.CompletedProcess(argv, ended.value.code or 0, out.getvalue(), err.getvalue())
