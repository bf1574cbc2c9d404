"""The drill with nobody watching: played offscreen, and kept as a short time-lapse film.

The world steps only when a frame asks it to, so the results never depend on how fast the pictures are drawn. A team's
world waits for nobody, so there the film follows the wall clock.
"""

import contextlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from files.errors import InputError
from input.body import Body
from input.intent import Intent
from render.offscreen import Offscreen
from render.scene import Scene
from sim.ship.layout import Layout
from vr_app.cli.terminal import tell
from vr_app.display import Frame
from vr_app.flat import FlatView
from vr_app.hud import Hud
from vr_app.reel import Reel, open_reel
from vr_app.sound.player import Track

FILM = "drill.mp4"

_SIZE = 640, 360
_PICTURES_PER_SECOND = 15
_STEP = 0.1  # simulated seconds in a frame
_LONGEST_STEP = 0.25  # s; after a slow picture in real time the body must not leap
_REST = 4  # times a picture's cost before the next, in real time, where drawing must not starve the drill
_WALKING_GAP, _STANDING_GAP = 0.2, 0.8  # simulated seconds between pictures
_MOST_PICTURES = 450
_MOST_DRAWING = 60.0  # seconds on the wall clock
_THIN_FROM = 0.7  # share of the budget after which the gap grows
_DOUBLINGS = 9  # of the gap, over the rest of the budget


class Schedule:
    """Which moments get a picture. The drill's length is unknown, so they thin out as the budget runs down."""

    def __init__(self) -> None:
        self.pictures = 0
        self._drawing = 0.0
        self._next = 0.0

    @property
    def spent(self) -> float:
        return max(self.pictures / _MOST_PICTURES, self._drawing / _MOST_DRAWING)

    def due(self, moment: float) -> bool:
        return self.spent < 1 and moment >= self._next - 1e-6

    def taken(self, moment: float, cost: float, *, moving: bool) -> None:
        self.pictures += 1
        self._drawing += cost
        thinning = 2 ** (_DOUBLINGS * max(self.spent - _THIN_FROM, 0.0) / (1 - _THIN_FROM))
        self._next = moment + (_WALKING_GAP if moving else _STANDING_GAP) * thinning


class FilmDisplay:
    name = "none"
    live = False

    def __init__(self, offscreen: Offscreen, layout: Layout, quality: str) -> None:
        self._offscreen = offscreen
        self._view = FlatView(offscreen.ctx, layout, quality)
        self._schedule = Schedule()
        self._reel: Reel | None = None
        self._steps = 0
        self._moment = self._resting_until = 0.0

    @property
    def frames(self) -> int:
        return self._schedule.pictures

    def clock(self) -> float:
        """The film's own time, in simulated seconds."""
        return self._moment

    @contextlib.contextmanager
    def recording(
        self,
        path: Path,
        until: float,
        advance: Callable[[float], None] | None,
        progress: Callable[[float], None],
        track: Track,
    ) -> Iterator[None]:
        """Frames belong inside this. `advance` lets simulated seconds pass; without it they pass by themselves."""
        self._began = time.monotonic()
        self._until, self._advance, self._progress = until, advance, progress
        with contextlib.ExitStack() as self._reeling:
            with self._or_no_film():
                self._reel = self._reeling.enter_context(open_reel(path, _SIZE, _PICTURES_PER_SECOND, track))
            yield
            with self._or_no_film():
                self._reeling.close()
        progress(1.0)

    def begin_frame(self) -> Frame:
        before = self._moment
        if self._advance is None:
            time.sleep(max(self._began + before + _STEP - time.monotonic(), 0.0))
            self._moment = moment = time.monotonic() - self._began
        else:
            self._moment = moment = min(self._steps * _STEP, self._until)
            self._steps += 1
            if moment > before:
                self._advance(moment - before)
        self._progress(min(max(self._schedule.spent, moment / max(self._until, _STEP)), 0.99))
        wanted = self._reel is not None and self._schedule.due(moment) and moment >= self._resting_until
        return Frame(min(moment - before, _LONGEST_STEP), Intent(), wanted=wanted)

    def show(self, scene: Scene, body: Body, hud: Hud) -> None:
        start = time.perf_counter()
        self._view.draw(scene, body, hud, self._offscreen.framebuffer, (0, 0, *_SIZE))
        if self._reel:
            with self._or_no_film():
                self._reel.add(self._offscreen.read())
        moving = body.moving or hud.notice is not None
        self._schedule.taken(self._moment, cost := time.perf_counter() - start, moving=moving)
        if self._advance is None and self.frames > 1:  # the first also loads what the others use
            self._resting_until = self._moment + (1 + _REST) * cost

    @contextlib.contextmanager
    def _or_no_film(self) -> Iterator[None]:
        """A film that the disk will not take is given up, which frees its room, and the drill goes on."""
        try:
            with contextlib.ExitStack() as on_failure:
                on_failure.push(self._reeling)
                yield
                on_failure.pop_all()
        except InputError as error:
            self._reel = None
            tell(f"{error} There will be no film.")


@contextlib.contextmanager
def open_film(layout: Layout, quality: str) -> Iterator[FilmDisplay]:
    with Offscreen(*_SIZE) as offscreen:
        yield FilmDisplay(offscreen, layout, quality)
