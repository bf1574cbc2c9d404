"""A gamepad that the real GLFW finds, through the shim in gamepad.c."""

import contextlib
import os
import struct
import subprocess
from pathlib import Path

from tests.rigs.patience import require

# From linux/input-event-codes.h.
_KEY, _AXIS = 1, 3
_BUTTONS = {
    "a": 0x130,
    "b": 0x131,
    "x": 0x133,
    "y": 0x134,
    "left_bumper": 0x136,
    "right_bumper": 0x137,
    "back": 0x13A,
    "start": 0x13B,
}
_STICKS = {"left": (0, 1), "right": (3, 4)}


class Gamepad:
    def __init__(self, events, environment):
        self._events, self.environment = events, environment
        self._device = Path(events.name)

    def push(self, stick, right, up):
        for code, value in zip(_STICKS[stick], (right, -up), strict=True):
            self._send(_AXIS, code, round(value * 32767))

    def hold(self, button, down=True):
        self._send(_KEY, _BUTTONS[button], int(down))

    def unplug(self):
        self._device.with_name("unplugged").hardlink_to(self._device)
        self._device.unlink()

    def plug_in(self):
        self._device.hardlink_to(self._device.with_name("unplugged"))

    def _send(self, kind, code, value):
        self._events.write(struct.pack("llHHi", 0, 0, kind, code, value))


@contextlib.contextmanager
def gamepad(folder):
    require("gcc")
    folder.mkdir()
    shim, source = folder / "gamepad.so", Path(__file__).with_suffix(".c")
    subprocess.run(["gcc", "-shared", "-fPIC", "-Wall", "-o", shim, source, "-ldl"], check=True)
    os.mkfifo(folder / "event0")
    with (folder / "event0").open("r+b", buffering=0) as events:
        yield Gamepad(events, {"LD_PRELOAD": str(shim), "GAMEPAD_FOLDER": str(folder)})
