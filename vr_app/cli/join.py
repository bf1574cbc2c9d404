"""`musterdeck join`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from vr_app.cli.drill import AutopilotFlag, DisplayChoice, DisplayFlag, NoMirror, Out, Quality, dated_folder
from vr_app.cli.terminal import check_seconds, tell
from vr_app.cli.wearer import Cap, Heat, Impact, VestSpec, Wearer, WearerName
from vr_app.voice.wishes import Channel, MicrophoneName, OpenMic, OpenMicChoice, RecordVoice, VoiceWishes

Name = Annotated[str | None, typer.Option("--name", metavar="NAME", help="As the others see it. Default: --wearer's.")]
Post = Annotated[str | None, typer.Option("--post", metavar="POST", help="The scenario's post to hold, as a trainee.")]

_Invitation = Annotated[str, typer.Argument(metavar="INVITATION", help="The host's line of text, or a file with it.")]
_Duration = Annotated[float | None, typer.Option(metavar="S", help="Leave after this many simulated seconds aboard.")]
_Seed = Annotated[int | None, typer.Option(metavar="N", help="Has no effect: the seed is the host's.")]


def join(
    invitation: _Invitation,
    name: Name = None,
    post: Post = None,
    display: DisplayFlag = DisplayChoice.AUTO,
    no_mirror: NoMirror = False,
    quality: Quality = None,
    vest: VestSpec = "auto",
    wearer: WearerName = None,
    heat: Heat = None,
    impact: Impact = None,
    cap: Cap = None,
    autopilot: AutopilotFlag = False,
    duration: _Duration = None,
    seed: _Seed = None,
    out: Out = None,
    microphone: MicrophoneName = None,
    channel: Channel = 1,
    open_mic: OpenMic = OpenMicChoice.NEARBY,
    record_voice: RecordVoice = False,
) -> None:
    """Join a team drill. The invitation makes you a trainee, an instructor or an observer."""
    if duration is not None:
        check_seconds(duration, "--duration")
    wishes, voice = Wearer(wearer, heat, impact, cap), VoiceWishes(microphone, channel, open_mic.value, record_voice)
    voice.check()
    from files.cache import caching
    from files.home import cache_folder
    from net.invitation import read_invitation
    from vr_app.start_up import making_what_lasts

    invited = read_invitation(invitation)
    if seed is not None:
        tell("--seed has no effect here, because the world is the host's.")
    with making_what_lasts():
        from vr_app.seat import Options
        from vr_app.settings import load_settings
        from vr_app.team.joining import Joining, run_guest

    level = quality.value if quality else load_settings().quality
    folder = out or dated_folder(Path("results"), f"-guest-{os.getpid()}")  # a script may start several in one second
    options = Options(display.value, not no_mirror, level, vest, wishes, autopilot, duration, folder)
    with caching(cache_folder()):
        raise typer.Exit(run_guest(options, Joining(invited, name or wearer or "", post, voice)))
