"""`musterdeck join`."""

import dataclasses
import os
from pathlib import Path
from typing import Annotated

import typer

from files.errors import InputError
from vr_app.cli.drill import DisplayChoice, DisplayFlag, Out, dated_folder
from vr_app.cli.flags import SeatFlags, VoiceFlags, with_flag_groups
from vr_app.cli.records.filing import RecordFlags
from vr_app.cli.records.secret import read_password
from vr_app.cli.terminal import has_terminal, tell

Name = Annotated[
    str | None, typer.Option("--name", metavar="NAME", help="As the others see it. Default: --trainee's or --wearer's.")
]
Post = Annotated[str | None, typer.Option("--post", metavar="POST", help="The scenario's post to hold, as a trainee.")]

_Invitation = Annotated[str, typer.Argument(metavar="INVITATION", help="The host's line of text, or a file with it.")]
_Duration = Annotated[float | None, typer.Option(metavar="S", help="Leave after this many simulated seconds aboard.")]
_Seed = Annotated[int | None, typer.Option(metavar="N", help="Has no effect: the seed is the host's.")]
_SignIn = Annotated[
    str | None, typer.Option(metavar="ID", help="Your id in the records of a host that requires it. Default: --user's.")
]


@with_flag_groups
def join(
    invitation: _Invitation,
    name: Name = None,
    post: Post = None,
    display: DisplayFlag = DisplayChoice.AUTO,
    seat: SeatFlags = SeatFlags(),
    duration: _Duration = None,
    seed: _Seed = None,
    out: Out = None,
    voice: VoiceFlags = VoiceFlags(),
    records: RecordFlags = RecordFlags(),
    sign_in: _SignIn = None,
) -> None:
    """Join a team drill. The invitation makes you a trainee, an instructor or an observer."""
    seat.check(duration)
    records.check_has_trainee()
    wishes = voice.wishes()
    from files.cache import caching
    from files.home import cache_folder
    from net.invitation import read_invitation
    from vr_app.start_up import making_what_lasts

    invited = read_invitation(invitation)
    proof = (
        _ask_to_sign_in(sign_in or records.user or records.trainee, invited.place) if invited.needs_sign_in else None
    )
    if sign_in and not proof:
        tell("--sign-in has no effect here, because this invitation asks for none.")
    if proof and name:
        tell("--name has no effect here, because you go by your name in the host's records.")
    if seed is not None:
        tell("--seed has no effect here, because the world is the host's.")
    with making_what_lasts():
        from vr_app.team.joining import Joining, run_guest

    folder = out or dated_folder(Path("results"), f"-guest-{os.getpid()}")  # a script may start several in one second
    options = seat.options(display.value, duration, folder)
    with caching(cache_folder()), records.enrolled() as enrolment:
        options = dataclasses.replace(options, enrolment=enrolment)
        raise typer.Exit(run_guest(options, Joining(invited, name or options.name, post, wishes, proof)))


def _ask_to_sign_in(user: str | None, place: str) -> bytes:
    from net.credentials import pack_credentials

    if not user and not has_terminal():
        raise InputError(f"The host at {place} requires a sign-in. Add --sign-in ID.")
    user = user or typer.prompt(f"The host at {place} requires a sign-in. Your id", err=True)
    return pack_credentials(user, read_password(f"{user}, for the host at {place}"))
