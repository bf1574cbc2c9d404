"""One drill from start to finish. However it ends once it has begun, the vest is silenced and the results written."""

import contextlib
import dataclasses
import functools
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from rich.console import Console

from files.output import make_room
from input.body import Body
from sim.clock import TICKS_PER_SECOND, tick_at
from sim.hazard.shown import ShownSmoke
from sim.results import RESULT_FILES, describe
from sim.scenario.model import Scenario
from sim.worker import Worker
from sim.world import World
from training.recording import RECORDING, Recorder
from training.recording.folder import note_autopilot
from vr_app.cli.terminal import progress_bar, tell, tell_if_moved
from vr_app.debriefing import DEBRIEFING_FILES, debrief_drill
from vr_app.display import ClosedError, Display, Supervised
from vr_app.display_choice import open_display
from vr_app.ending import FAULT_REPORT, UNWRITTEN, attempt, exit_status
from vr_app.film import FILM, FilmDisplay
from vr_app.interrupts import Interrupts, catch_interrupts
from vr_app.lesson_pilot import autopilot_for
from vr_app.lost_terminal import outliving_the_terminal
from vr_app.safekeeping import Stored, store
from vr_app.seat import Options, Player, Restart, Seat
from vr_app.start_up import making_what_lasts, showing_compilation
from vr_app.station.session import Session
from vr_app.waiting import Progress, Unseen, Waiter

__all__ = ["Options", "Restart", "run_drill"]

DRILL_FILES = (*RESULT_FILES, RECORDING, *DEBRIEFING_FILES, FILM, FAULT_REPORT)
SPARE = 100  # people whom an instructor can add

_SLICE = 2.0  # simulated seconds between looks for Ctrl-C


class AbandonedError(BaseException):
    """Not an Exception, which the compiler would take for a fault in the kernel at hand."""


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
    with outliving_the_terminal(), catch_interrupts() as interrupts, contextlib.ExitStack() as stack:
        devices = stack.enter_context(contextlib.ExitStack())
        try:
            seat = _take_seat(stack, devices, scenario, options, display)
            world, recorder = _prepare(stack, scenario, seat, shown=waiter is not None)
            interrupts.defer()
        except KeyboardInterrupt:
            tell(f"{interrupts.message} It had not begun, so there are no results.")
            return interrupts.status
        except AbandonedError:
            tell("The window was closed. The drill had not begun, so there are no results.")
            raise ClosedError("The window was closed.") from None
        waiter = waiter or Unseen()
        try:
            ending = attempt(lambda: _play(world, seat, devices, interrupts), interrupts, options.out)
            ending = ending or attempt(lambda: _play_out(world, waiter, interrupts), interrupts, options.out)
            if ending:
                tell(ending.message)
        finally:
            with interrupts.held():
                shown = {"display": seat.display.name, "frames": seat.display.frames}
                stored = waiter.wait_for(functools.partial(write_up, world, recorder, options.out, shown))
                stack.close()
        if on_rescue and stored.folder != options.out:
            on_rescue(stored.folder)
        if seat.preferences.trouble:
            tell(f"The settings were not saved. {seat.preferences.trouble}")
        print(describe(stored.summary))
        waiter.wait_for(functools.partial(debrief_drill, stored.folder, interrupts.received))
        filed = file_attempts(options, waiter, stored.folder)
        tell(f"The results are in {stored.folder}.")
    return exit_status(ending, interrupts) if stored.as_asked and filed else UNWRITTEN


def file_attempts(options: Options, waiter: Waiter, folder: Path, known: Mapping[str, str] | None = None) -> bool:
    """False if they were to be filed, and could not be. The title says so where a drill was not all the trainee's."""
    if options.enrolment is None:
        return True
    remark = f"restarted at {options.restart.at:g} s" if options.restart else ""
    return waiter.wait_for(functools.partial(options.enrolment.file, folder, remark, known))


def board(
    stack: contextlib.ExitStack,
    scenario: Scenario,
    options: Options,
    size: tuple[int, int],
    progress: Progress,
    *,
    team: bool = False,
) -> tuple[World, Recorder]:
    """`size` is the numbers of avatars and of spare people. Raises AbandonedError if the window is closed."""
    restart = options.restart
    if options.duration is not None:
        until = options.duration + (restart.at if restart else 0.0)
        scenario = dataclasses.replace(scenario, time_limit=min(until, scenario.time_limit))
    avatars, spare = (restart.recording.avatars, restart.recording.spare) if restart else size
    tell("Boarding the passengers...")
    progress.begin("Boarding the passengers")
    compiling = "Compiling the simulation. Only the first drill waits for this, for a minute or two"
    with making_what_lasts(), showing_compilation(functools.partial(_reach, progress, compiling)):
        world = stack.enter_context(World(scenario, avatars, spare, team))
        _reach(progress, "Boarding the passengers", None)
        recorder = stack.enter_context(Recorder(world, options.out))
    if restart:
        with progress_bar(doing := "Going back to that moment") as bar:

            def report(share: float) -> None:
                bar(share)
                _reach(progress, doing, share)

            restart.recording.retrace(world, restart.at, report)
    return world, recorder


def write_up(world: World, recorder: Recorder, out: Path, shown: Mapping[str, object], progress: Progress) -> Stored:
    progress.begin("Writing the results")
    return store(world, recorder, out, shown)


def last_moment(scenario: Scenario) -> float:
    return tick_at(scenario.time_limit) / TICKS_PER_SECOND


def _take_seat(
    stack: contextlib.ExitStack,
    devices: contextlib.ExitStack,
    scenario: Scenario,
    options: Options,
    display: Display | None,
) -> Seat:
    preferences = stack.enter_context(contextlib.closing(options.preferences()))
    with making_what_lasts(), Console(stderr=True).status("Building the ship", spinner="line"):
        display = display or open_display(
            devices, options.display, scenario, tell, mirror=options.mirror, quality=options.quality
        )
    clock = display.clock if isinstance(display, FilmDisplay) else time.monotonic
    vest = devices.enter_context(options.wearer.put_on(options.vest, clock, options.enrolment))
    return Seat(options, display, vest, preferences)


def _prepare(stack: contextlib.ExitStack, scenario: Scenario, seat: Seat, *, shown: bool) -> tuple[World, Recorder]:
    """Makes room for the results, and boards the passengers. That is `shown` only on a display that can."""
    options, display = seat.options, seat.display
    tell_if_moved(make_room(options.out, DRILL_FILES))
    waiter = display if shown and isinstance(display, Waiter) else Unseen()
    size = int(options.trainee), SPARE if isinstance(display, Supervised) and options.mirror else 0
    world, recorder = waiter.wait_for(functools.partial(board, stack, scenario, options, size))
    if options.trainee and seat.is_automatic:
        note_autopilot(options.out / RECORDING, [0])
    return world, recorder


def _reach(progress: Progress, doing: str, share: float | None) -> None:
    """A drill that has not begun has nothing to lose, so it is given up here if nobody waits for it any more."""
    if progress.interrupted or progress.closed:
        raise KeyboardInterrupt if progress.interrupted else AbandonedError
    progress.doing, progress.share = doing, share


def _play(world: World, seat: Seat, devices: contextlib.ExitStack, interrupts: Interrupts) -> None:
    """The trainee's part, after which the devices are closed."""
    scenario, first = world.scenario, world.snapshot()
    with devices as stack:
        worker, player = Worker(world, paced=seat.display.live), None
        if first.avatars:
            autopilot = autopilot_for(world, first) if seat.is_automatic else None
            player = Player(Body(scenario.layout, world.walls, first), autopilot, last_moment(scenario), worker.advance)
        smoke = stack.enter_context(ShownSmoke(scenario.layout, scenario.videos))
        seat.play(Session(scenario, stack.enter_context(worker), first), smoke, player, interrupts.received)


def _play_out(world: World, waiter: Waiter, interrupts: Interrupts) -> None:
    """The rest of the evacuation, without graphics, so that every passenger is accounted for."""

    def run(progress: Progress) -> None:
        progress.begin("Running the rest of the evacuation")
        with _busy(progress.doing):
            while not (world.finished or interrupts.received()):
                world.run(world.time + _SLICE)
                accounted = 1 - world.crowd.unaccounted / max(len(world.crowd.listed), 1)
                progress.share = max(accounted, world.time / last_moment(world.scenario))

    if not world.finished:
        waiter.wait_for(run)


@contextlib.contextmanager
def _busy(label: str) -> Iterator[None]:
    """For work whose length is unknown."""
    console = Console(stderr=True)
    if not console.is_terminal:
        tell(f"{label}...")
    with console.status(label, spinner="line", refresh_per_second=4):
        yield
