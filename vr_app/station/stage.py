"""The station's picture of the ship, and the mouse and keys that fly its camera."""

import dataclasses
import math
import time

import moderngl

from render.renderer import Renderer
from render.scene import Scene, View, flat_frustum
from vr_app.company.names import name_tags
from vr_app.hud import Hud, HudOverlay
from vr_app.incident_marks import IncidentMarks
from vr_app.resolution import Resolution
from vr_app.station.cameras import Cameras, Shot
from vr_app.station.cctv import Monitors
from vr_app.station.gui import Canvas, Gui
from vr_app.station.session import Session
from vr_app.station.toolkit import imgui

_LOOK = 0.004  # radians for each point that the mouse is dragged
_FLIGHT, _HURRY = 4.0, 5.0  # m/s, and its factor with Shift
_NOTCH = 1.5  # m for each notch of the wheel
_AXES = (imgui.Key.d, imgui.Key.a), (imgui.Key.e, imgui.Key.q), (imgui.Key.w, imgui.Key.s)


class Stage:
    def __init__(self, gui: Gui, renderer: Renderer, session: Session, cameras: Cameras, overlay: HudOverlay) -> None:
        self.monitors = Monitors(gui, session.scenario)
        self.resolution, self._incident = Resolution(), IncidentMarks(session.scenario)
        self._renderer, self._session, self._cameras, self._overlay = renderer, session, cameras, overlay
        self._canvas, self._size = Canvas(gui), (64, 36)
        self._drawn_at = time.perf_counter()

    @property
    def shows_own_player(self) -> bool:
        """Whether the picture is from the eyes of whoever plays at this computer."""
        return self._cameras.shot == Shot.EYES and self._session.whom == 0

    def framebuffer(self) -> moderngl.Framebuffer:
        return self._canvas.sized(self.resolution.fit(*self._size))

    def draw(self, scene: Scene, hud: Hud | None) -> None:
        now = time.perf_counter()
        pose, figures = self._cameras.look(scene.reading, now - self._drawn_at, self._session.whom)
        self._drawn_at, is_cctv = now, self._cameras.shot == Shot.CCTV
        most_pixels = math.prod(self.resolution.fit(*self._size))
        pose, framebuffer = self.monitors.take_turn(most_pixels) if is_cctv else (pose, self.framebuffer())
        viewport = 0, 0, *framebuffer.size
        tags = name_tags(scene.reading.latest, figures, pose.position.tolist())
        tags += self._incident.panels(scene.reading, pose.position)
        bodies, hands = tuple(figures.values()), self._cameras.hands
        scene = dataclasses.replace(scene, bodies=bodies, hands=hands, panels=tags, fade=0.0, vignette=0.0)
        self._renderer.draw(scene, [View(pose, flat_frustum(*framebuffer.size), framebuffer, viewport)])
        if hud and self.shows_own_player:
            self.draw_hud(hud)

    def draw_hud(self, hud: Hud) -> None:
        framebuffer = self.framebuffer()
        self._overlay.draw(hud, framebuffer, (0, 0, *framebuffer.size))

    def show(self, width: float, height: float) -> None:
        io = imgui.get_io()
        scale = io.display_framebuffer_scale.x
        self._size = max(round(width * scale), 1), max(round(height * scale), 1)
        if self._cameras.shot == Shot.CCTV:
            self.monitors.show(width, height)
            return
        self._canvas.show("picture", width, height)
        if self._cameras.shot != Shot.FLY:
            return
        if imgui.is_item_active():
            self._cameras.turn(-_LOOK * io.mouse_delta.x, -_LOOK * io.mouse_delta.y)
        if imgui.is_item_hovered():
            self._cameras.fly(0.0, 0.0, _NOTCH * io.mouse_wheel)
        if not io.want_text_input:
            step = _FLIGHT * io.delta_time * (_HURRY if io.key_shift else 1)
            self._cameras.fly(*(step * (imgui.is_key_down(more) - imgui.is_key_down(less)) for more, less in _AXES))

    def release(self) -> None:
        self._canvas.release()
        self.monitors.release()
