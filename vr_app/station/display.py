"""The station in a window of its own, where it is the display of a drill with a bot or with no trainee."""

import contextlib
import time
from collections.abc import Callable, Iterator

from input.body import Body
from input.intent import Intent
from render.renderer import Renderer
from render.scene import Scene
from sim.hazard.shown import ShownSmoke
from vr_app.display import Frame
from vr_app.hud import Hud
from vr_app.station.busy import keep_alive
from vr_app.station.cameras import Shot
from vr_app.station.desk import GuiDesk
from vr_app.station.session import Session
from vr_app.station.shell import Shell
from vr_app.station.station import Panel, Station
from vr_app.waiting import Made, Progress
from vr_app.window import Window, open_window

_TITLE = "Musterdeck station"
_IDLE_BEAT = 1 / 30  # s


class StationDisplay:
    name = "station"
    live = True

    def __init__(self, window: Window, shell: Shell, desk: GuiDesk, quality: str) -> None:
        self.frames = 0
        self._window, self._shell, self._desk, self._quality = window, shell, desk, quality

    @contextlib.contextmanager
    def supervising(self, session: Session) -> Iterator[None]:
        self.present("Building the ship")
        renderer = Renderer(self._window.ctx, session.scenario.layout, self._quality)
        self._shell.begin(session, renderer)
        self.frames = 0
        try:
            yield
        finally:
            self._shell.end()
            renderer.release()
            if not session.replay:
                self.present("Writing the results")

    def begin_frame(self) -> Frame:
        seconds, _ = self._window.read()
        if self._shell.views and self._window.viewport:
            self._shell.views.stage.resolution.note(seconds, 2 * self._window.period)
        return Frame(seconds, Intent())

    def show(self, scene: Scene, body: Body | None = None, hud: Hud | None = None) -> None:
        if session := self._shell.station.session:
            session.see(scene.reading)
        if (views := self._shell.views) and self._window.viewport:
            if views.cameras.shot != Shot.PLAN:
                views.stage.draw(scene, hud)
            views.plan.draw(scene.reading.latest, scene.smoke)
            self.frames += 1
        self.present()

    def watch(self, session: Session, smoke: ShownSmoke, stopped: Callable[[], bool]) -> None:
        """The frame loop while nobody plays. A drill's returns at its end; a replay's waits there."""
        session.has_player = False
        while not (stopped() or session.ended) and (session.replay or not session.snapshot.finished):
            self.begin_frame()
            reading = session.feed.read()
            self.show(Scene(reading, smoke.at(reading)))

    def wait_for_request(self) -> None:
        self.wait_until(lambda: self._shell.station.request is not None)

    def wait_until(self, done: Callable[[], bool]) -> None:
        while not done():
            self._window.read()
            self.present()
            time.sleep(_IDLE_BEAT)

    def wait_for(self, work: Callable[[Progress], Made]) -> Made:
        return keep_alive(self._window, self.present, work)

    def present(self, busy: str | Progress = "") -> None:
        if (viewport := self._window.viewport) is None:
            time.sleep(_IDLE_BEAT)
            return
        self._shell.draw(self._window.ctx.screen, viewport[2:], self._desk.pixels_per_point, busy)
        self._window.present()


@contextlib.contextmanager
def open_station(station: Station, panels: list[Panel], quality: str) -> Iterator[StationDisplay]:
    with (
        open_window(_TITLE) as window,
        contextlib.closing(Shell(window.ctx, station, panels)) as shell,
        contextlib.closing(GuiDesk(window)) as desk,
    ):
        yield StationDisplay(window, shell, desk, quality)
