"""A private X server, whose screen can be read and whose keys can be pressed."""

import contextlib
import ctypes
import os
import struct
import subprocess

import numpy as np

from tests.rigs.patience import require, wait_for

_CLIENT_MESSAGE, _EVENT_SIZE = 33, 192  # from Xlib.h
_NORMAL, _ICONIC = 1, 3  # from Xutil.h


class Screen:
    def __init__(self, name, dump, prefix):
        self.name, self._dump, self._prefix = name, dump, prefix

    def picture(self):
        """(rows, columns, 3), from the XWD file in which Xvfb keeps its screen."""
        data = self._dump.read_bytes()
        header = struct.unpack(">25I", data[:100])
        width, height, stride, colours = header[4], header[5], header[12], header[19]
        pixels = np.frombuffer(data, np.uint8, height * stride, header[0] + 12 * colours)
        return pixels.reshape(height, -1, 4)[:, :width, 2::-1].astype(int)

    def xdotool(self, *arguments):
        command = [*self._prefix, "xdotool", *map(str, arguments)]
        environment = {**os.environ, "DISPLAY": self.name}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False).stdout.strip()

    def window(self, title):
        """The id of the visible window with this in its title, or nothing."""
        return self.xdotool("search", "--onlyvisible", "--name", title)

    def close_window(self, title):
        """Sends what a window manager sends when the close button is clicked."""
        with self._managing(title) as (xlib, display, window):
            protocols, delete = (xlib.XInternAtom(display, name, 0) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
            event = struct.pack("iLiPLLil", _CLIENT_MESSAGE, 0, 1, 0, window.value, protocols, 32, delete)
            xlib.XSendEvent(display, window, 0, ctypes.c_long(0), ctypes.create_string_buffer(event, _EVENT_SIZE))

    def minimise(self, title, minimised=True):
        """Marks the window as a window manager does."""
        with self._managing(title) as (xlib, display, window):
            name = ctypes.c_ulong(xlib.XInternAtom(display, b"WM_STATE", 0))
            state = (ctypes.c_long * 2)(_ICONIC if minimised else _NORMAL, 0)
            xlib.XChangeProperty(display, window, name, name, 32, 0, state, 2)

    @contextlib.contextmanager
    def _managing(self, title):
        window, xlib = ctypes.c_ulong(int(self.window(title))), ctypes.CDLL("libX11.so.6")
        xlib.XOpenDisplay.restype = ctypes.c_void_p
        yield xlib, (display := ctypes.c_void_p(xlib.XOpenDisplay(self.name.encode()))), window
        xlib.XCloseDisplay(display)


@contextlib.contextmanager
def xvfb(folder, size, prefix=()):
    """`prefix` is the command that enters a network namespace, where there is one."""
    require("Xvfb", "xdotool")
    folder.mkdir(parents=True)
    number = folder / "display"
    options = ["-screen", "0", "{}x{}x24".format(*size), "-fbdir", folder, "-noreset", "-nolisten", "tcp"]
    # The socket file is seen from every namespace, so only the abstract socket, which is not, may be used.
    options += ["-nolisten", "unix"]
    with number.open("w") as output, (folder / "log").open("w") as log:
        server = subprocess.Popen([*prefix, "Xvfb", "-displayfd", "1", *options], stdout=output, stderr=log)
    try:
        wait_for(lambda: number.read_text().endswith("\n") or server.poll() is not None, "Xvfb")
        assert server.poll() is None, (folder / "log").read_text()
        yield Screen(f":{number.read_text().strip()}", folder / "Xvfb_screen0", prefix)
    finally:
        server.terminate()
        server.wait()
