"""The `records` commands in the test's own process, which spares a new Python for each."""

import subprocess

from typer.testing import CliRunner

from files.errors import InputError
from vr_app.cli import app


def records(*arguments, **variables):
    """Gives what `tests.support.musterdeck` would, with no terminal and with these environment variables."""
    result = CliRunner().invoke(app, ["records", *map(str, arguments)], env=variables)
    if isinstance(result.exception, InputError):
        return subprocess.CompletedProcess(arguments, 2, result.stdout, f"{result.stderr}Error: {result.exception}\n")
    if not isinstance(result.exception, SystemExit | None):
        raise result.exception
    return subprocess.CompletedProcess(arguments, result.exit_code, result.stdout, result.stderr)
