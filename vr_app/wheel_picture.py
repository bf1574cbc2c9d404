"""The picture of the wheel of orders."""

import functools
import math

import numpy as np
from PIL import Image, ImageDraw

from input.gestures import GESTURES
from input.orders import ALARM, WHEEL
from vr_app.cards import BACKING, CLEAR, HIGHLIGHT, HINT, INK, TEXT, Picture, font

WHEEL_SIZE = 720  # pixels

WORDS = {
    "stop": "Stop",
    "go-on": "Go on",
    "evacuate": "Evacuate",
    "get-down": "Get down",
    "get-up": "Get up",
    "make-way": "Make way",
    "follow-me": "Follow me",
    "go-that-way": "Go that way",
    ALARM: "Alarm",
}

_HOLE, _LABELS = 158, 266  # pixels from the middle. Those addressed are seen through the hole.


@functools.cache
def wheel_picture(choice: str | None, *, tracked: bool) -> Picture:
    """Under each order is its gesture for a trainee with `tracked` hands, and otherwise its key."""
    image = Image.new("RGBA", (WHEEL_SIZE, WHEEL_SIZE), CLEAR)
    pen, span = ImageDraw.Draw(image), 360 / len(WHEEL)
    for number, item in enumerate(WHEEL):
        start = (number - 0.5) * span - 90
        pen.pieslice(
            (1, 1, WHEEL_SIZE - 2, WHEEL_SIZE - 2), start, start + span, HIGHLIGHT if item == choice else BACKING
        )
    for number in range(len(WHEEL)):
        pen.line((_at(0, 0), _at(number + 0.5, WHEEL_SIZE)), CLEAR, 5)
    pen.circle(_at(0, 0), _HOLE, CLEAR)
    for number, item in enumerate(WHEEL):
        x, y = _at(number, _LABELS)
        key = "F" if item == ALARM else str(number + 1)
        hint = GESTURES.get(item, "") if tracked else key
        pen.text((x, y - 12), WORDS[item], INK if item == choice else TEXT, font(30), anchor="mm")
        pen.text((x, y + 20), hint, INK if item == choice else HINT, font(21), anchor="mm")
    return np.array(image)


def draw_wheels_ahead() -> None:
    """Each takes about as long as a headset's frame."""
    for choice in (None, *WHEEL):
        wheel_picture(choice, tracked=True)


def _at(slices: float, radius: float) -> tuple[float, float]:
    """The pixel so many slices clockwise from the top."""
    angle = slices * math.tau / len(WHEEL)
    return WHEEL_SIZE / 2 + radius * math.sin(angle), WHEEL_SIZE / 2 - radius * math.cos(angle)
