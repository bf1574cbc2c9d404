"""Stores a drill that has ended. If its own disk is full, it is rescued to another."""

import contextlib
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from files.errors import InputError
from files.home import data_folder
from sim.results import describe, summarise, write_results
from sim.world import World
from training.recording import Recorder
from vr_app.cli.terminal import tell


class Stored(NamedTuple):
    summary: dict[str, Any]
    folder: Path  # that has the most of the drill
    as_asked: bool  # False if the results could not be written in the folder that was chosen


def store(world: World, recorder: Recorder, folder: Path, extra: Mapping[str, object]) -> Stored:
    """Closes the recorder and writes the results. If no disk takes them, they are printed before it raises."""
    recorder.close(extra)
    if recorder.trouble:
        tell(recorder.trouble)
    try:
        stored = Stored(write_results(world, folder, extra), folder, as_asked=True)
    except InputError as error:
        tell(str(error))
        if rescued := _rescue(world, recorder, folder, extra):
            return rescued
        print(describe(summarise(world)))
        raise InputError(
            f'{folder}: no disk took the results. Make room, and "musterdeck debrief {folder}" gives what was recorded.'
        ) from error
    if not recorder.is_all_written and (rescued := _rescue(world, recorder, folder, extra)):
        return rescued._replace(as_asked=True)
    return stored


def _rescue(world: World, recorder: Recorder, chosen: Path, extra: Mapping[str, object]) -> Stored | None:
    """To the user's own data, or else among the temporary files."""
    for parent in (data_folder() / "rescued", None):
        with contextlib.suppress(OSError, InputError), contextlib.ExitStack() as undo:
            if parent:
                parent.mkdir(parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(prefix=f"{chosen.name}-", dir=parent))
            undo.callback(shutil.rmtree, folder, ignore_errors=True)
            recorder.copy_to(folder)
            summary = write_results(world, folder, extra)
            undo.pop_all()
            tell(f"The whole recording and the results were rescued to {folder}. Move them to where they belong.")
            return Stored(summary, folder, as_asked=False)
    return None
