"""The drill in a window on the desktop."""

import contextlib
import dataclasses
import time
from collections.abc import Iterator

import numpy as np

from input.body import Body
from input.intent import Control, Intent
from input.touch import MENU, PADS, Pointer, TouchPads, pad_at
from input.tracking import Tracked
from render.scene import Pose, Scene, flat_frustum
from sim.ship.layout import Layout
from sim.ship.model import Point
from vr_app.display import Frame
from vr_app.flat import FlatView
from vr_app.hud import Hud, menu_viewport
from vr_app.pad_picture import PadOverlay
from vr_app.window import Window, open_window

_MINIMISED_BEAT = 0.05  # s


class WindowDisplay:
    name = "window"
    live = True

    def __init__(self, window: Window, layout: Layout, quality: str) -> None:
        self.frames = 0
        self._window = window
        self._view = FlatView(window.ctx, layout, quality)
        self._pads, self._pad_overlay = TouchPads(), PadOverlay(window.ctx)
        self._in_menu = self._touch = False

    def begin_frame(self) -> Frame:
        seconds, intent = self._window.read()
        if self._window.viewport is None:
            return Frame(seconds, intent, attended=False)
        self._view.resolution.note(seconds, self._window.period)
        desk = self._window.desk
        if (pointer := desk.pointer) is None:
            return Frame(seconds, intent)
        if self._in_menu:
            return _in_menu(Frame(seconds, intent), pointer)
        if self._touch:
            intent |= self._pads.read(pointer)
            return Frame(seconds, intent, tap=self._ray(self._pads.tap, pointer.size) if self._pads.tap else None)
        if pointer.pressed_at and pad_at(pointer.pressed_at, pointer.size) is MENU:
            intent |= Intent(controls=frozenset({Control.PAUSE}))
        elif pointer.pressed_at or pointer.right_down:
            desk.take_mouse()
        return Frame(seconds, intent)

    def show(self, scene: Scene, body: Body, hud: Hud) -> None:
        desk = self._window.desk
        desk.bindings, self._in_menu, self._touch = hud.comfort.bindings, hud.menu is not None, hud.comfort.touch
        if self._in_menu or self._touch:
            desk.free_mouse()
        if (viewport := self._window.viewport) is None:
            time.sleep(_MINIMISED_BEAT)
            return
        self._view.draw(scene, body, hud, self._window.ctx.screen, viewport)
        if desk.pointer and not self._in_menu:
            for pad in PADS if self._touch else (MENU,):
                self._pad_overlay.draw(pad, self._window.ctx.screen, viewport[2:], lit=self._pads.is_lit(pad))
        self._window.present()
        self.frames += 1

    def _ray(self, point: Point, size: tuple[int, int]) -> Tracked | None:
        if (pose := self._view.pose) is None:
            return None
        frustum = flat_frustum(*size)
        right, up = (2 * point[0] / size[0] - 1) * frustum.right, (1 - 2 * point[1] / size[1]) * frustum.up
        ray = Pose.looking(pose.position, pose.position + pose.axes @ np.array([right, up, -1.0]))
        return Tracked(ray.position, ray.axes)


def _in_menu(frame: Frame, pointer: Pointer) -> Frame:
    left, top, width, height = menu_viewport(*pointer.size)
    x, y = pointer.pressed_at or pointer.at
    click = Intent(controls=frozenset({Control.SELECT} if pointer.pressed_at else ()))
    return dataclasses.replace(frame, intent=frame.intent | click, cursor=((x - left) / width, (y - top) / height))


@contextlib.contextmanager
def open_window_display(title: str, layout: Layout, quality: str) -> Iterator[WindowDisplay]:
    with open_window(title) as window:
        yield WindowDisplay(window, layout, quality)
