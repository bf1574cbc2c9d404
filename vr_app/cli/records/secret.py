"""Passphrases and passwords. None is ever an argument, which other users and the shell's history would see."""

import getpass
import os
from pathlib import Path

from files.errors import InputError
from files.text import read_text
from vr_app.cli.terminal import has_terminal


def read_secret(what: str, variable: str, *, twice: bool = False) -> str:
    """From the environment variable, or the file that `variable`_FILE names, or else the terminal."""
    if given := os.environ.get(variable):
        return given
    if file := os.environ.get(f"{variable}_FILE"):
        return read_text(Path(file)).strip()
    if not has_terminal():
        raise InputError(
            f"{what} is needed, and there is no terminal to ask in. Set {variable}, or name a file in {variable}_FILE."
        )
    typed = _ask(what)
    if twice and _ask("Once more") != typed:
        raise InputError("The two differ, so nothing was changed. Try again.")
    return typed


def read_password(user: str) -> str:
    return read_secret(f"The password of {user}", "MUSTERDECK_PASSWORD")


def _ask(what: str) -> str:
    try:
        # Windows gives a character beyond the first 65,536 as its two halves, which this joins.
        return getpass.getpass(f"{what}: ").encode("utf-16", "surrogatepass").decode("utf-16")
    except EOFError:
        raise InputError("Nothing was typed, so nothing was changed.") from None
    except UnicodeDecodeError:
        raise InputError("What was typed is not valid text. Set the terminal to UTF-8.") from None
