"""`musterdeck replay`."""

import contextlib
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from files.errors import InputError
from vr_app.cli.shot import parse_size
from vr_app.cli.terminal import QualityChoice, ResultsFolder, check_seconds, progress_bar, quality_level, tell
from vr_app.cli.wearer import Wearer

if TYPE_CHECKING:
    from training.recording import Recording

_SLOWEST, _FASTEST = 0.1, 100


class Viewer(StrEnum):
    WINDOW = "window"
    HEADSET = "headset"


def replay(
    folder: ResultsFolder,
    display: Annotated[Viewer, typer.Option(case_sensitive=False, help="Where to watch it.")] = Viewer.WINDOW,
    at: Annotated[float, typer.Option(metavar="S", help="The moment to begin at.")] = 0.0,
    quality: Annotated[QualityChoice | None, typer.Option(case_sensitive=False, help="As in a drill.")] = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where a drill that is restarted gets its folder.")] = Path(
        "results"
    ),
    film: Annotated[Path | None, typer.Option(metavar="FILE.mp4", help="Make a film, which needs no screen.")] = None,
    until: Annotated[float | None, typer.Option(metavar="S", help="The moment at which the film ends.")] = None,
    speed: Annotated[float | None, typer.Option(metavar="X", help="The film's speed. Default: 1.")] = None,
    camera: Annotated[
        str | None, typer.Option(metavar="NAME", help="The film's: eyes, follow, above, or a view of the scenario.")
    ] = None,
    size: Annotated[str | None, typer.Option(metavar="WxH", help="The film's. Default: 1280x720.")] = None,
    trainee: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whom the film's camera goes with, in a team drill.")
    ] = None,
) -> None:
    """Watch a recorded drill again, or make a film of it."""
    from files.cache import caching
    from files.home import cache_folder
    from training.recording import open_recording

    check_seconds(at, "--at")
    check_seconds(until or 0.0, "--until")
    if film is None and (until, speed, camera, trainee, size) != (None,) * 5:
        raise InputError("--until, --speed, --camera, --trainee and --size are for a film. Add --film FILE.mp4.")
    level = quality_level(quality)
    with caching(cache_folder()):
        recording = open_recording(folder)
        if at > recording.duration:
            raise InputError(f"{folder}: ends at {recording.duration:g} s. Give an earlier --at.")
        if film is not None:
            from vr_app.replay.film import Cut, export_film, find_trainee

            pace, frame = _check_film(film, at, until, speed), _even_size(size or "1280x720")
            last = recording.duration if until is None else min(until, recording.duration)
            whom = None if trainee is None else find_trainee(recording, trainee)
            with progress_bar("Filming") as progress:
                export_film(recording, Cut(at, last, pace, camera, frame, level, whom), film, progress)
            tell(f"The film is in {film}.")
        elif display == Viewer.HEADSET:
            _in_headset(recording, at, level)
        else:
            raise typer.Exit(_in_window(folder, at, level, out))


def _check_film(film: Path, at: float, until: float | None, speed: float | None) -> float:
    """Gives the speed."""
    if film.suffix.lower() != ".mp4" or film.is_dir():
        raise InputError(f"{film}: --film must be a file whose name ends in .mp4.")
    if until is not None and not until > at:
        raise InputError(f"--until must be later than --at, which is {at:g}, not {until:g}.")
    if speed is not None and not _SLOWEST <= speed <= _FASTEST:
        raise InputError(f"--speed must be from {_SLOWEST} to {_FASTEST}, not {speed:g}.")
    return speed or 1.0


def _even_size(text: str) -> tuple[int, int]:
    width, height = parse_size(text)
    if width % 2 or height % 2:
        raise InputError(f'a film\'s --size must be two even numbers, as in 1280x720, not "{text}".')
    return width, height


def _in_window(folder: Path, at: float, quality: str, out: Path) -> int:
    from vr_app.drill import Options
    from vr_app.station.app import run_station
    from vr_app.station.station import Replay, Station

    station = Station()
    station.ask(Replay(folder, at))
    try:
        return run_station(Options("headset", True, quality, "auto", Wearer(), False, None, out), station)
    except InputError as error:
        raise InputError(f"{error} --film FILE.mp4 needs no screen.") from error


def _in_headset(recording: "Recording", at: float, quality: str) -> None:
    from vr_app.display import LostError
    from vr_app.display_choice import open_display
    from vr_app.replay.visitor import HINTS, visit
    from vr_app.settings import load_settings

    with contextlib.ExitStack() as stack:
        display = open_display(stack, "headset", recording.scenario, tell, mirror=True, quality=quality)
        tell(f"The replay has begun in the headset. {HINTS}")
        try:
            visit(display, recording, load_settings(), at)
        except LostError as lost:
            tell(str(lost))
            raise typer.Exit(1) from lost
