"""The station's window: a bar, the picture over the deck plan, the tabs at the side, and a line of news."""

import contextlib
import time
import webbrowser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import moderngl

from files.errors import InputError
from render.renderer import Renderer
from training.debrief.names import PAGE
from vr_app.company.names import is_team
from vr_app.hud import HudOverlay
from vr_app.station import fields
from vr_app.station.busy import show_progress
from vr_app.station.cameras import Cameras, Shot
from vr_app.station.gui import Gui
from vr_app.station.panels import make_panels
from vr_app.station.plan import Plan
from vr_app.station.radio import work_radio_key
from vr_app.station.session import SPEEDS, Session
from vr_app.station.stage import Stage
from vr_app.station.station import Panel, Replay, Station
from vr_app.station.toolkit import imgui
from vr_app.station.watch import clock
from vr_app.waiting import Progress

_SIDE, _COLUMN = 24, 48  # the tabs' width in font sizes: beside a drill, and by themselves
_PICTURE_SHARE = 0.6  # of the height
_NEWS = imgui.ImVec4(1.0, 0.85, 0.45, 1.0)
_FIXED = imgui.WindowFlags_.no_decoration.value | imgui.WindowFlags_.no_scroll_with_mouse.value
_HINTS = {
    Shot.FLY: "Drag the picture to look; W, A, S, D, Q and E fly. Click the plan to stand there.",
    Shot.CCTV: "Choose the camera in the corner of each monitor. A click enlarges one, or brings the others back.",
    Shot.PLAN: "Drag the plan to move it; the wheel zooms.",
}
_HINT = "Click the plan to stand there. Drag it to move it; the wheel zooms."


class Views(NamedTuple):
    cameras: Cameras
    stage: Stage
    plan: Plan


class Shell:
    def __init__(self, ctx: moderngl.Context, station: Station, panels: list[Panel] | None = None) -> None:
        self.station = station
        self.views: Views | None = None
        self._gui, self._overlay = Gui(ctx), HudOverlay(ctx)
        self._panels = make_panels() if panels is None else panels
        self._drawn_at = time.perf_counter()
        self._fresh = True  # so the first tab is to be chosen

    def begin(self, session: Session, renderer: Renderer) -> Views:
        cameras = Cameras(session.scenario, has_trainee=bool(session.trainees))
        stage = Stage(self._gui, renderer, session, cameras, self._overlay)
        self.views = Views(cameras, stage, Plan(self._gui, session, cameras, stage.monitors))
        self.station.session, self.station.news, self._fresh = session, "", True
        return self.views

    def end(self) -> None:
        if self.views:
            self.views.stage.release()
            self.views.plan.release()
        self.views = self.station.session = self.station.picking = None
        self._fresh = True

    def close(self) -> None:
        self.end()
        self._gui.close()

    def draw(
        self,
        framebuffer: moderngl.Framebuffer,
        size: tuple[int, int],
        pixels_per_point: float = 1.0,
        busy: str | Progress = "",
    ) -> None:
        """With `busy`, only that is shown."""
        io, now = imgui.get_io(), time.perf_counter()
        io.delta_time, self._drawn_at = min(max(now - self._drawn_at, 1e-4), 0.25), now
        io.display_size = imgui.ImVec2(size[0] / pixels_per_point, size[1] / pixels_per_point)
        io.display_framebuffer_scale = imgui.ImVec2(pixels_per_point, pixels_per_point)
        imgui.new_frame()
        imgui.set_next_window_pos(imgui.ImVec2(0, 0))
        imgui.set_next_window_size(io.display_size)
        imgui.begin("station", None, _FIXED | imgui.WindowFlags_.no_bring_to_front_on_focus.value)
        try:
            with _unwinding():
                if busy:
                    show_progress(Progress(busy) if isinstance(busy, str) else busy)
                else:
                    self._lay_out()
        finally:
            imgui.end()
            self._gui.finish(framebuffer, size)

    def _lay_out(self) -> None:
        station, session, views = self.station, self.station.session, self.views
        width, unit = imgui.get_content_region_avail().x, imgui.get_font_size()
        station.hear_of_film()
        told = _news(station)
        news = told or (_HINTS.get(views.cameras.shot, _HINT) if views else "")
        column = width if views else min(_COLUMN * unit, width)
        margin = (width - column) / 2 + imgui.get_cursor_pos_x()
        foot = imgui.calc_text_size(news or " ", wrap_width=column).y + imgui.get_style().item_spacing.y
        if session and views:
            work_radio_key(session)
            _show_bar(station, session, views.cameras)
            side = min(_SIDE * unit, 0.4 * width)
            imgui.begin_child("views", imgui.ImVec2(width - side - unit / 2, -foot), window_flags=_FIXED)
            if views.cameras.shot != Shot.PLAN:
                room = imgui.get_content_region_avail()
                views.stage.show(max(room.x, 8), max(round(room.y * _PICTURE_SHARE), 8))
            views.plan.show(station, session.snapshot)
            imgui.end_child()
            imgui.same_line()
            self._show_tabs(imgui.ImVec2(0, -foot))
        else:
            if station.last_results:
                imgui.set_cursor_pos_x(margin)
                _offer_results(station, station.last_results)
            imgui.set_cursor_pos_x(margin)
            self._show_tabs(imgui.ImVec2(column, -foot))
        imgui.set_cursor_pos_x(margin)
        imgui.push_text_wrap_pos(margin + column)
        if told:
            imgui.text_colored(_NEWS, news)
        else:
            imgui.text_disabled(news)
        imgui.pop_text_wrap_pos()

    def _show_tabs(self, size: imgui.ImVec2) -> None:
        imgui.begin_child("tabs", size)
        if imgui.begin_tab_bar("tabs"):
            for panel in [panel for panel in self._panels if panel.is_offered(self.station)]:
                chosen = 0
                if self._fresh or self.station.turn_to == panel.title:
                    chosen, self._fresh, self.station.turn_to = imgui.TabItemFlags_.set_selected.value, False, None
                if imgui.begin_tab_item(panel.title, None, chosen)[0]:
                    imgui.begin_child(panel.title)
                    self._show_panel(panel)
                    imgui.end_child()
                    imgui.end_tab_item()
            imgui.end_tab_bar()
        imgui.end_child()

    def _show_panel(self, panel: Panel) -> None:
        try:
            with _unwinding():
                panel.draw(self.station)
        except InputError as error:
            self.station.news = str(error)


@contextlib.contextmanager
def _unwinding() -> Iterator[None]:
    """Closes whatever an exception leaves open in imgui, so that the frame can end and the next begin."""
    stacks, io = imgui.internal.ErrorRecoveryState(), imgui.get_io()
    imgui.internal.error_recovery_store_state(stacks)
    try:
        yield
    except BaseException:
        io.config_error_recovery_enable_assert = io.config_error_recovery_enable_tooltip = False
        imgui.internal.error_recovery_try_to_recover_state(stacks)
        raise


def _news(station: Station) -> str:
    if station.session and (urgent := station.session.notice()):
        return urgent
    if station.picking:
        return f"{station.picking.prompt.rstrip('.')}. A right click on the plan gives up."
    if station.session and (waiting := Counter(station.session.waiting)):
        names = ", ".join(name if count == 1 else f"{name} ({count} times)" for name, count in waiting.items())
        return f"{station.news} Waiting for the drill to go on: {names}.".lstrip()
    return station.news


def _offer_results(station: Station, folder: Path) -> None:
    if imgui.button("Replay the last drill"):
        station.ask(Replay(folder))
    if (page := folder.absolute() / PAGE).is_file():
        imgui.same_line()
        if imgui.button("Open its debrief") and not webbrowser.open(page.as_uri()):
            station.news = f"No browser was found. The debrief is {page}."


def _offer_speeds(session: Session) -> None:
    """As a list where a team's names have taken the room for buttons."""
    imgui.text("   Speed")
    chosen = session.speed
    if is_team(session.snapshot):
        imgui.same_line()
        imgui.set_next_item_width(4.5 * imgui.get_font_size())
        chosen = fields.bare_choice("##Speed", chosen, SPEEDS)
    else:
        for speed, label in SPEEDS.items():
            imgui.same_line()
            if imgui.radio_button(label, session.speed == speed):
                chosen = speed
    if chosen != session.speed:
        session.set_speed(chosen)


def _go_on_if_room(font_sizes: float) -> None:
    """On the same line, or else the next."""
    imgui.same_line()
    if imgui.get_content_region_avail().x < font_sizes * imgui.get_font_size():
        imgui.new_line()


def _show_bar(station: Station, session: Session, cameras: Cameras) -> None:
    unit = imgui.get_font_size()
    imgui.begin_disabled(not session.steers)
    if imgui.button("Resume" if session.paused else "Pause", imgui.ImVec2(5 * unit, 0)):
        session.set_paused(not session.paused)
    imgui.end_disabled()
    imgui.same_line()
    if imgui.button(session.end_label):
        session.ended = True
    imgui.same_line()
    imgui.text(clock(session.reading.time))
    imgui.same_line(13 * unit)
    if (trainees := session.trainees) and is_team(session.snapshot):
        imgui.set_next_item_width(9 * unit)
        session.whom = fields.bare_choice("##Whom", session.whom, trainees)
        _go_on_if_room(5)
    for shot in Shot:
        if trainees or shot not in (Shot.EYES, Shot.FOLLOW):
            if imgui.radio_button(shot.value, cameras.shot == shot):
                cameras.shot, station.news = shot, ""  # which would hide the hint on this camera
            _go_on_if_room(5)
    if session.steers and not session.has_player:  # who moves in real time
        if imgui.get_content_region_avail().x < 9 * unit:
            imgui.new_line()
        _offer_speeds(session)
        imgui.same_line()
    title = f"   {'Replay of ' if session.replay else ''}{session.scenario.name}"
    imgui.text_disabled(title)
    imgui.set_item_tooltip(title.strip())  # a narrow window cuts it short
