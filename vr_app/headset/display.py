"""The headset as a display: two eyes, two hands, and the gauges on the wrist of the other hand than the main one."""

import contextlib
import dataclasses
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import xr

from input.body import Body
from input.comfort import Comfort
from input.controllers import Controllers
from input.gestures import Grips
from input.intent import Control, Intent
from input.tracking import Tracked, turned
from render.renderer import Renderer
from render.scene import Frustum, Hand, Panel, Pose, Scene, View
from sim.ship.layout import Layout
from vr_app.captions import CAPTION_SIZE
from vr_app.display import Frame, LostError, UnavailableError
from vr_app.headset.card_layer import CardLayer
from vr_app.headset.menu_stand import MenuStand
from vr_app.headset.runtime import connect, explain, graphics_binding
from vr_app.headset.session import Session, open_session
from vr_app.headset.swapchain import Swapchain
from vr_app.hud import Hud
from vr_app.resolution import Resolution
from vr_app.station.session import Session as Supervision
from vr_app.task_pictures import PROMPT_SIZE
from vr_app.waiting import Made, Progress, Unseen
from vr_app.wheel_picture import WHEEL_SIZE, draw_wheels_ahead
from vr_app.window import Window, open_window

_WRIST = np.array([0.0, 0.07, 0.06])  # m from the grip, in the grip's axes
_ABOVE_WRIST = np.array([0.0, 0.0, 0.08])
_CHEST = np.array([0.4, 0.0, -0.32])  # m ahead of, left of and above the eyes, for a trainee with no controllers
_GAUGES_WIDTH = 0.12  # m
_SIDES = "left", "right"
_GRASP = 0.85  # the curl of a hand that points or holds the torch
_NOTICE_SIZE = 1024, 256
_PROMPT_DROP, _CAPTION_DROP = 0.15, 0.3  # m
_LOSSES = {
    **dict.fromkeys((xr.InstanceLostError, xr.SessionLostError, xr.RuntimeFailureError), "its OpenXR runtime stopped"),
    xr.SessionLossPending: "it has been disconnected",
}


class HeadsetDisplay:
    name = "headset"
    live = True

    def __init__(
        self, session: Session, controllers: Controllers, window: Window, layout: Layout, quality: str, *, mirror: bool
    ) -> None:
        self.frames = 0
        self._session, self._controllers, self._window = session, controllers, window
        width, height = session.eye_size
        self._swapchain = Swapchain(session.handle, window.ctx, 2 * width, height)
        self._notice = CardLayer(session, window.ctx, _NOTICE_SIZE)
        self._caption = CardLayer(session, window.ctx, CAPTION_SIZE, _CAPTION_DROP)
        self._prompt = CardLayer(session, window.ctx, PROMPT_SIZE, _PROMPT_DROP)
        self._wheel = CardLayer(session, window.ctx, (WHEEL_SIZE, WHEEL_SIZE))
        draw_wheels_ahead()
        self._grips: Grips = None, None
        self._comfort = Comfort()
        self._menu, self._in_menu = MenuStand(), False
        self._renderer = Renderer(window.ctx, layout, quality)
        self._resolution = Resolution()
        self._mirror = None
        if mirror:
            from vr_app.station.beside import MirrorStation

            self._mirror = MirrorStation(window, self._renderer)

    def supervising(self, session: Supervision) -> contextlib.AbstractContextManager[None]:
        session.devices = self._describe_devices
        return self._mirror.supervising(session) if self._mirror else contextlib.nullcontext()

    def wait_for(self, work: Callable[[Progress], Made]) -> Made:
        return (self._mirror or Unseen()).wait_for(work)

    def begin_frame(self) -> Frame:
        with _losable():
            running = self._session.begin_frame()
            seconds, intent = self._window.read()
            if not running:
                return Frame(seconds, intent, attended=False)
            if self._session.focused and not self._in_menu:
                self._resolution.note(seconds, self._session.period)
            head = self._session.locate(self._session.head_space)
            intent |= self._controllers.read(self._comfort)
            if self._session.was_recentred():
                intent |= Intent(controls=frozenset({Control.RECENTRE}))
            poses = "left_grip", "right_grip", f"{self._comfort.hand}_aim"
            left, right, aim = (self._session.locate(self._controllers.spaces[name]) for name in poses)
            self._grips = left, right
            if not self._in_menu or Control.RECENTRE in intent.controls:
                self._menu.put_away()
            cursor = self._menu.point(head, aim) if self._in_menu and head is not None else None
            seen = self._session.focused and self._session.shows and head is not None
            return Frame(seconds, intent, head, seen, grips=self._grips, aim=aim, cursor=cursor)

    def show(self, scene: Scene, body: Body, hud: Hud) -> None:
        self._comfort, self._in_menu = hud.comfort, hud.menu is not None
        self._window.desk.bindings = hud.comfort.bindings
        with _losable():
            self._controllers.vibrate(hud.hands)
            layers = []
            if eyes := self._session.locate_eyes():
                ship = self._draw(self._with_hands(scene, body, hud), eyes, body, hud)
                cards = (
                    (self._caption, hud.caption),
                    (self._prompt, hud.prompt),
                    (self._wheel, hud.wheel),
                    (self._notice, hud.notice),
                )
                layers = [ship, *(layer for card, picture in cards for layer in card.layers(picture))]
            elif self._mirror:
                self._mirror.copy(None, hud)
            self._session.end_frame(layers)
        if self._mirror:
            self._mirror.work(scene)

    def _describe_devices(self) -> str:
        if not self._session.focused:
            return "Headset: not worn"
        tracked = [side for side, grip in zip(_SIDES, self._grips, strict=True) if grip is not None]
        return f"Headset: worn. Controllers: {' and '.join(tracked) or 'none'}"

    def _draw(self, scene: Scene, eyes: Sequence[Any], body: Body, hud: Hud) -> Any:
        """Draws both eyes side by side, and gives their layer. The runtime stretches them if they are small."""
        # A menu must be sharp to be read, and little moves behind it.
        size = self._session.eye_size if self._in_menu else self._resolution.fit(*self._session.eye_size)
        viewports = (0, 0, *size), (self._session.eye_size[0], 0, *size)
        poses = [Pose(*body.in_ship(self._session.tracked(eye.pose))) for eye in eyes]
        with self._swapchain.picture() as (texture, framebuffer):
            views = [
                View(pose, _frustum(eye.fov), framebuffer, viewport, srgb=True)
                for pose, eye, viewport in zip(poses, eyes, viewports, strict=True)
            ]
            self._renderer.draw(scene, views)
            if self._mirror:
                self._mirror.copy(texture, hud, size[0] / self._session.eye_size[0])
        self.frames += 1
        drawn = [
            xr.CompositionLayerProjectionView(eye.pose, eye.fov, self._swapchain.part(*viewport))
            for eye, viewport in zip(eyes, viewports, strict=True)
        ]
        return xr.CompositionLayerProjection(space=self._session.play_space, views=drawn)

    def _with_hands(self, scene: Scene, body: Body, hud: Hud) -> Scene:
        grips = {side: body.in_ship(grip) for side, grip in zip(_SIDES, self._grips, strict=True) if grip is not None}
        hands = tuple(
            Hand(Pose(*grip), side == "left", _GRASP, pointing=hud.pointing or hud.menu is not None)
            if side == hud.comfort.hand and (scene.torch or hud.pointing or hud.menu is not None)
            else Hand(Pose(*grip), side == "left")
            for side, grip in grips.items()
        )
        if scene.hands and hud.menu is None:  # the one with a weapon
            hands = (*scene.hands, *(hand for hand in hands if hand.left != scene.hands[0].left))
        if hud.menu is not None:
            panels = self._menu.panels(hud.menu, body)
        else:
            other = next((grip for side, grip in grips.items() if side != hud.comfort.hand), None)
            panels = (Panel(hud.gauges, _gauges_pose(body, other), _GAUGES_WIDTH),)
        return dataclasses.replace(scene, panels=(*scene.panels, *panels), hands=hands)


@contextlib.contextmanager
def open_headset(title: str, layout: Layout, quality: str, *, mirror: bool) -> Iterator[HeadsetDisplay]:
    # The window closes last: a runtime may use the OpenGL context until its instance is destroyed.
    with contextlib.ExitStack() as last, contextlib.ExitStack() as stack:
        try:
            runtime = stack.enter_context(connect())
            window = last.enter_context(open_window(title, in_headset=True))
            session = stack.enter_context(open_session(runtime, graphics_binding(runtime, window)))
            controllers = Controllers(runtime.instance, session.handle)
            display = HeadsetDisplay(session, controllers, window, layout, quality, mirror=mirror)
        except xr.XrException as error:
            raise UnavailableError(explain(error)) from error
        yield display


@contextlib.contextmanager
def _losable() -> Iterator[None]:
    """A runtime that dies sends no event first; the next call just fails."""
    try:
        yield
    except xr.XrException as error:
        raise LostError(f"The headset was lost: {_LOSSES.get(type(error)) or explain(error)}.") from error


def _frustum(fov: Any) -> Frustum:
    return Frustum(*map(math.tan, (fov.angle_left, fov.angle_right, fov.angle_down, fov.angle_up)))


def _gauges_pose(body: Body, hand: Tracked | None) -> Pose:
    """Turned to the eyes, so that it reads the same however a controller is shaped or held."""
    if hand is None:
        place = body.eye + turned(body.heading) @ _CHEST
    else:
        place = hand.position + hand.axes @ _WRIST + _ABOVE_WRIST
    return Pose(place, Pose.looking(body.eye, place).axes)
