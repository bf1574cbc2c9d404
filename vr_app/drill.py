"""One drill from start to finish. However it ends once it has begun, the vest is silenced and the results written."""

import contextlib
import dataclasses
import functools
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from rich.console import Console

from files.errors import InputError
from files.output import make_room, write_text
from haptics.vest import Vest
from input.body import Body
from sim.clock import TICKS_PER_SECOND, tick_at
from sim.hazard.shown import ShownSmoke
from sim.results import RESULT_FILES, describe
from sim.scenario.model import Scenario
from sim.snapshot import Snapshot
from sim.worker import Worker
from sim.world import World
from training.recording import RECORDING, Recorder, Recording
from vr_app.cli.terminal import progress_bar, tell, tell_if_moved
from vr_app.cli.wearer import Wearer
from vr_app.debriefing import DEBRIEFING_FILES, debrief_drill
from vr_app.display import ClosedError, Display, LostError, Supervised, Watching
from vr_app.display_choice import open_display
from vr_app.film import FILM, FilmDisplay
from vr_app.frame_loop import run_frames
from vr_app.hints import drill_hints, headset_hints, window_hints
from vr_app.interrupts import Interrupts, catch_interrupts
from vr_app.lesson_pilot import autopilot_for
from vr_app.safekeeping import Stored, store
from vr_app.settings import Preferences, Settings, settings_path
from vr_app.sound.player import Track, playing
from vr_app.start_up import making_what_lasts, showing_compilation
from vr_app.station.session import Session
from vr_app.trainee import Trainee
from vr_app.waiting import Progress, Unseen, Waiter

_FAULT_REPORT = "fault.txt"
_FAILED, _UNWRITTEN = 1, 2  # exit statuses
_SLICE = 2.0  # simulated seconds between looks for Ctrl-C
_SPARE = 100  # people whom an instructor can add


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


class _AbandonedError(BaseException):
    """Not an Exception, which the compiler would take for a fault in the kernel at hand."""


class _Ending(NamedTuple):
    message: str = ""
    status: int = 0


def run_drill(
    scenario: Scenario,
    options: Options,
    display: Display | None = None,
    on_rescue: Callable[[Path], None] | None = None,
    waiter: Waiter | None = None,
) -> int:
    """Gives the program's exit status. A display that is given is used in place of the options', and left open.

    `on_rescue` is told where the results went, if a full disk sent them to another folder.
    A `waiter` shows the slow work after the display is done with; the display, if it can, then shows the boarding.
    """
    with catch_interrupts() as interrupts, contextlib.ExitStack() as stack:
        devices = stack.enter_context(contextlib.ExitStack())
        try:
            preferences = stack.enter_context(contextlib.closing(Preferences(settings_path())))
            with making_what_lasts(), Console(stderr=True).status("Building the ship", spinner="line"):
                display = display or open_display(
                    devices, options.display, scenario, tell, mirror=options.mirror, quality=options.quality
                )
            clock = display.clock if isinstance(display, FilmDisplay) else time.monotonic
            vest = devices.enter_context(options.wearer.put_on(options.vest, clock))
            tell_if_moved(make_room(options.out, (*RESULT_FILES, RECORDING, *DEBRIEFING_FILES, FILM, _FAULT_REPORT)))
            boarding = display if waiter and isinstance(display, Waiter) else Unseen()
            world, recorder = boarding.wait_for(functools.partial(_prepare, stack, scenario, options, display))
            interrupts.defer()
        except KeyboardInterrupt:
            tell(f"{interrupts.message} It had not begun, so there are no results.")
            return interrupts.status
        except _AbandonedError:
            tell("The window was closed. The drill had not begun, so there are no results.")
            raise ClosedError("The window was closed.") from None
        drill, waiter = _Drill(world, options, interrupts), waiter or Unseen()
        try:
            ending = drill.attempt(lambda: drill.play(devices, display, vest, preferences))
            ending = ending or drill.attempt(lambda: drill.play_out(waiter))
            if ending:
                tell(ending.message)
        finally:
            shown = {"display": display.name, "frames": display.frames}

            def write_up(progress: Progress) -> Stored:
                progress.begin("Writing the results")
                return store(world, recorder, options.out, shown)

            stored = waiter.wait_for(write_up)
    if on_rescue and stored.folder != options.out:
        on_rescue(stored.folder)
    if preferences.trouble:
        tell(f"The settings were not saved. {preferences.trouble}")
    print(describe(stored.summary))
    waiter.wait_for(functools.partial(debrief_drill, stored.folder, interrupts.received))
    tell(f"The results are in {stored.folder}.")
    return (ending.status if ending else 0) if stored.as_asked else _UNWRITTEN


def _prepare(
    stack: contextlib.ExitStack, scenario: Scenario, options: Options, display: Display, progress: Progress
) -> tuple[World, Recorder]:
    restart = options.restart
    if options.duration is not None:
        until = options.duration + (restart.at if restart else 0.0)
        scenario = dataclasses.replace(scenario, time_limit=min(until, scenario.time_limit))
    avatars, spare = int(options.trainee), _SPARE if isinstance(display, Supervised) and options.mirror else 0
    if restart:
        avatars, spare = restart.recording.avatars, restart.recording.spare
    tell("Boarding the passengers...")
    progress.begin("Boarding the passengers")
    compiling = "Compiling the simulation. Only the first drill waits for this, for a minute or two"
    with making_what_lasts(), showing_compilation(functools.partial(_reach, progress, compiling)):
        world = stack.enter_context(World(scenario, avatars, spare))
        _reach(progress, "Boarding the passengers", None)
        recorder = stack.enter_context(Recorder(world, options.out))
    if restart:
        with progress_bar(doing := "Going back to that moment") as bar:

            def report(share: float) -> None:
                bar(share)
                _reach(progress, doing, share)

            restart.recording.retrace(world, restart.at, report)
    return world, recorder


def _reach(progress: Progress, doing: str, share: float | None) -> None:
    """A drill that has not begun has nothing to lose, so it is given up here if nobody waits for it any more."""
    if progress.interrupted or progress.closed:
        raise KeyboardInterrupt if progress.interrupted else _AbandonedError
    progress.doing, progress.share = doing, share


class _Drill:
    def __init__(self, world: World, options: Options, interrupts: Interrupts) -> None:
        self._world, self._options, self._interrupts = world, options, interrupts
        self._until = tick_at(world.scenario.time_limit) / TICKS_PER_SECOND

    def attempt(self, part: Callable[[], None]) -> _Ending | None:
        """Runs a part of the drill, and gives what cut it short, if anything did."""
        try:
            part()
        except KeyboardInterrupt:
            return _Ending(self._interrupts.message, self._interrupts.status)
        except ClosedError as closed:
            return _Ending(str(closed))
        except LostError as lost:
            return _Ending(f"{lost} The drill has ended.", _FAILED)
        except InputError:
            raise
        except Exception as fault:
            details = traceback.format_exc()
            try:
                write_text(report := self._options.out / _FAULT_REPORT, details)
            except InputError:
                return _Ending(f"A fault in Musterdeck ended the drill.\n{details}", _FAILED)
            return _Ending(f"A fault in Musterdeck ended the drill: {fault!r}. The details are in {report}.", _FAILED)
        return _Ending(self._interrupts.message, self._interrupts.status) if self._interrupts.received() else None

    def play(self, devices: contextlib.ExitStack, display: Display, vest: Vest, preferences: Preferences) -> None:
        """The trainee's part, after which the devices are closed."""
        scenario, layout = self._world.scenario, self._world.scenario.layout
        with devices as stack:
            first = self._world.snapshot()
            body = Body(layout, self._world.walls, first) if first.avatars else None
            smoke = stack.enter_context(ShownSmoke(layout, scenario.videos))
            worker = stack.enter_context(Worker(self._world, paced=display.live))
            session = Session(scenario, worker, first)
            if isinstance(display, Supervised):
                stack.enter_context(display.supervising(session))

            def stopped() -> bool:
                return session.ended or self._interrupts.received()

            if body:
                session.vest, session.has_player = vest, True
                with contextlib.ExitStack() as part:
                    trainee = self._take_part(part, display, worker, first, body, vest, preferences)
                    run_frames(display, worker, smoke, trainee, self._until, stopped)
            if isinstance(display, Watching):
                display.watch(session, smoke, stopped)
            if session.ended:
                raise ClosedError("The drill was ended at the station.")

    def _take_part(
        self,
        stack: contextlib.ExitStack,
        display: Display,
        worker: Worker,
        first: Snapshot,
        body: Body,
        vest: Vest,
        preferences: Preferences,
    ) -> Trainee:
        scenario, layout = self._world.scenario, self._world.scenario.layout
        automatic = self._options.autopilot or not display.live
        autopilot = autopilot_for(self._world, first) if automatic else None
        stack.callback(vest.set_muted, True)
        trainee = Trainee(worker, layout, body, vest, autopilot, preferences if display.live else None)
        trainee.take_role(scenario)
        if isinstance(display, FilmDisplay):
            self._start_film(stack, display, worker, vest, Track(stack, trainee.sound, layout, tell))
        else:
            tell(_greeting(display, self._options, preferences.now))
            stack.enter_context(playing(trainee.sound, layout, tell))
        return trainee

    def play_out(self, waiter: Waiter) -> None:
        """The rest of the evacuation, without graphics, so that every passenger is accounted for."""
        world = self._world

        def run(progress: Progress) -> None:
            progress.begin("Running the rest of the evacuation")
            with _busy(progress.doing):
                while not (world.finished or self._interrupts.received()):
                    world.run(world.time + _SLICE)
                    accounted = 1 - world.crowd.unaccounted / max(len(world.crowd.listed), 1)
                    progress.share = max(accounted, world.time / self._until)

        if not world.finished:
            waiter.wait_for(run)

    def _start_film(
        self, stack: contextlib.ExitStack, film: FilmDisplay, worker: Worker, vest: Vest, track: Track
    ) -> None:
        advance: Callable[[float], None] = worker.advance
        if vest.has_device:
            tell("A real vest is connected, so the autopilot plays in real time.")
            advance = _in_real_time(advance)
        progress = stack.enter_context(progress_bar("Filming the drill"))
        stack.enter_context(film.recording(self._options.out / FILM, self._until, advance, progress, track))


def _greeting(display: Display, options: Options, settings: Settings) -> str:
    if display.name == "station":
        return "The drill has begun at the station."
    if display.name == "window":
        return f"The drill has begun in the window.\n{window_hints(settings)}"
    keys = f"\nIn the station's window, {drill_hints(settings)}" if options.mirror else ""
    return f"The drill has begun in the headset. It runs while the headset is worn.\n{headset_hints(settings)}{keys}"


@contextlib.contextmanager
def _busy(label: str) -> Iterator[None]:
    """For work whose length is unknown."""
    console = Console(stderr=True)
    if not console.is_terminal:
        tell(f"{label}...")
    with console.status(label, spinner="line", refresh_per_second=4):
        yield


def _in_real_time(advance: Callable[[float], None]) -> Callable[[float], None]:
    last = time.monotonic()

    def paced(seconds: float) -> None:
        nonlocal last
        time.sleep(max(last + seconds - time.monotonic(), 0.0))
        last = time.monotonic()
        advance(seconds)

    return paced
