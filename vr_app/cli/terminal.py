"""What the commands share: their arguments, and how they speak to the terminal."""

import contextlib
import math
import sys
from collections.abc import Callable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from files.errors import InputError

if TYPE_CHECKING:
    from sim.scenario.model import Scenario

INTERRUPTED = 130  # the exit status after Ctrl-C

_FARTHEST = 1e9  # m, as in files

ScenarioName = Annotated[str, typer.Argument(metavar="SCENARIO", help="A scenario file, or a shipped one's name.")]
ResultsFolder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a drill's results.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="A seed in place of the scenario's.")]


class QualityChoice(StrEnum):
    AUTO = "auto"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


def quality_level(choice: QualityChoice | None) -> str:
    """The saved one, where none is chosen."""
    from vr_app.settings import load_settings

    return choice.value if choice else load_settings().quality


def load_and_warn(name: str, seed: int | None = None) -> "Scenario":
    """Tells where one of the scenario's files may not have been read as its writer meant."""
    from sim.check import reading_warnings
    from sim.scenario.file import load_scenario

    scenario = load_scenario(name, seed)
    for warning in reading_warnings(scenario):
        tell(f"Warning: {warning}")
    return scenario


def tell(message: str) -> None:
    """Notices go to standard error, which leaves standard output to results."""
    print(message, file=sys.stderr, flush=True)


def tell_if_moved(earlier: Path | None) -> None:
    if earlier is not None:
        tell(f"Earlier results are now in {earlier}.")


def parse_point(text: str, option: str) -> tuple[float, float, float]:
    with contextlib.suppress(ValueError):
        x, y, z = (float(part) for part in text.split(","))
        if math.hypot(x, y, z) <= _FARTHEST:
            return x, y, z
    raise InputError(f'{option} must be three numbers as X,Y,Z, such as 12.5,4,1.7, not "{text}".')


def check_seconds(seconds: float, option: str) -> None:
    if not 0 <= seconds < math.inf:
        raise InputError(f"{option} must be a number of seconds, 0 or more, not {seconds:g}.")


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share of the work that is done. The bar shows from the first call."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), redirect_stdout=False, refresh_per_second=4)
    task = bar.add_task(label, total=1.0)

    def report(share: float) -> None:
        bar.start()
        bar.update(task, completed=share)

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()


def has_terminal() -> bool:
    if not (sys.stdin and sys.stdin.isatty()):
        return False
    if sys.platform == "win32":  # where NUL passes for a terminal too, and a script would wait at the prompt for ever
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(ctypes.c_ulong())))
    return True
