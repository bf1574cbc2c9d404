"""The station's CCTV monitors. They take turns to be drawn, so four cost no more than one picture."""

import functools
import math

import moderngl

from render.scene import Pose
from sim.scenario.cameras import Cctv, place_camera, places_to_watch
from sim.scenario.model import Scenario
from vr_app.station.gui import Canvas, Gui
from vr_app.station.toolkit import imgui

_MONITORS = 4
_GAP = 3  # points
_WIDEST = 2.6  # of a monitor's height, beyond which a row of two becomes a longer one


class Monitors:
    def __init__(self, gui: Gui, scenario: Scenario) -> None:
        layout = scenario.layout
        self._cameras = [view for view in scenario.views if isinstance(view, Cctv)]
        places = [] if self._cameras else places_to_watch(layout)
        self._place = functools.cache(lambda number: place_camera(layout, *places[number]))
        self._names = [camera.name for camera in self._cameras] or [name for name, _, _ in places]
        self._tuned = list(range(min(_MONITORS, len(self._names))))  # each monitor's camera
        self._canvases = [Canvas(gui) for _ in self._tuned]
        self._enlarged: int | None = None
        self._size, self._turn = (64, 36), 0

    @property
    def on_show(self) -> list[Cctv]:
        return [self._camera(monitor) for monitor in self._monitors]

    def take_turn(self, most_pixels: int) -> tuple[Pose, moderngl.Framebuffer]:
        """The camera and the picture of the monitor that is to be drawn now."""
        self._turn += 1
        monitor = self._monitors[self._turn % len(self._monitors)]
        camera = self._camera(monitor)
        scale = min(math.sqrt(most_pixels / math.prod(self._size)), 1.0)
        width, height = (max(round(side * scale), 1) for side in self._size)
        return Pose.looking(camera.eye, camera.look), self._canvases[monitor].sized((width, height))

    def show(self, width: float, height: float) -> None:
        monitors, corner = self._monitors, imgui.get_cursor_screen_pos()
        columns = len(monitors) if width > 1.5 * _WIDEST * height else min(len(monitors), 2)
        rows = math.ceil(len(monitors) / columns)
        size = imgui.ImVec2(max((width + _GAP) // columns - _GAP, 1), max((height + _GAP) // rows - _GAP, 1))
        scale = imgui.get_io().display_framebuffer_scale.x
        self._size = max(round(size.x * scale), 1), max(round(size.y * scale), 1)
        for place, monitor in enumerate(monitors):
            row, column = divmod(place, columns)
            self._show_monitor(monitor, corner + imgui.ImVec2(column * (size.x + _GAP), row * (size.y + _GAP)), size)
        imgui.set_cursor_screen_pos(corner)
        imgui.dummy(imgui.ImVec2(width, height))

    def release(self) -> None:
        for canvas in self._canvases:
            canvas.release()

    @property
    def _monitors(self) -> list[int]:
        return list(range(len(self._tuned))) if self._enlarged is None else [self._enlarged]

    def _camera(self, monitor: int) -> Cctv:
        number = self._tuned[monitor]
        return self._cameras[number] if self._cameras else self._place(number)

    def _show_monitor(self, monitor: int, corner: imgui.ImVec2, size: imgui.ImVec2) -> None:
        imgui.set_cursor_screen_pos(corner)
        imgui.set_next_item_allow_overlap()
        self._canvases[monitor].show(f"monitor {monitor + 1}", size.x, size.y)
        if imgui.is_item_clicked():
            self._enlarged = monitor if self._enlarged is None else None
        imgui.set_cursor_screen_pos(corner + imgui.ImVec2(_GAP, _GAP))
        tuned = self._tuned[monitor]
        flags = imgui.ComboFlags_.width_fit_preview.value | imgui.ComboFlags_.height_large.value
        if imgui.begin_combo(f"##camera {monitor + 1}", self._names[tuned], flags):
            for number, name in enumerate(self._names):
                if imgui.selectable(f"{name}##{number}", number == tuned)[0]:
                    self._tuned[monitor] = number
            imgui.end_combo()
