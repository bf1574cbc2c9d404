"""One person's seat at a drill: a display and a vest, on any Feed. `drill`, `host` and `join` all play through it."""

import contextlib
import dataclasses
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from haptics.vest import Vest
from input.autopilot import Autopilot
from input.body import Body
from sim.hazard.shown import ShownSmoke
from training.recording import Recording
from vr_app.cli.terminal import progress_bar, tell
from vr_app.cli.wearer import Wearer
from vr_app.company.names import is_team
from vr_app.display import ClosedError, Display, Supervised, Watching
from vr_app.film import FILM, FilmDisplay
from vr_app.frame_loop import run_frames
from vr_app.hints import drill_hints, headset_hints, radio_hint, window_hints
from vr_app.lesson_pilot import LessonPilot
from vr_app.settings import Preferences, Settings, settings_path
from vr_app.sound.player import Track, playing
from vr_app.station.session import Session
from vr_app.trainee import Trainee
from vr_app.voice.intercom import Intercom

if TYPE_CHECKING:
    from vr_app.enrolment import Enrolment


class Restart(NamedTuple):
    recording: Recording
    at: float


@dataclasses.dataclass(frozen=True)
class Options:
    display: str
    mirror: bool
    quality: str
    vest: str
    wearer: Wearer
    autopilot: bool
    duration: float | None
    out: Path
    trainee: bool = True  # False only where the display is `Watching`
    restart: Restart | None = None  # of a drill whose scenario this one has
    enrolment: "Enrolment | None" = None  # None for a drill that is not to be filed

    @property
    def name(self) -> str:
        """As a team sees it, unless another is given."""
        person = self.enrolment.person if self.enrolment else None
        return person.name if person else self.wearer.name or ""

    def preferences(self) -> Preferences:
        return self.enrolment.preferences() if self.enrolment else Preferences(settings_path())


class Player(NamedTuple):
    """The trainee in a seat."""

    body: Body
    autopilot: Autopilot | LessonPilot | None
    until: float  # the world's time at which their part ends
    advance: Callable[[float], None] | None  # moves a world that waits for the film; None if it keeps its own time
    intercom: Intercom | None = None  # in a team drill


@dataclasses.dataclass(frozen=True)
class Seat:
    options: Options
    display: Display
    vest: Vest
    preferences: Preferences

    @property
    def is_automatic(self) -> bool:
        return self.options.autopilot or not self.display.live

    def play(self, session: Session, smoke: ShownSmoke, player: Player | None, over: Callable[[], bool]) -> None:
        """The trainee's part, if there is one, and then the rest of the drill, if the display can watch it."""
        display = self.display

        def stopped() -> bool:
            return session.ended or over()

        with display.supervising(session) if isinstance(display, Supervised) else contextlib.nullcontext():
            if player:
                session.vest, session.has_player = self.vest, True
                with contextlib.ExitStack() as part:
                    trainee = self._take_part(part, session, player)
                    run_frames(display, session.feed, smoke, trainee, player.until, stopped)
            if isinstance(display, Watching):
                display.watch(session, smoke, stopped)
        if session.ended:
            raise ClosedError("The drill was ended at the station.")

    def _take_part(self, stack: contextlib.ExitStack, session: Session, player: Player) -> Trainee:
        display, layout = self.display, session.scenario.layout
        stack.callback(self.vest.set_muted, True)
        preferences = self.preferences if display.live else None
        trainee = Trainee(session.feed, layout, player.body, self.vest, player.autopilot, preferences)
        hints = headset_hints if display.name == "headset" else window_hints
        trainee.take_role(session.scenario, hints(self.preferences.now))
        trainee.urgent = session.notice
        if player.intercom:
            trainee.intercom, trainee.sound.hearing = player.intercom, player.intercom.hearing
            stack.callback(player.intercom.stand_by, None)
            if display.live:
                tell(radio_hint(self.preferences.now))
        if isinstance(display, FilmDisplay):
            self._start_film(stack, display, player, session.snapshot.time, Track(stack, trainee.sound, layout, tell))
        else:
            tell(_greeting(display, self.options, self.preferences.now))
            if is_team(session.snapshot):
                tell("In a team, though, only an instructor pauses the drill.")
            stack.enter_context(playing(trainee.sound, layout, tell))
        return trainee

    def _start_film(
        self, stack: contextlib.ExitStack, film: FilmDisplay, player: Player, start: float, track: Track
    ) -> None:
        advance, length = player.advance, player.until
        if advance is None:
            tell("The drill has begun, and the autopilot plays in real time.")
            length -= start
        elif self.vest.has_device:
            tell("A real vest is connected, so the autopilot plays in real time.")
            advance = _in_real_time(advance)
        progress = stack.enter_context(progress_bar("Filming the drill"))
        stack.enter_context(film.recording(self.options.out / FILM, length, advance, progress, track))


def _greeting(display: Display, options: Options, settings: Settings) -> str:
    if display.name == "station":
        return "The drill has begun at the station."
    if display.name == "window":
        return f"The drill has begun in the window.\n{window_hints(settings)}"
    keys = f"\nIn the station's window, {drill_hints(settings)}" if options.mirror else ""
    return f"The drill has begun in the headset. It runs while the headset is worn.\n{headset_hints(settings)}{keys}"


def _in_real_time(advance: Callable[[float], None]) -> Callable[[float], None]:
    last = time.monotonic()

    def paced(seconds: float) -> None:
        nonlocal last
        time.sleep(max(last + seconds - time.monotonic(), 0.0))
        last = time.monotonic()
        advance(seconds)

    return paced
