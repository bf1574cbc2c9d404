"""`musterdeck debrief`."""

from pathlib import Path
from typing import Annotated

import typer

from vr_app.cli.terminal import ResultsFolder, tell, tell_if_moved

_Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Another folder for the debrief.")]
_NoBot = Annotated[bool, typer.Option("--no-bot", help="Leave out the bot's run of the same seed, which takes time.")]


def debrief(results: ResultsFolder, out: _Out = None, no_bot: _NoBot = False) -> None:
    """Write a drill's debrief again, from its recording."""
    from files.output import make_room
    from training.debrief.names import DEBRIEF_FILES
    from training.debrief.writing import write_debrief
    from training.recording import RECORDING, open_recording
    from vr_app.debriefing import announce_everyone

    recording = open_recording(results)
    home = recording.folder.parent if recording.folder.name == RECORDING else recording.folder
    tell("Writing the debrief...")
    log = recording.log()
    if out and out.resolve() != home.resolve():  # a debrief there is of another drill
        tell_if_moved(make_room(out, DEBRIEF_FILES))
    announce_everyone(write_debrief(log, out or home, lambda: no_bot), out or home)
