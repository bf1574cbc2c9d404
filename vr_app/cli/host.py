"""`musterdeck host`."""

import dataclasses
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from files.errors import InputError
from vr_app.cli.drill import USUAL, DisplayChoice, Duration, Out, dated_folder
from vr_app.cli.flags import SeatFlags, VoiceFlags, with_flag_groups
from vr_app.cli.join import Name, Post
from vr_app.cli.records.filing import RecordFlags
from vr_app.cli.terminal import ScenarioName, Seed, load_and_warn

_MOST_PLACES = 64


class RoleChoice(StrEnum):
    INSTRUCTOR = "instructor"
    TRAINEE = "trainee"


_Display = Annotated[
    DisplayChoice,
    typer.Option(case_sensitive=False, help="auto opens a window if it can. With none, the drill starts at once."),
]
_Listen = Annotated[
    str, typer.Option(metavar="ADDRESS", help="ADDRESS or ADDRESS:PORT. 0.0.0.0 lets other computers join.")
]
_Places = Annotated[int, typer.Option(metavar="N", help="The most trainees.")]
_RequireSignIn = Annotated[
    bool, typer.Option("--require-sign-in", help="Admit only guests who sign in to the records of --store.")
]
_Role = Annotated[
    RoleChoice | None,
    typer.Option(
        case_sensitive=False,
        help="Your part. Default: instructor, but for --autopilot, --post, --trainee or --display headset.",
    ),
]
_WaitFor = Annotated[
    int | None, typer.Option(metavar="N", help="Stay in the lobby until N guests have joined, and then start.")
]


@with_flag_groups
def host(
    scenario: ScenarioName = USUAL,
    out: Out = None,
    listen: _Listen = "127.0.0.1",
    places: _Places = 16,
    wait_for: _WaitFor = None,
    role: _Role = None,
    name: Name = None,
    post: Post = None,
    display: _Display = DisplayChoice.AUTO,
    seat: SeatFlags = SeatFlags(),
    duration: Duration = None,
    seed: Seed = None,
    voice: VoiceFlags = VoiceFlags(),
    records: RecordFlags = RecordFlags(),
    require_sign_in: _RequireSignIn = False,
) -> None:
    """Run a team drill, and write the invitations to it."""
    seat.check(duration)
    if not 1 <= places <= _MOST_PLACES:
        raise InputError(f"--places must be from 1 to {_MOST_PLACES}, not {places}.")
    if wait_for is not None and wait_for < 0:
        raise InputError(f"--wait-for must be a number of guests, 0 or more, not {wait_for}.")
    plays = seat.autopilot or post is not None or records.trainee is not None or display == DisplayChoice.HEADSET
    if plays and role == RoleChoice.INSTRUCTOR:
        raise InputError(
            "--autopilot, --post, --trainee and --display headset are for a trainee. Leave out --role instructor."
        )
    wishes = voice.wishes()
    from files.cache import caching
    from files.home import cache_folder
    from vr_app.start_up import making_what_lasts

    with making_what_lasts():
        from vr_app.team.hosting import Hosting, run_host

    plays = plays or role == RoleChoice.TRAINEE
    options = seat.options(display.value, duration, out or dated_folder(Path("results")), plays=plays)
    with caching(cache_folder()), records.enrolled(anyway=require_sign_in) as enrolment:
        options = dataclasses.replace(options, enrolment=enrolment)
        hosting = Hosting(listen, places, wait_for, name or options.name, post, wishes)
        if require_sign_in:
            from vr_app.team.doorkeeper import Doorkeeper

            assert enrolment
            hosting = hosting._replace(sign_in=Doorkeeper(enrolment))
        with making_what_lasts():
            loaded = load_and_warn(scenario, seed)
        raise typer.Exit(run_host(loaded, options, hosting))
