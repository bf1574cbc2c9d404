"""An OpenGL context with no window, for pictures and films."""

import os
import sys
from typing import Any, Self

import moderngl
import numpy as np
from numpy.typing import NDArray

from files.errors import InputError

_MENDS = {
    "linux": "Install Mesa's EGL driver (on Debian or Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri).",
    "win32": "Install the graphics card's own driver; Windows' basic one and some remote desktops lack it.",
}


class Offscreen:
    def __init__(self, width: int, height: int) -> None:
        self.ctx = _create_context()
        if max(width, height) > (largest := self.ctx.info["GL_MAX_RENDERBUFFER_SIZE"]):
            self.ctx.release()
            raise InputError(f"a picture of {width}x{height} is too large: this computer draws {largest} a side.")
        self.framebuffer = self.ctx.framebuffer(self.ctx.renderbuffer((width, height)))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.ctx.release()

    def read(self) -> NDArray[np.uint8]:
        """The picture as (rows, columns, 3), top row first."""
        width, height = self.framebuffer.size
        pixels = np.frombuffer(self.framebuffer.read(viewport=(0, 0, width, height)), np.uint8)
        return np.ascontiguousarray(pixels.reshape(height, width, 3)[::-1])


def _create_context() -> moderngl.Context:
    # EGL needs no display. The platform's default is GLX on Linux and WGL on Windows.
    choices: list[dict[str, Any]] = [{"backend": "egl"}] if sys.platform == "linux" else []
    if sys.platform != "linux" or os.environ.get("DISPLAY"):  # with none, glcontext tries :0, whoever's that is
        choices.append({})
    reasons = []
    for settings in choices:
        try:
            return moderngl.create_context(require=330, standalone=True, **settings)
        except Exception as error:  # glcontext raises nothing more particular
            reasons.append(str(error))
    raise InputError(f"OpenGL 3.3 is not available ({reasons[0]}). {_MENDS.get(sys.platform, '')}".strip())
