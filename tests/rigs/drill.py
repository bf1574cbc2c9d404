"""The real `drill` command, left running while a test works its devices."""

import contextlib
import json
import os
import subprocess
import sys

import numpy as np

from input.orders import WHEEL
from tests.rigs.patience import wait_for
from tests.support import ROOT, write_scenario

# No test may find the screen or the headset of the computer that it runs on.
BARE = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "XDG_SESSION_TYPE": "x11", "XR_RUNTIME_JSON": os.devnull}

# Its one exit is in the middle of the wall at x = 6, so a trainee who walks askew ends in a corner.
HALL = """
format = 1
name = "Hall"

[[deck]]
name = "main"
elevation = 0.0
height = 2.6

[[room]]
name = "hall"
deck = "main"
kind = "lobby"
furnished = false
shape = "POLYGON ((0 0, 6 0, 6 6, 0 6, 0 0))"

[[exit]]
name = "out"
deck = "main"
line = "LINESTRING (6 2.4, 6 3.6)"
"""
FIRE = {"at": 2.5, "do": "fire", "deck": "main", "position": [2.5, 4.6], "growth": 1000, "peak_kw": 60}


def hall_scenario(folder, heading_deg=0, response=1000, at=(0.6, 0.6), walk=5.0, **keys):
    """The trainee stands `walk` metres from the exit, and one passenger elsewhere."""
    trainee = {"deck": "main", "position": [6 - walk, 3.0], "heading_deg": heading_deg}
    passenger = {"name": "one", "deck": "main", "positions": [list(at)], "response": response}
    return write_scenario(folder, HALL, **{"time_limit": 600, "trainee": trainee, "group": [passenger], **keys})


class Drill:
    def __init__(self, process, log, out):
        self.process, self._log, self.out = process, log, out

    @property
    def said(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    @property
    def summary(self):
        return json.loads((self.out / "summary.json").read_text(encoding="utf-8"))

    def until(self, condition, what, timeout=120):
        """Waits for something that must happen while the drill still runs."""

        def met():
            running = self.process.poll() is None
            value = condition()
            assert value or running, f"the drill ended before {what}:\n{self.said}"
            return value

        return wait_for(met, what, timeout)

    def until_begun(self):
        self.until(lambda: "has begun" in self.said, "its start", timeout=600)

    def status(self):
        return self.process.wait(600)


@contextlib.contextmanager
def drill(scenario, *arguments, environment=None, python=(sys.executable,)):
    log, out = scenario.with_name("drill.log"), scenario.with_name("out")
    command = [*python, "-m", "vr_app", "drill", scenario, "--out", out, *map(str, arguments)]
    settings = os.environ | BARE | (environment or {})
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=ROOT, env=settings, stdout=output, stderr=output)
    try:
        yield Drill(process, log, out)
    finally:
        process.kill()
        process.wait()


def health_bar(picture):
    """Which pixels have the green of a healthy trainee's gauge."""
    return np.abs(picture - (60, 190, 100)).max(axis=-1) < 12


def lit_slice(picture):
    """What is chosen on a wheel in the middle of the picture, if anything."""
    lit = np.argwhere(np.abs(picture - (255, 204, 64)).max(axis=-1) < 12)
    if len(lit) < 0.004 * picture[..., 0].size:  # a caption has the same yellow, but far less of it
        return None
    down, right = lit.mean(axis=0) - np.divide(picture.shape[:2], 2)
    return WHEEL[round(np.arctan2(right, -down) / (2 * np.pi) * len(WHEEL))]


def lit_row(picture):
    """The middle of the menu's lit button as (row, column), or None."""
    lit = np.argwhere(np.abs(picture - (255, 204, 64)).max(axis=-1) < 12)
    return tuple(lit.mean(axis=0)) if len(lit) > 0.002 * picture[..., 0].size else None


def alarm_badge(picture):
    return np.abs(picture - (226, 56, 44)).max(axis=-1) < 12
