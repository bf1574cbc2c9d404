"""Signals at awkward moments, and a terminal that goes away."""

import importlib
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from haptics.protocol import Stop, Thermal
from tests.rigs.drill import BARE, drill, hall_scenario
from tests.rigs.patience import require, wait_for
from tests.rigs.wire import vest_wire
from tests.support import ROOT
from vr_app import interrupts as rules
from vr_app.interrupts import catch_interrupts

SWALLOWER = """
import signal
try:
    signal.raise_signal(signal.SIGINT)
    whole = True
except BaseException:
    whole = False
"""


def breaks_in():
    try:
        signal.raise_signal(signal.SIGINT)
    except KeyboardInterrupt:
        return True
    return False


@pytest.mark.parametrize(("deferred", "answers"), [(False, [True, False, False]), (True, [False, False, False])])
def test_ctrl_c_again_and_again_is_one_request(monkeypatch, deferred, answers):
    monkeypatch.setattr(rules, "_SAME_REQUEST", 600)
    with catch_interrupts() as interrupts:
        if deferred:
            interrupts.defer()
        assert [breaks_in() for _ in answers] == answers
        assert interrupts.received()


def test_a_later_ctrl_c_breaks_into_whatever_is_stuck_except_the_writing_of_results(monkeypatch):
    monkeypatch.setattr(rules, "_SAME_REQUEST", 0)
    with catch_interrupts() as interrupts:
        interrupts.defer()
        assert not breaks_in()
        with interrupts.held():
            assert not breaks_in()
        assert breaks_in()


def test_ctrl_c_waits_for_an_import_that_would_swallow_it(tmp_path, monkeypatch):
    (tmp_path / "swallower.py").write_text(SWALLOWER)
    monkeypatch.syspath_prepend(tmp_path)
    with catch_interrupts(), pytest.raises(KeyboardInterrupt):
        wait_for(lambda: not importlib.import_module("swallower"), "the interrupt", timeout=30)
    assert sys.modules.pop("swallower").whole


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["ctrl-c", "sigterm"])
def test_a_drill_that_is_stopped_while_it_loads_leaves_nothing_and_no_traceback(tmp_path, number):
    require()
    with drill(hall_scenario(tmp_path), "--vest", "off") as run:
        run.until(lambda: "numpy" in Path(f"/proc/{run.process.pid}/maps").read_text(), "numpy to load")
        run.process.send_signal(number)
        assert run.status() == 128 + number, run.said
    assert "Traceback" not in run.said
    assert not (run.out / "summary.json").exists()


def test_closing_the_terminal_leaves_results_a_debrief_and_a_silent_vest(tmp_path):
    require("setsid")
    far, near = os.openpty()
    with vest_wire() as wire:
        flags = "--out", tmp_path / "out", "--quality", "low", "--heat", "--vest", wire.spec
        command = ["setsid", "--ctty", sys.executable, "-m", "vr_app", "drill", hall_scenario(tmp_path, alarm="manual")]
        terminal = dict.fromkeys(("stdin", "stdout", "stderr"), near)
        with subprocess.Popen([*command, *flags], cwd=ROOT, env=os.environ | BARE, **terminal) as process:
            os.close(near)
            with os.fdopen(far, "rb", buffering=0) as screen:
                shown = b""
                while not (b"Filming" in shown and wire.of_kind(Thermal)):
                    shown += screen.read(4096)
            assert process.wait(600) == 128 + signal.SIGHUP
    assert {"summary.json", "debrief.html", "drill.mp4"} <= {path.name for path in (tmp_path / "out").iterdir()}
    assert wire.messages[-1] == Stop()
