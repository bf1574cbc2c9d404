"""The pictures of the pads on a touch screen."""

import functools

import moderngl
import numpy as np
from PIL import Image, ImageDraw

from input.touch import PADS, STICK, Pad
from render.overlay import Overlay
from vr_app.cards import BACKING, CLEAR, HIGHLIGHT, TEXT, Picture, font

_FINER = 3  # times larger that a pad is drawn, to smooth its edges


class PadOverlay:
    def __init__(self, ctx: moderngl.Context) -> None:
        self._overlays = {pad: Overlay(ctx) for pad in PADS}

    def draw(self, pad: Pad, framebuffer: moderngl.Framebuffer, size: tuple[int, int], *, lit: bool) -> None:
        x, y, radius = map(round, pad.circle(size))
        viewport = x - radius, size[1] - y - radius, 2 * radius, 2 * radius
        if radius > 4:
            self._overlays[pad].draw(_picture(pad, radius, lit), framebuffer, viewport)


@functools.lru_cache(maxsize=2 * len(PADS))
def _picture(pad: Pad, radius: int, lit: bool) -> Picture:
    radius *= _FINER
    image = Image.new("RGBA", (2 * radius, 2 * radius), CLEAR)
    pen, middle, ink = ImageDraw.Draw(image), (radius, radius), BACKING if lit else TEXT
    pen.circle(middle, radius - _FINER, (*(HIGHLIGHT if lit else BACKING)[:3], 170), (*TEXT[:3], 170), 2 * _FINER)
    if pad is STICK:
        for quarter, (dx, dy) in enumerate(((0, -1), (-1, 0), (0, 1), (1, 0))):
            pen.regular_polygon((radius * (1 + 0.68 * dx), radius * (1 + 0.68 * dy), radius / 6), 3, 90 * quarter, ink)
    pen.text(middle, pad.label, ink, font(round(radius * 0.03 / pad.radius)), anchor="mm")
    return np.array(image.reduce(_FINER))
