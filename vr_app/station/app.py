"""The station from its opening to its closing: it waits for a request, meets it, and waits again."""

import contextlib
import dataclasses
import functools
import gc
from collections.abc import Callable
from pathlib import Path

from files.errors import InputError
from sim.hazard.shown import ShownSmoke
from training.recording import Recording, ReplayFeed, open_recording
from vr_app.cli.drill import dated_folder
from vr_app.cli.terminal import tell
from vr_app.display import ClosedError, UnavailableError
from vr_app.drill import Options, Restart, run_drill
from vr_app.ending import UNWRITTEN
from vr_app.settings import load_settings
from vr_app.station.display import StationDisplay, open_station
from vr_app.station.listening import listening
from vr_app.station.panels import make_panels
from vr_app.station.session import Session
from vr_app.station.station import Errand, Replay, Start, Station
from vr_app.voice.replay import recorded_hearing
from vr_app.waiting import Made, Progress, Unseen, Waiter

_FAILED = 1  # a higher status tells of a signal


class _Monitor:
    """The station's window, which is open but for the time when a headset's drill has its own."""

    def __init__(self, station: Station, quality: str) -> None:
        self._station, self._panels, self._quality = station, make_panels(), quality
        self._stack = contextlib.ExitStack()
        self._display: StationDisplay | None = None

    def open(self) -> StationDisplay:
        if self._display is None:
            self._display = self._stack.enter_context(open_station(self._station, self._panels, self._quality))
        return self._display

    def close(self) -> None:
        self._display = None
        self._stack.close()

    def wait_for(self, work: Callable[[Progress], Made]) -> Made:
        try:
            waiter: Waiter = self.open()
        except Exception:  # the results matter more, and the next opening will fail again and tell why
            waiter = Unseen()
        return waiter.wait_for(work)


def run_station(options: Options, station: Station) -> int:
    """Each drill gets a folder of its own within `options.out`. Gives the program's exit status."""
    status, station.results, station.quality = 0, options.out, options.quality
    with contextlib.closing(_Monitor(station, options.quality)) as monitor:
        try:
            while status <= _FAILED:
                status, start = _serve(monitor.open(), station, options)
                if start:  # the headset's runtime needs a window that was made for it, and the station goes on in that
                    monitor.close()
                    station.readiness.let_go()
                    status = _drill(start, station, options, None, monitor)
        except ClosedError:
            if station.export:
                tell(monitor.wait_for(station.export.finish))
            return 0
        except UnavailableError as reason:
            mend = "Run it on a desktop with a graphics driver."
            raise InputError(f"the station cannot open: {reason}. {mend}") from reason
        finally:
            station.readiness.let_go(of_vest=False)  # a runtime's library must not be unloaded while it is in use
            if station.export:
                station.export.give_up()
    return status


def _serve(display: StationDisplay, station: Station, options: Options) -> tuple[int, Start | None]:
    """Until a signal comes, or a drill that needs the headset."""
    while True:
        display.wait_for_request()
        request, station.request = station.request, None
        if isinstance(request, Replay):
            _replay(request, station, display)
        elif isinstance(request, Errand):
            _run_errand(request, station, display)
        elif request and request.player == "headset":
            return 0, request
        elif request and (status := _drill(request, station, options, display, display)) > _FAILED:
            return status, None


def _run_errand(errand: Errand, station: Station, display: StationDisplay) -> None:
    def work(progress: Progress) -> str | None:
        progress.begin(errand.doing)
        return errand.work()

    try:
        if (news := display.wait_for(work)) is not None:
            station.news = news
    except InputError as error:
        station.news = str(error)


def _drill(start: Start, station: Station, options: Options, display: StationDisplay | None, waiter: Waiter) -> int:
    options = dataclasses.replace(
        options,
        display="headset",
        mirror=True,
        vest=station.vest if start.player == "headset" else "virtual" if start.player == "bot" else "off",
        autopilot=start.player == "bot",
        trainee=start.player != "none",
        out=dated_folder(options.out),
    )
    of_filing: list[str] = []
    if station.enrolment and start.player == "headset":
        options = dataclasses.replace(
            options, enrolment=dataclasses.replace(station.enrolment, notify=of_filing.append)
        )
    if display:
        display.present("Boarding the passengers")
    rescued: list[Path] = []
    try:
        scenario = start.scenario
        if start.restart:
            recording = (display or Unseen()).wait_for(functools.partial(_open, start.restart[0]))
            recording.check_moment(start.restart[1])
            scenario, restart = recording.uncut_scenario, Restart(recording, start.restart[1])
            # A trainee who was aboard at that moment must be played by someone.
            options = dataclasses.replace(options, restart=restart, autopilot=start.player != "headset")
        status = run_drill(scenario, options, display, rescued.append, waiter)
    except InputError as error:
        station.news = str(error)
        return _FAILED
    finally:
        gc.unfreeze()  # what was to last for the drill is garbage now
    station.last_results = rescued[0] if rescued else options.out
    ending = "A fault or a lost headset cut the drill short" if status not in (0, UNWRITTEN) else "The drill is over"
    ending = "The drill's disk is full" if rescued else ending
    station.news = " ".join((f"{ending}. Its results are in {station.last_results}.", *of_filing))
    return _FAILED if status == UNWRITTEN and not rescued else status  # unfiled, which the news tells of


def _open(folder: Path, progress: Progress) -> Recording:
    progress.begin("Opening the recording")
    return open_recording(folder)


def _replay(request: Replay, station: Station, display: StationDisplay) -> None:
    try:
        recording = display.wait_for(functools.partial(_open, request.folder))
        scenario, feed = recording.scenario, ReplayFeed(recording)
        feed.seek(request.at)
        station.last_results = request.folder
        session = Session(scenario, feed, feed.read().latest, replay=True)
        with (
            contextlib.suppress(ClosedError),  # a closed window says so again at its next reading
            ShownSmoke(scenario.layout, scenario.videos) as smoke,
            listening(session, recorded_hearing(feed), load_settings().volume),
            display.supervising(session),
        ):
            display.watch(session, smoke, lambda: False)
    except InputError as error:
        station.news = str(error)
