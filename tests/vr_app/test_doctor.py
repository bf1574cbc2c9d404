"""`doctor`, against Mesa, Xvfb, Monado, a gamepad, a stand-in for BlueZ, and drivers that are broken."""

import os
import re
import subprocess
import sys

import pytest
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from tests.rigs.drill import BARE
from tests.support import ROOT, musterdeck
from vr_app.doctor.examination import examine
from vr_app.doctor.probes import PROBES, State

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the rigs need Linux")


@pytest.fixture(autouse=True)
def _bare(monkeypatch):
    for name, value in BARE.items():
        monkeypatch.setenv(name, value)


def states(output):
    return dict(re.findall(r"^(\w+) +(works|none|fault) ", output, re.MULTILINE))


@linux_only
def test_with_no_screen_or_headset_it_succeeds_and_names_the_mends():
    done = musterdeck("doctor", "--timeout", 300)
    found = states(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert found.pop("Serial")
    assert found == {"OpenGL": "works", "Sound": "works"} | dict.fromkeys(
        ("Window", "OpenXR", "Gamepad", "Microphone", "Bluetooth"), "none"
    )
    assert "active OpenXR runtime" in done.stdout
    assert "systemctl start bluetooth" in done.stdout
    assert done.stdout.endswith("filmed.\n")


@linux_only
def test_it_finds_a_headset_a_window_and_a_gamepad(tmp_path):
    from tests.rigs.gamepad import gamepad
    from tests.rigs.monado import monado

    program = "from vr_app.doctor.probes import *\nfor name in 'Window', 'OpenXR': print(name, *PROBES[name].ask())"
    with monado() as runtime, gamepad(tmp_path / "pad") as pad:
        program += "\nprint('Gamepad', *PROBES['Gamepad'].ask())"
        environment = os.environ | runtime.environment | pad.environment
        output = subprocess.check_output([*runtime.python, "-c", program], cwd=ROOT, env=environment, timeout=300)
    assert states(output.decode()) == dict.fromkeys(("Window", "OpenXR", "Gamepad"), "works")


@linux_only
def test_bluetooth_works_where_a_scan_starts():
    from tests.rigs.bluez import private_bluez

    with private_bluez():
        assert examine("Bluetooth", 300).state is State.WORKS


@linux_only
@pytest.mark.parametrize(("sample", "state", "detail"), [(1, State.WORKS, "gives sound"), (0, State.NONE, "silence")])
def test_a_microphone_works_unless_it_gives_only_silence(tmp_path, monkeypatch, sample, state, detail):
    (tmp_path / "air.raw").write_bytes(bytes([0, sample]) * 480_000)
    device = f'type file slave.pcm {{ type null }} file "/dev/null" infile "{tmp_path}/air.raw"'
    (tmp_path / "alsa.conf").write_text(f"pcm.default {{ {device} }}")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    monkeypatch.setenv("ALSOFT_DRIVERS", "alsa")
    found = examine("Microphone", 300)
    assert (found.state, detail in found.detail) == (state, True), found


@pytest.mark.parametrize(
    ("driver", "seconds", "detail"),
    [
        ("import os; os._exit(139)", 300, "its driver crashed"),
        ("import time; time.sleep(600)", 0.5, "its driver gave no answer in 0.5 s"),
        ("print('noise', end=''); raise OSError('no such library')", 300, "OSError: no such library"),
    ],
)
def test_a_broken_driver_is_a_fault_with_a_mend(tmp_path, monkeypatch, driver, seconds, detail):
    (tmp_path / "glfw.py").write_text(driver)
    monkeypatch.syspath_prepend(tmp_path)
    assert examine("Gamepad", seconds) == (State.FAULT, detail, PROBES["Gamepad"].mend)


def test_when_nothing_answers_every_check_is_still_reported_and_it_fails():
    done = musterdeck("doctor", "--timeout", 0.001)
    assert done.returncode == 1
    assert list(states(done.stdout)) == list(PROBES)
    assert "No drill can run" in done.stdout


@linux_only
def test_a_vest_on_a_port_that_the_user_may_not_write_is_a_fault(tmp_path, monkeypatch):
    (device := tmp_path / "ttyACM0").touch()
    port = ListPortInfo(str(device))
    port.vid, port.product = 0x2341, "Musterdeck vest"
    monkeypatch.setattr(list_ports, "comports", lambda: [port])
    assert PROBES["Serial"].ask() == (State.WORKS, f"a vest is on {device}", "")

    monkeypatch.setattr(os, "access", lambda *_: False)  # no file's mode bars root
    state, detail, mend = PROBES["Serial"].ask()
    assert (state, detail) == (State.FAULT, f"you may not use {device}")
    assert (f"usermod -aG {device.group()}" if device.stat().st_gid else "udev rule") in mend
