"""`musterdeck calibrate` as a tester runs it: on a terminal, against the compiled firmware, and as a rehearsal."""

import contextlib
import json
import os
import select
import signal
import subprocess
import sys

import pytest

from calibration import report
from calibration.places import labels_of
from calibration.record import Kind
from files.errors import InputError
from haptics.layout import read_layout
from tests.rigs.avr import avr_board
from tests.rigs.patience import require, wait_for
from tests.rigs.wire import vest_wire
from tests.support import ROOT, musterdeck, musterdeck_here
from vr_app.cli.calibrate import calibrate


def failures(path):
    return [check for check in json.loads(path.read_text())["checks"] if not check["passed"]]


class Screen:
    def __init__(self, terminal, process):
        self.process, self._terminal, self._unread = process, terminal, b""

    def answer(self, text, keys):
        """Waits for the text to be drawn, and then types."""
        wait_for(lambda: text.encode() in self.read(), text)
        self._unread = b""
        os.write(self._terminal, keys.encode())

    def status(self):
        wait_for(self._has_ended, "the program to end")
        return self.process.returncode

    def _has_ended(self):
        self.read()  # or it would block on a full terminal
        return self.process.poll() is not None

    def read(self):
        while select.select([self._terminal], [], [], 0)[0]:
            self._unread += os.read(self._terminal, 65536)
        return self._unread


@contextlib.contextmanager
def on_a_terminal(*arguments, **settings):
    require()
    far, near = os.openpty()
    command = [sys.executable, "-m", "vr_app", "calibrate", *map(str, arguments)]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "80", "LINES": "24"} | settings
    with subprocess.Popen(command, stdin=near, stdout=near, stderr=near, cwd=ROOT, env=environment) as process:
        try:
            yield Screen(far, process)
        finally:
            process.kill()
            os.close(far)
            os.close(near)


def test_the_compiled_firmware_passes_and_its_plates_stay_near_the_lowered_limits(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("calibration.thermal._LATCH_WATCHED", 0.6)  # s of real time, for each cell
    with avr_board() as board:
        for cell in range(4):
            board.plant(cell, skin=24, plate=24)  # off the body
        board.run(2)
        began = board.state.time
        calibrate(board.spec, out=tmp_path, unattended=True, only=["cut-off"])  # which raises if a check fails
        wait_for(lambda: board.state.is_off, "the vest to be off")
    assert "Heat and impact are off" not in capsys.readouterr().err  # a trip that was asked for is no cause for alarm
    trips = json.loads((tmp_path / "calibration.json").read_text())["record"]["trips"]
    for cell in range(4):
        hottest = max(state.plates[cell] for state in board.since(began))
        assert trips[str(cell)]["limit"] - 0.2 < hottest < trips[str(cell)]["limit"] + 1.5


def test_a_dead_cell_under_the_compiled_firmware_fails_and_is_saved_for_drills(tmp_path, data_folder):
    with avr_board() as board:
        board.plant(2, strength=0, skin=24, plate=24)  # off the body
        board.run(2)
        ran = musterdeck_here("calibrate", "--unattended", "--vest", board.spec, "--only", "thermal", "--out", tmp_path)
    assert ran.returncode == 1
    assert "FAIL thermal: cell 2 (back left) to 38 °C: the vest latched off: unresponsive sensor" in ran.stdout
    assert "dead_cells = [2]" in next(data_folder.rglob("vest.toml")).read_text()


def test_a_tactsuit_is_soaked_over_bluetooth_and_told_what_it_cannot_do(tmp_path):
    require()
    from tests.rigs.bluez import private_bluez, tactsuit

    with private_bluez() as bluez:
        suit = bluez.add(tactsuit())
        ran = musterdeck("calibrate", "--unattended", "--vest", f"ble:{suit.address}", "--soak", 1.5, "--out", tmp_path)
    frames = [write.data for write in suit.writes]
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "skipped cut-off: the TactSuit X40 has no thermal cells" in ran.stdout
    assert "pass soak: dropouts: 0" in ran.stdout
    assert len(set(frames)) > 3
    assert frames[-1] == bytes(20)


def test_the_stop_key_turns_the_compiled_firmware_off(tmp_path):
    with avr_board() as board, on_a_terminal("--vest", board.spec, "--only", "soak", "--out", tmp_path) as screen:
        screen.answer("just buzz", "y")
        screen.answer("everyone's body", "y")
        wait_for(lambda: screen.read() and any(board.state.currents) and any(board.state.motors), "heat and vibration")
        screen.answer("Running everything", " ")
        assert screen.status() == 130
        wait_for(lambda: board.state.is_off, "the vest to be off")


def test_ctrl_c_in_the_heat_ends_with_stop_frames(tmp_path):
    options = "--unattended", "--only", "soak", "--out", tmp_path
    with vest_wire() as wire, on_a_terminal("--vest", wire.spec, *options) as screen:
        wait_for(wire.is_warm, "heat")
        screen.process.send_signal(signal.SIGINT)
        assert screen.status() == 130
    assert wire.is_stopped()


def test_places_are_given_by_label_or_by_arrows(tmp_path):
    with on_a_terminal("--vest", "virtual", "--only", "sweep", "--out", tmp_path) as screen:
        screen.answer("REHEARSAL", "")
        screen.answer("just buzz", "y")
        screen.answer("wearing it", "y")
        for number, keys in enumerate(["F2\r", "d1\x1b[C\x1b[B\x1b[B\r", "n", " "], 1):
            screen.answer(f"Question {number} of 40", "")
            screen.answer("Where was it", keys)
        assert screen.status() == 130
    answers = json.loads((tmp_path / "rehearsal.unfinished.json").read_text())["answers"]["motor"]
    assert [place for _, place in answers] == [25, 28, None]


@pytest.mark.parametrize("size", [{"LINES": "12"}, {"COLUMNS": "50"}])
def test_a_small_window_shows_the_question_in_place_of_the_picture(tmp_path, size):
    with on_a_terminal("--vest", "virtual", "--out", tmp_path, **size) as screen:
        wait_for(lambda: b"Y: yes" in screen.read(), "the question")
        assert (b"Enlarge" in screen.read(), b"FRONT" in screen.read()) == (True, False)


def test_a_terminal_that_cannot_show_the_questions_is_refused(tmp_path):
    with on_a_terminal("--vest", "virtual", "--out", tmp_path, TERM="dumb") as screen:
        assert (screen.status(), b"TERM" in screen.read()) == (2, True)


def test_no_label_of_a_wide_layout_needs_a_key_that_means_something_else(tmp_path):
    (tmp_path / "belt.toml").write_text(f"motors.places = {[[6 * place, 0] for place in range(60)]}")
    labels = labels_of(read_layout(tmp_path / "belt.toml"), Kind.MOTOR)
    assert len(set(labels)) == 60
    assert all(label.isalnum() and not set(label) & set("NRV") for label in labels)


def test_a_layout_with_more_cells_than_sensors_is_not_rehearsed(tmp_path):
    (tmp_path / "hot.toml").write_text(f"motors.places = [[0, 0]]\nthermal_cells.places = {[[n, 0] for n in range(5)]}")
    with pytest.raises(InputError, match="5 thermal cells"):
        calibrate(f"virtual,layout={tmp_path / 'hot.toml'}", out=tmp_path, autopilot=True)


def test_ctrl_c_after_the_last_routine_does_not_cost_the_report(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "plot_for", lambda *_: signal.raise_signal(signal.SIGINT))
    calibrate("virtual", out=tmp_path, autopilot=True, only=["identify"])
    assert "PASS" in (tmp_path / "rehearsal.html").read_text(encoding="utf-8")


def test_a_rehearsal_is_marked_and_touches_no_profile_or_real_report(tmp_path, data_folder):
    (tmp_path / "calibration.html").write_text("real")
    options = "--autopilot", "--plant", "Dead_Motor,mirrored", "--soak", 3, "--wearer", "<b>Ana", "--out", tmp_path
    ran = musterdeck_here("calibrate", "--vest", "virtual", *options)
    page = (tmp_path / "rehearsal.html").read_text(encoding="utf-8")
    assert ran.returncode == 1
    assert ran.stdout.splitlines()[-1].startswith("REHEARSAL, with no real vest. FAIL: 1 of")
    assert [check["quantity"] for check in failures(tmp_path / "rehearsal.json")] == ["motors not felt"]
    assert all(text in page for text in ("This is a rehearsal", "the front is mirrored", "&lt;b&gt;Ana"))
    assert page.count("<img") == 6
    assert sorted(path.name for path in tmp_path.iterdir()) == ["calibration.html", "rehearsal.html", "rehearsal.json"]
    assert (tmp_path / "calibration.html").read_text() == "real"
    assert not list(data_folder.iterdir())


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--vest virtual", "needs a terminal"),
        ("--vest off --unattended", "no vest to calibrate"),
        ("--vest virtual --unattended --wearer Ana", "nobody in the vest"),
        ("--vest virtual --unattended --only heat", "needs a wearer"),
        ("--vest virtual --unattended --skip sook", 'Did you mean "soak"'),
        ("--vest virtual --unattended --soak 1e12", "--soak must be from 0 to"),
        ("--vest off --autopilot", "for a rehearsal"),
    ],
)
def test_options_that_cannot_work_are_refused(tmp_path, arguments, complaint):
    ran = musterdeck_here("calibrate", *arguments.split(), "--out", tmp_path)
    assert (ran.returncode, complaint in ran.stderr) == (2, True), ran.stderr
