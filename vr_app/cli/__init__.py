"""The command line.

Each command imports what it needs only when it runs, so that `--help` is quick and `simulate` loads no graphics.
"""

import errno
import io
import sys
from typing import Annotated

import typer

from files.errors import InputError
from vr_app.cli import (
    analyse,
    calibrate,
    check,
    debrief,
    doctor,
    drill,
    hazard,
    host,
    join,
    lesson,
    records,
    replay,
    serve_crowd,
    ship,
    shot,
    simulate,
    station,
    validate,
    vest,
    vest_find,
)
from vr_app.cli.kernel_cache import room_for_kernels
from vr_app.cli.terminal import tell
from vr_app.interrupts import catch_interrupts

_BAD_INPUT = 2

app = typer.Typer(
    help="Musterdeck trains ship crews in evacuation.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(drill.drill)
app.command()(station.station)
app.command()(host.host)
app.command()(join.join)
app.command()(debrief.debrief)
app.command()(replay.replay)
app.command()(simulate.simulate)
app.command()(serve_crowd.serve_crowd)
app.command()(check.check)
app.command()(shot.shot)
app.command()(validate.validate)
app.command()(analyse.analyse)
app.command()(calibrate.calibrate)
app.command()(doctor.doctor)
app.add_typer(hazard.app, name="hazard")
app.add_typer(lesson.app, name="lesson")
app.add_typer(records.app, name="records")
app.add_typer(ship.app, name="ship")
vest.app.command()(vest_find.find)
app.add_typer(vest.app, name="vest")


def _show_version(asked: bool) -> None:
    if asked:
        from files.report import product_version

        print(f"musterdeck {product_version()}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected on Windows, it has a code page that lacks most of the letters that a name may hold.
        sys.stdout.reconfigure(errors="backslashreplace")
    with catch_interrupts(in_background=False) as interrupts:
        try:
            with room_for_kernels():
                app(prog_name="musterdeck")
        except BaseException as error:
            # typer takes every signal for Ctrl-C, and a library may turn one into an error of its own.
            if interrupts.received() and not (isinstance(error, SystemExit) and error.code == 0):
                sys.exit(interrupts.status)
            if isinstance(error, OSError) and error.errno == errno.ENOSPC:  # as when numba keeps what it has compiled
                tell(f"Error: {error.filename or 'a file'} cannot be written, as its disk is full. Make room on it.")
            elif isinstance(error, InputError):
                tell(f"Error: {error}")
            else:
                raise
            sys.exit(_BAD_INPUT)
