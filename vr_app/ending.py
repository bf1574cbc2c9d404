"""What cuts a drill short, and how that is told. None of it may cost the results."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from files.errors import InputError
from files.output import write_text
from vr_app.display import ClosedError, LostError
from vr_app.interrupts import Interrupts

FAULT_REPORT = "fault.txt"
FAILED, UNWRITTEN = 1, 2  # exit statuses


class Ending(NamedTuple):
    message: str = ""
    status: int = 0


def attempt(part: Callable[[], None], interrupts: Interrupts, out: Path) -> Ending | None:
    """Runs a part of the drill, and gives what cut it short, if anything did."""
    try:
        part()
    except KeyboardInterrupt:
        return Ending(interrupts.message, interrupts.status)
    except ClosedError as closed:
        return Ending(str(closed))
    except LostError as lost:
        return Ending(f"{lost} The drill has ended.", FAILED)
    except InputError:
        raise
    except Exception as fault:
        details = traceback.format_exc()
        try:
            write_text(report := out / FAULT_REPORT, details)
        except InputError:
            return Ending(f"A fault in Musterdeck ended the drill.\n{details}", FAILED)
        return Ending(f"A fault in Musterdeck ended the drill: {fault!r}. The details are in {report}.", FAILED)
    return Ending(interrupts.message, interrupts.status) if interrupts.received() else None


def exit_status(ending: Ending | None, interrupts: Interrupts) -> int:
    """A signal counts even if it came after the drill, as whoever sent it wants a station to close too."""
    return interrupts.status if interrupts.received() else ending.status if ending else 0
