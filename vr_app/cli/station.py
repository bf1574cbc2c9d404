"""`musterdeck station`."""

import contextlib
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from files.errors import InputError
from vr_app.cli.flags import with_flag_groups
from vr_app.cli.records.filing import RecordFlags
from vr_app.cli.terminal import QualityChoice, load_and_warn, quality_level
from vr_app.cli.wearer import Cap, Heat, Impact, VestSpec, Wearer, WearerName


class TraineeChoice(StrEnum):
    NONE = "none"
    BOT = "bot"
    HEADSET = "headset"


_Scenario = Annotated[str | None, typer.Argument(metavar="[SCENARIO]", help="A file, or a shipped scenario's name.")]
_Start = Annotated[
    TraineeChoice | None, typer.Option(case_sensitive=False, help="Start SCENARIO at once, with this trainee.")
]
_Quality = Annotated[QualityChoice | None, typer.Option(case_sensitive=False, help="As in a drill.")]
_Out = Annotated[Path, typer.Option(metavar="DIR", help="Where each drill gets a folder for its results.")]


@with_flag_groups
def station(
    scenario: _Scenario = None,
    start: _Start = None,
    quality: _Quality = None,
    vest: VestSpec = "auto",
    wearer: WearerName = None,
    heat: Heat = None,
    impact: Impact = None,
    cap: Cap = None,
    out: _Out = Path("results"),
    records: RecordFlags = RecordFlags(),
) -> None:
    """Open the instructor's window, to prepare, watch, change and replay drills."""
    if start and scenario is None:
        raise InputError("--start needs a scenario, as in: musterdeck station cabin-fire --start bot.")
    wishes = Wearer(wearer, heat, impact, cap)
    from files.cache import caching
    from files.home import cache_folder
    from vr_app.drill import Options
    from vr_app.station.app import run_station
    from vr_app.station.station import Start, Station

    level = quality_level(quality)
    state = Station(scenario, vest)
    named = contextlib.nullcontext() if records.trainee is None else records.enrolled()  # else the tab opens them
    with caching(cache_folder()), named as enrolment:
        state.records, state.enrolment = records.store, enrolment
        loaded = None if scenario is None else load_and_warn(scenario)
        if start and loaded:
            state.ask(Start(loaded, start.value))
        raise typer.Exit(run_station(Options("headset", True, level, vest, wishes, False, None, out), state))
