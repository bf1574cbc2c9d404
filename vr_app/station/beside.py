"""The station beside a headset. Its work is dealt out over the headset's frames, so that none of them is late."""

import contextlib
import math
import time
from collections import deque
from collections.abc import Callable, Iterator

import moderngl

from render.renderer import Renderer
from render.scene import Scene
from vr_app.cards import Picture
from vr_app.headset.mirror import Mirror
from vr_app.hud import Hud
from vr_app.station.busy import keep_alive
from vr_app.station.cameras import Shot
from vr_app.station.desk import GuiDesk
from vr_app.station.session import Session
from vr_app.station.shell import Shell, Views
from vr_app.station.station import Station
from vr_app.waiting import Made, Progress
from vr_app.window import Window

_INTERVAL, _PLAN_INTERVAL = 1 / 20, 1 / 8  # s
_SLOW = 1 / 15  # s between frames, beyond which there is no beat to keep
_HEAVY = 1.1  # of the usual frame's time
_MEMORY = 30  # frames, over which the usual time is taken
_MOST_SKIPPED = 3  # heavy frames in a row


class Turns:
    """One job a frame, and none in a heavy frame: the queues, the picture, the plan, the vest, or the widgets."""

    def __init__(self, session: Session, views: Views, mirror: Mirror, present: Callable[[], None]) -> None:
        self._session, self._views, self._mirror, self._present = session, views, mirror, present
        self._jobs: deque[Callable[[Scene], None]] = deque()
        self._round_at = self._plan_at = self._frame_at = -math.inf
        self._left_at, self._usual, self._skipped = time.thread_time(), 0.0, 0
        self._hud: Hud | None = None  # that is yet to be laid over the copy of the eye
        self._vest: Picture | None = None

    def copy(self, eyes: moderngl.Texture | None, hud: Hud, scale: float = 1.0) -> None:
        """Call it every frame, while the swapchain's picture is still ours. It begins a round, if one is due."""
        now, (cameras, stage, plan) = time.perf_counter(), self._views
        if self._jobs or now < self._round_at + _INTERVAL:
            return
        self._round_at = now
        if stage.shows_own_player:
            self._mirror.copy(eyes, stage.framebuffer(), scale)
            self._hud = hud if eyes is None else hud._replace(menu=None)
        elif cameras.shot != Shot.PLAN:
            self._jobs.append(lambda scene: stage.draw(scene, None))
        if plan.moved or now >= self._plan_at + _PLAN_INTERVAL:
            self._plan_at = now
            self._jobs.append(lambda scene: plan.draw(scene.reading.latest, scene.smoke))
            if self._hud and self._hud.vest:
                self._jobs.append(self._draw_vest)
        self._jobs.append(self._draw_widgets)

    def take(self, scene: Scene) -> None:
        """Call it every frame, once the headset has its picture."""
        self._session.see(scene.reading)
        now, spent = time.perf_counter(), time.thread_time() - self._left_at
        slow, self._frame_at = now - self._frame_at > _SLOW, now
        self._usual += (min(spent, _SLOW) - self._usual) / _MEMORY
        if spent > _HEAVY * self._usual and self._skipped < _MOST_SKIPPED and not slow:
            self._skipped += 1
        elif slow or not self._session.census.seek_queues():
            self._skipped = 0
            for _ in range(len(self._jobs) if slow else min(len(self._jobs), 1)):
                self._jobs.popleft()(scene)
        self._left_at = time.thread_time()

    def _draw_vest(self, _: Scene) -> None:
        if self._hud and self._hud.vest:
            self._vest = self._hud.vest()

    def _draw_widgets(self, _: Scene) -> None:
        hud, vest, self._hud = self._hud, self._vest, None
        if hud:
            self._views.stage.draw_hud(hud._replace(vest=None if vest is None else lambda: vest))
        self._present()


class MirrorStation:
    def __init__(self, window: Window, renderer: Renderer) -> None:
        self._window, self._renderer = window, renderer
        self._mirror = Mirror(window.ctx)
        self._turns: Turns | None = None

    def wait_for(self, work: Callable[[Progress], Made]) -> Made:
        """Before the drill begins."""
        with (
            contextlib.closing(Shell(self._window.ctx, Station(), [])) as shell,
            contextlib.closing(GuiDesk(self._window)) as desk,
        ):

            def present(progress: Progress) -> None:
                if viewport := self._window.viewport:
                    shell.draw(self._window.ctx.screen, viewport[2:], desk.pixels_per_point, progress)
                    self._window.present()

            return keep_alive(self._window, present, work)

    @contextlib.contextmanager
    def supervising(self, session: Session) -> Iterator[None]:
        station = Station()
        station.in_mirror = True
        with (
            contextlib.closing(Shell(self._window.ctx, station)) as shell,
            contextlib.closing(GuiDesk(self._window)) as desk,
        ):
            views = shell.begin(session, self._renderer)
            if session.snapshot.avatars:  # in a team, the wearer may be a tick from boarding
                views.cameras.shot = Shot.EYES

            def present() -> None:
                desk.flying = views.cameras.shot == Shot.FLY
                if viewport := self._window.viewport:
                    shell.draw(self._window.ctx.screen, viewport[2:], desk.pixels_per_point)
                    self._window.present()

            self._turns = Turns(session, views, self._mirror, present)
            try:
                yield
            finally:
                self._turns = None

    def copy(self, eyes: moderngl.Texture | None, hud: Hud, scale: float = 1.0) -> None:
        """Call it while the swapchain's picture is still ours."""
        if self._turns:
            self._turns.copy(eyes, hud, scale)

    def work(self, scene: Scene) -> None:
        """Call it once the headset has its frame."""
        if self._turns:
            self._turns.take(scene)
