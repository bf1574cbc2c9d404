"""The station from its opening to its closing: it waits for a request, meets it, and waits again."""

import contextlib
import dataclasses
import gc
from pathlib import Path

from files.errors import InputError
from sim.hazard.shown import ShownSmoke
from training.recording import ReplayFeed, open_recording
from vr_app.cli.drill import dated_folder
from vr_app.display import ClosedError, UnavailableError
from vr_app.drill import Options, Restart, run_drill
from vr_app.station.display import StationDisplay, open_station
from vr_app.station.panels import make_panels
from vr_app.station.session import Session
from vr_app.station.station import Replay, Start, Station

_FAILED = 1  # a higher status tells of a signal


def run_station(options: Options, station: Station) -> int:
    """Each drill gets a folder of its own within `options.out`. Gives the program's exit status."""
    panels, status, station.results = make_panels(), 0, options.out
    try:
        while status <= _FAILED:
            with open_station(station, panels, options.quality) as display:
                status, start = _serve(display, station, options)
            if start:  # the headset's runtime needs a window that was made for it, and the station goes on in that
                station.readiness.let_go()
                status = _drill(start, station, options, None)
    except ClosedError:
        return 0
    except UnavailableError as reason:
        raise InputError(f"the station cannot open: {reason}. Run it on a desktop with a graphics driver.") from reason
    finally:
        station.readiness.let_go(of_vest=False)  # a runtime's library must not be unloaded while it is in use
    return status


def _serve(display: StationDisplay, station: Station, options: Options) -> tuple[int, Start | None]:
    """Until a signal comes, or a drill that needs the headset."""
    while True:
        display.wait_for_request()
        request, station.request = station.request, None
        if isinstance(request, Replay):
            _replay(request, station, display)
        elif request and request.player == "headset":
            return 0, request
        elif request and (status := _drill(request, station, options, display)) > _FAILED:
            return status, None


def _drill(start: Start, station: Station, options: Options, display: StationDisplay | None) -> int:
    options = dataclasses.replace(
        options,
        display="headset",
        mirror=True,
        vest=station.vest if start.player == "headset" else "virtual" if start.player == "bot" else "off",
        autopilot=start.player == "bot",
        trainee=start.player != "none",
        out=dated_folder(options.out),
    )
    if display:
        display.present("Boarding the passengers... The first time, this takes a minute or two.")
    rescued: list[Path] = []
    try:
        scenario = start.scenario
        if start.restart:
            recording = open_recording(start.restart[0])
            recording.check_moment(start.restart[1])
            scenario, restart = recording.uncut_scenario, Restart(recording, start.restart[1])
            # A trainee who was aboard at that moment must be played by someone.
            options = dataclasses.replace(options, restart=restart, autopilot=start.player != "headset")
        status = run_drill(scenario, options, display, rescued.append)
    except InputError as error:
        station.news = str(error)
        return _FAILED
    finally:
        gc.unfreeze()  # what was to last for the drill is garbage now
    station.last_results = rescued[0] if rescued else options.out
    ending = "A fault or a lost headset cut the drill short" if status else "The drill is over"
    ending = "The drill's disk is full" if rescued else ending
    station.news = f"{ending}. Its results are in {station.last_results}."
    return status


def _replay(request: Replay, station: Station, display: StationDisplay) -> None:
    display.present("Opening the recording...")
    try:
        recording = open_recording(request.folder)
        scenario, feed = recording.scenario, ReplayFeed(recording)
        feed.seek(request.at)
        station.last_results = request.folder
        session = Session(scenario, feed, feed.read().latest, replay=True)
        with (
            contextlib.suppress(ClosedError),  # a closed window says so again at its next reading
            ShownSmoke(scenario.layout, scenario.videos) as smoke,
            display.supervising(session),
        ):
            display.watch(session, smoke, lambda: False)
    except InputError as error:
        station.news = str(error)
