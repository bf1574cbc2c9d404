"""The pictures of the crew's work: what the use button would do, the list that it opens, and what came of it."""

import functools

import numpy as np
from PIL import Image

from input.tasks import TaskList
from sim.commands import ORDERS
from vr_app.cards import (
    CLEAR,
    HIGHLIGHT,
    HINT,
    INK,
    TEXT,
    TROUGH,
    Picture,
    card,
    prose_font,
    shortened,
    wrapped,
)
from vr_app.wheel_picture import WHEEL_SIZE

PROMPT_SIZE = 768, 56  # pixels, at most

_TYPE, _SMALL_TYPE, _LINE, _MARGIN = 28, 21, 48, 16  # pixels
_MOST_ROWS, _MOST_LINES = 7, 4
_REPORT_WIDTH = 800


@functools.lru_cache(maxsize=16)
def prompt_picture(button: str, label: str, others: int) -> Picture:
    face, (widest, height) = prose_font(_TYPE - 2), PROMPT_SIZE
    more = f"  or {others} more" if others else ""
    key, beside = face.getlength(button) + _MARGIN, face.getlength(more) + 3 * _MARGIN
    label = shortened(label, face, widest - key - beside)
    image, pen = card(int(key + face.getlength(label) + beside), height)
    pen.rounded_rectangle((_MARGIN, 10, _MARGIN + key, height - 10), 8, TROUGH)
    pen.text((_MARGIN + key / 2, height / 2), button, TEXT, face, anchor="mm")
    pen.text((key + 2 * _MARGIN, height / 2), label, TEXT, face, anchor="lm")
    pen.text((image.width - _MARGIN, height / 2), more, HINT, face, anchor="rm")
    return np.array(image)


@functools.lru_cache(maxsize=1)
def list_picture(tasks: TaskList, button: str, *, numbered: bool) -> Picture:
    """It takes the wheel's place, and keeps low in it so that what is worked on stays in view."""
    first = min(max(tasks.lit - _MOST_ROWS // 2, 0), max(len(tasks.rows) - _MOST_ROWS, 0))
    shown, face = range(first, min(first + _MOST_ROWS, len(tasks.rows))), prose_font(_TYPE)
    top, right = _MARGIN + _LINE * bool(tasks.heading), WHEEL_SIZE - _MARGIN
    image, pen = card(WHEEL_SIZE, top + _LINE * (len(shown) + 1))
    pen.text((2 * _MARGIN, _MARGIN + _LINE / 2), shortened(tasks.heading, face, right - 48), HINT, face, anchor="lm")
    for line, row in enumerate(shown):
        middle, lit = top + (line + 0.5) * _LINE, row == tasks.lit
        if lit:
            pen.rounded_rectangle((_MARGIN, middle - _LINE / 2, right, middle + _LINE / 2), 10, HIGHLIGHT)
        label = shortened(tasks.rows[row], face, right - 110)
        pen.text((2 * _MARGIN, middle), label, INK if lit else TEXT, face, anchor="lm")
        if numbered and row < len(ORDERS):
            key = f"key {row + 1}"
            pen.text((right - _MARGIN, middle), key, INK if lit else HINT, prose_font(17), anchor="rm")
    hint = f"Forward or back to choose, then {button}"
    hint += f"   ({tasks.lit + 1} of {len(tasks.rows)})" if len(shown) < len(tasks.rows) else ""
    pen.text((WHEEL_SIZE / 2, image.height - _LINE / 2), hint, HINT, prose_font(_SMALL_TYPE), anchor="mm")
    sheet = Image.new("RGBA", (WHEEL_SIZE, WHEEL_SIZE), CLEAR)
    sheet.paste(image, (0, WHEEL_SIZE - image.height))
    return np.array(sheet)


@functools.lru_cache(maxsize=1)
def deed_picture(text: str) -> Picture:
    face = prose_font(_TYPE)
    lines = wrapped(text, face, _REPORT_WIDTH)
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [shortened(" ".join(lines[_MOST_LINES - 1 :]), face, _REPORT_WIDTH)]
    width = round(max(map(face.getlength, lines))) + 4 * _MARGIN
    image, pen = card(width, _LINE * len(lines) + 2 * _MARGIN)
    for number, line in enumerate(lines):
        pen.text((width / 2, _MARGIN + (number + 0.5) * _LINE), line, TEXT, face, anchor="mm")
    return np.array(image)
