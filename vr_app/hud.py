"""What the trainee is told: the gauges on the wrist, notices, captions, the wheel, a menu and the vest's picture."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import moderngl
import numpy as np
from PIL import Image, ImageDraw

from input.comfort import Comfort
from render.overlay import Overlay
from sim.snapshot import Conditions, Snapshot
from vr_app.briefing import equipment_words
from vr_app.cards import BACKING, HINT, TEXT, TROUGH, Picture, card, font, prose_font, shortened
from vr_app.menu.picture import MENU_SIZE

Viewport = tuple[int, int, int, int]
_Kit = tuple[tuple[str, int], ...]

_GAUGES_SIZE = 320, 160
_INCLINOMETER_HEIGHT = 92  # pixels that the gauges grow by
_HULL = (-26, -8), (-15, -8), (-15, -22), (15, -22), (15, -8), (26, -8), (22, 16), (-22, 16)  # from astern, y down
_BARS = {"Health": 84, "Stamina": 126}  # the row of each one's middle
_STEPS = 50  # in a bar; the picture is drawn again only when a bar moves by one
_GOOD, _BAD, _STAMINA = (60, 190, 100, 255), (226, 56, 44, 255), (70, 160, 240, 255)
_SEA = (36, 92, 150, 255)
_NOTICE_LINE, _KIT_LINE, _CORNER = 44, 28, 14  # pixels


class Hud(NamedTuple):
    """Each picture is the same array for as long as it is unchanged."""

    gauges: Picture
    notice: Picture | None = None
    vest: Callable[[], Picture] | None = None  # called only where it will be seen
    hands: tuple[float, float] = (0.0, 0.0)  # how hard the left and right controllers vibrate, from 0 to 1
    caption: Picture | None = None
    wheel: Picture | None = None  # or the list of tasks
    menu: Picture | None = None
    comfort: Comfort = Comfort()  # by which the display is to read its devices
    pointing: bool = False  # the main hand aims a teleport
    prompt: Picture | None = None  # what the use button would do


def gauges(snapshot: Snapshot, avatar: int = 0, role: str = "") -> Picture:
    """With the title of a role, they show that and its equipment too."""
    trainee = snapshot.avatars[avatar]
    health, stamina = round(trainee.health * _STEPS), round(trainee.stamina * _STEPS)
    alarm = snapshot.alarm_time is not None
    kit = trainee.equipment if role else ()
    return _draw_gauges(int(snapshot.time), alarm, health, stamina, _lean(snapshot.conditions), role, kit)


@functools.lru_cache(maxsize=8)
def notice(text: str) -> Picture:
    """The first line is a heading."""
    lines = [(line, font(24 if number else 36)) for number, line in enumerate(text.splitlines())]
    width = round(max(face.getlength(line) for line, face in lines)) + 2 * _NOTICE_LINE
    image, pen = card(width, _NOTICE_LINE * (len(lines) + 1))
    for number, (line, face) in enumerate(lines, 1):
        pen.text((width / 2, number * _NOTICE_LINE), line, TEXT, face, anchor="mm")
    return np.array(image)


class HudOverlay:
    """Lays the pictures over a flat view, sized to it."""

    def __init__(self, ctx: moderngl.Context) -> None:
        self._gauges, self._notice, self._vest = Overlay(ctx), Overlay(ctx), Overlay(ctx)
        self._caption, self._wheel, self._menu = Overlay(ctx), Overlay(ctx), Overlay(ctx)
        self._prompt = Overlay(ctx)

    def draw(self, hud: Hud, framebuffer: moderngl.Framebuffer, viewport: Viewport) -> None:
        _, _, width, height = viewport
        unit = min(height, width * 9 / 16)
        margin = round(unit / 40)
        size = _scaled(hud.gauges, len(hud.gauges) * unit / 880)
        self._gauges.draw(hud.gauges, framebuffer, (margin, margin, *size))
        if hud.vest is not None:
            across, up = _scaled(vest := hud.vest(), unit / 4)
            self._vest.draw(vest, framebuffer, (width - margin - across, margin, across, up))
        if hud.caption is not None:
            across, up = _scaled(hud.caption, len(hud.caption) * unit / 880)
            self._caption.draw(hud.caption, framebuffer, ((width - across) // 2, margin, across, up))
        if hud.prompt is not None:
            across, up = _scaled(hud.prompt, len(hud.prompt) * unit / 880)
            self._prompt.draw(hud.prompt, framebuffer, ((width - across) // 2, height * 3 // 10, across, up))
        if hud.wheel is not None:
            across, up = _scaled(hud.wheel, unit * 0.72)
            self._wheel.draw(hud.wheel, framebuffer, ((width - across) // 2, (height - up) // 2, across, up))
        if hud.menu is not None:
            self._menu.draw(hud.menu, framebuffer, menu_viewport(width, height))
        if hud.notice is not None:
            across, up = _scaled(hud.notice, len(hud.notice) * unit / 800)
            self._notice.draw(hud.notice, framebuffer, ((width - across) // 2, (height - up) * 2 // 3, across, up))


def menu_viewport(width: int, height: int) -> Viewport:
    """Where the menu lies in a flat view: in the very middle, so that rows count alike from above and below."""
    scale = 0.86 * min(width / MENU_SIZE[0], height / MENU_SIZE[1])
    across, up = (max(round(side * scale), 1) for side in MENU_SIZE)
    return (width - across) // 2, (height - up) // 2, across, up


def _scaled(picture: Picture, height: float) -> tuple[int, int]:
    return round(height * picture.shape[1] / picture.shape[0]), round(height)


def _lean(conditions: Conditions) -> tuple[int, int] | None:
    """Whole degrees of heel and trim, or None for an upright ship. One that rolls through upright is not one."""
    lean = round(math.degrees(conditions.heel + conditions.roll)), round(math.degrees(conditions.trim))
    return lean if any(lean) or conditions.roll else None


@functools.lru_cache(maxsize=1)
def _draw_gauges(
    seconds: int, alarm: bool, health: int, stamina: int, lean: tuple[int, int] | None, role: str, kit: _Kit
) -> Picture:
    image = _draw_face(alarm, role, kit, leaning=lean is not None).copy()
    pen = ImageDraw.Draw(image)
    if lean:
        _draw_inclinometer(pen, image.height - _INCLINOMETER_HEIGHT + 34, *lean)
    pen.text((18, 32), f"{seconds // 60}:{seconds % 60:02}", TEXT, font(38), anchor="lm")
    bars = (health, _GOOD if health >= _STEPS / 2 else _BAD), (stamina, _STAMINA)
    for middle, (steps, colour) in zip(_BARS.values(), bars, strict=True):
        if steps > 0:
            pen.rectangle((126, middle - 12, 126 + 176 * steps / _STEPS, middle + 12), colour)
    return np.array(image)


@functools.lru_cache(maxsize=1)
def _draw_face(alarm: bool, role: str, kit: _Kit, *, leaning: bool) -> Image.Image:
    """What seldom changes, as lettering is slow."""
    width, height = _GAUGES_SIZE
    band = _draw_role(role, kit) if role else None
    image, pen = card(width, height + (band.height if band else 0) + (_INCLINOMETER_HEIGHT if leaning else 0))
    if band:
        image.paste(band, (0, height - _CORNER))
    if alarm:
        pen.rounded_rectangle((176, 14, 302, 50), 8, _BAD)
        pen.text((239, 32), "ALARM", TEXT, font(28), anchor="mm")
    for label, middle in _BARS.items():
        pen.text((18, middle), label, TEXT, font(26), anchor="lm")
        pen.rectangle((126, middle - 12, 302, middle + 12), TROUGH)
    return image


def _draw_role(role: str, kit: _Kit) -> Image.Image:
    width, lines = _GAUGES_SIZE[0], [(role, TEXT), *((words, HINT) for words in equipment_words(kit))]
    image, face = Image.new("RGBA", (width, _KIT_LINE * len(lines) + 4), BACKING), prose_font(22)
    pen = ImageDraw.Draw(image)
    pen.line((18, 0, width - 18, 0), TROUGH, 2)
    for number, (words, colour) in enumerate(lines):
        pen.text((18, 4 + (number + 0.5) * _KIT_LINE), shortened(words, face, width - 36), colour, face, anchor="lm")
    return image


def _draw_inclinometer(pen: ImageDraw.ImageDraw, middle: int, heel: int, trim: int) -> None:
    """The ship from astern against a level sea. The view itself never rolls, as that makes people sick."""
    x, dial = 58, (18, middle - 40, 98, middle + 40)
    pen.ellipse(dial, TROUGH)
    pen.pieslice(dial, 0, 180, _SEA)
    cos, sin = math.cos(math.radians(heel)), math.sin(math.radians(heel))
    pen.polygon([(x + right * cos - down * sin, middle + right * sin + down * cos) for right, down in _HULL], TEXT)
    across = f"{abs(heel)}° to {'starboard' if heel > 0 else 'port'}" if heel else "No heel"
    along = f"{abs(trim)}° by the {'bow' if trim > 0 else 'stern'}" if trim else "No trim"
    pen.text((126, middle - 17), across, TEXT, font(24), anchor="lm")
    pen.text((126, middle + 17), along, TEXT, font(24), anchor="lm")
