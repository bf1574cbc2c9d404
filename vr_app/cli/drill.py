"""`musterdeck drill`."""

import dataclasses
import itertools
import time
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from files.errors import InputError
from vr_app.cli.flags import SeatFlags, with_flag_groups
from vr_app.cli.records.filing import RecordFlags
from vr_app.cli.terminal import ScenarioName, Seed, tell

if TYPE_CHECKING:
    from vr_app.drill import Restart


class DisplayChoice(StrEnum):
    AUTO = "auto"
    HEADSET = "headset"
    WINDOW = "window"
    NONE = "none"


DisplayFlag = Annotated[
    DisplayChoice,
    typer.Option(case_sensitive=False, help="auto takes the first of these that works. none makes a film."),
]
Duration = Annotated[float | None, typer.Option(metavar="S", help="End after this many simulated seconds.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="The results' folder. Default: a new one in results.")]
_From = Annotated[
    Path | None, typer.Option("--from", metavar="DIR", help="Go on from a recorded drill, in place of a SCENARIO.")
]
_At = Annotated[float | None, typer.Option(metavar="S", help="The moment of the recording to go on from. Default: 0.")]

USUAL = "cabin-fire"


@with_flag_groups
def drill(
    scenario: ScenarioName = USUAL,
    display: DisplayFlag = DisplayChoice.AUTO,
    seat: SeatFlags = SeatFlags(),
    duration: Duration = None,
    seed: Seed = None,
    out: Out = None,
    recorded: _From = None,
    at: _At = None,
    records: RecordFlags = RecordFlags(),
) -> None:
    """Put a trainee aboard, in a headset if there is one."""
    seat.check(duration)
    records.check_has_trainee()
    if recorded is None and at is not None:
        raise InputError("--at is a moment of a recording. Add --from DIR.")
    if recorded is not None and (scenario != USUAL or seed is not None):
        raise InputError("--from takes the scenario and the seed from the recording. Leave them out.")
    from files.cache import caching
    from files.home import cache_folder
    from vr_app.start_up import making_what_lasts

    with making_what_lasts():
        from sim.check import reading_warnings
        from sim.scenario.file import load_scenario
        from vr_app.drill import run_drill

    options = seat.options(display.value, duration, out or dated_folder(Path("results")))
    with caching(cache_folder()), records.enrolled() as enrolment:
        options = dataclasses.replace(options, enrolment=enrolment)
        if recorded is None:
            with making_what_lasts():
                loaded = load_scenario(scenario, seed)
            for warning in reading_warnings(loaded):
                tell(f"Warning: {warning}")
            raise typer.Exit(run_drill(loaded, options))
        restart = _restart(recorded, at or 0.0, options.out)
        raise typer.Exit(run_drill(restart.recording.uncut_scenario, dataclasses.replace(options, restart=restart)))


def _restart(folder: Path, at: float, out: Path) -> "Restart":
    from training.recording import open_recording
    from vr_app.drill import Restart

    recording = open_recording(folder)
    recording.check_moment(at)
    if recording.team:
        raise InputError(f"{folder}: was a team drill, which one trainee cannot go on with. Host it afresh.")
    if not recording.avatars:
        raise InputError(f"{folder}: that drill had no trainee. Restart it from its replay.")
    if out.resolve() in (own := recording.folder.resolve(), own.parent):
        raise InputError(f"{out}: holds the recording to go on from. Give --out another folder.")
    return Restart(recording, at)


def dated_folder(parent: Path, suffix: str = "") -> Path:
    stamp = time.strftime("%Y-%m-%d-%H%M%S") + suffix
    names = itertools.chain([stamp], (f"{stamp}-{number}" for number in itertools.count(2)))
    return next(folder for name in names if not (folder := parent / name).exists())
