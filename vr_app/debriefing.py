"""The debrief at the end of a drill. It comes after the results and the recording, so no fault in it can cost those."""

import contextlib
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from files.errors import InputError
from files.output import write_text
from training.debrief.names import DEBRIEF_FILES, PAGE
from training.recording import open_recording
from vr_app.cli.terminal import tell
from vr_app.waiting import Progress

if TYPE_CHECKING:
    from training.assessment import Assessment
    from training.debrief.facts import Facts

_FAULT_REPORT = "debrief-fault.txt"
DEBRIEFING_FILES = (*DEBRIEF_FILES, _FAULT_REPORT)

_PATIENCE = 8.0  # s, after which the bot's run is left to `musterdeck debrief`


def debrief_drill(folder: Path, interrupted: Callable[[], bool], progress: Progress | None = None) -> None:
    """Raises nothing: it tells what went wrong."""
    tell("Writing the debrief...")
    deadline, shown = time.monotonic() + _PATIENCE, progress or Progress()
    shown.begin("Writing the debrief")

    def give_up() -> bool:
        shown.begin("Writing the debrief, for which a bot plays the same drill")
        return interrupted() or shown.interrupted or time.monotonic() > deadline

    try:
        from training.debrief.writing import write_debrief  # a drill's start need not wait for it

        log = open_recording(folder).log()
        facts = write_debrief(log, folder, give_up)
    except KeyboardInterrupt:
        tell(f'The debrief was interrupted. "musterdeck debrief {folder}" writes it.')
    except InputError as error:
        tell(f"The debrief was not finished. {error}")
        tell(f'Once that is mended, "musterdeck debrief {folder}" writes it. --out chooses another folder.')
    except Exception as fault:
        tell(f"A fault in Musterdeck stopped the debrief: {fault!r}. The drill's results are safe.")
        with contextlib.suppress(InputError):
            write_text(folder / _FAULT_REPORT, traceback.format_exc())
            tell(f"The details are in {folder / _FAULT_REPORT}.")
    else:
        announce_everyone(facts, folder)


def announce_everyone(facts: "Facts", folder: Path) -> None:
    if facts.team is None:
        announce(facts.assessment, folder)
        return
    for name, assessment in (*((each.name, each.assessment) for each in facts.trainees), ("The team", facts.team)):
        _print_result(name, assessment)
    tell(f"The debrief is {folder / PAGE}.")


def announce(assessment: "Assessment", folder: Path) -> None:
    _print_result(assessment.title, assessment)
    tell(f"The debrief is {folder / PAGE}.")


def _print_result(name: str, assessment: "Assessment") -> None:
    if assessment.scored:
        print(f"{name}: {assessment.result.lower()}.")
    for error in assessment.critical_errors:
        print(f"Critical error: {error.text}")
