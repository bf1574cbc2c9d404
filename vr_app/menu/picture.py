"""The picture of a page, and where its buttons lie."""

import functools
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from sim.ship.model import Point
from vr_app.cards import HIGHLIGHT, HINT, INK, TEXT, TROUGH, Picture, card, prose_font, wrapped

MENU_SIZE = _WIDTH, _HEIGHT = 960, 800  # pixels
BODY_LINES = 9

_MARGIN, _TOP, _LINE, _GAP = 36, 112, 64, 8
_TEXT_LINE = 52
_BAR_TOP = _TOP + BODY_LINES * _LINE + 12
_TYPE, _TITLE_TYPE = 32, 44
_ROW, _VALUE = (34, 43, 56, 255), (140, 200, 255, 255)

_Box = tuple[int, int, int, int]


class Sheet(NamedTuple):
    """As much of a page as is shown at once."""

    title: str
    lines: tuple[str, ...]
    rows: tuple[tuple[str, str], ...]  # labels and values
    bar: tuple[str, ...]
    folio: str = ""


@functools.lru_cache(maxsize=4)
def wrapped_text(text: str) -> tuple[str, ...]:
    face = prose_font(_TYPE)
    return tuple(line for paragraph in text.splitlines() for line in wrapped(paragraph, face, _WIDTH - 2 * _MARGIN))


def button_at(sheet: Sheet, cursor: Point) -> int | None:
    """Counts the rows, and then the bar. The gaps count as buttons, so that an unsteady hand does not miss."""
    x, y, slack = cursor[0] * _WIDTH, cursor[1] * _HEIGHT, _GAP / 2
    boxes = enumerate(_boxes(sheet))
    return next((n for n, box in boxes if box[0] <= x <= box[2] and box[1] - slack <= y <= box[3] + slack), None)


def middle_of(sheet: Sheet, label: str) -> Point:
    """The cursor that points at a button."""
    left, top, right, bottom = _boxes(sheet)[[*(row[0] for row in sheet.rows), *sheet.bar].index(label)]
    return (left + right) / 2 / _WIDTH, (top + bottom) / 2 / _HEIGHT


@functools.lru_cache(maxsize=1)
def draw_sheet(sheet: Sheet, lit: int | None) -> Picture:
    """Only the lit button is set afresh, because setting a whole sheet takes longer than a headset's frame."""
    image = _unlit(sheet).copy()
    if lit is not None:
        _draw_button(ImageDraw.Draw(image), sheet, lit, lit=True)
    return np.asarray(image)


@functools.lru_cache(maxsize=4)
def _unlit(sheet: Sheet) -> Image.Image:
    image, pen = card(*MENU_SIZE, INK)
    title, *rest = wrapped(sheet.title, prose_font(_TITLE_TYPE), _WIDTH - 2 * _MARGIN - 190)
    pen.text((_MARGIN, 54), f"{title}…" if rest else title, TEXT, prose_font(_TITLE_TYPE), anchor="lm")
    pen.text((_WIDTH - _MARGIN, 58), sheet.folio, HINT, prose_font(28), anchor="rm")
    pen.line((_MARGIN, _TOP - 14, _WIDTH - _MARGIN, _TOP - 14), TROUGH, 2)
    for number, line in enumerate(sheet.lines):
        pen.text((_MARGIN, _TOP + (number + 0.5) * _TEXT_LINE), line, TEXT, prose_font(_TYPE), anchor="lm")
    for number in range(len(sheet.rows) + len(sheet.bar)):
        _draw_button(pen, sheet, number, lit=False)
    return image


def _draw_button(pen: ImageDraw.ImageDraw, sheet: Sheet, number: int, *, lit: bool) -> None:
    left, top, right, bottom = box = _boxes(sheet)[number]
    middle, face, in_bar = (top + bottom) / 2, prose_font(_TYPE), number >= len(sheet.rows)
    pen.rounded_rectangle(box, 10, HIGHLIGHT if lit else TROUGH if in_bar else _ROW)
    if in_bar:
        label = sheet.bar[number - len(sheet.rows)]
        pen.text(((left + right) / 2, middle), label, INK if lit else TEXT, face, anchor="mm")
    else:
        label, value = sheet.rows[number]
        pen.text((left + 20, middle), label, INK if lit else TEXT, face, anchor="lm")
        pen.text((right - 20, middle), value, INK if lit else _VALUE, face, anchor="rm")


def _boxes(sheet: Sheet) -> list[_Box]:
    first = _TOP + len(sheet.lines) * _TEXT_LINE + (_GAP if sheet.lines else 0)
    tops = range(first, first + len(sheet.rows) * _LINE, _LINE)
    pitch = (_WIDTH - 2 * _MARGIN + 2 * _GAP) // len(sheet.bar)
    lefts = range(_MARGIN, _MARGIN + len(sheet.bar) * pitch, pitch)
    rows = [(_MARGIN, top, _WIDTH - _MARGIN, top + _LINE - _GAP) for top in tops]
    return rows + [(left, _BAR_TOP, left + pitch - 2 * _GAP, _BAR_TOP + _LINE + _GAP) for left in lefts]
