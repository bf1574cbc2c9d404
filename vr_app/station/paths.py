"""Paths as an instructor types or pastes them."""

import contextlib
import os
from pathlib import Path

from files.errors import InputError


def path_from(typed: str, what: str) -> Path:
    if not (text := _unquoted(typed)):
        raise InputError(f"Type or paste the path of {what} first.")
    with contextlib.suppress(RuntimeError):  # from a "~" that names no home
        return Path(text).expanduser()
    return Path(text)


def file_to_write(typed: str, usual: Path) -> Path:
    """What is left out is as in `usual`: all of it, the file's name after a folder, or the name's ending."""
    if not (text := _unquoted(typed)):
        return usual
    path = path_from(text, "the file")
    if text.endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112 (`is_dir` raises for a name that is too long)
        return path / usual.name
    return path if path.suffix else path.with_name(path.name + usual.suffix)


def where_it_went(earlier: Path | None) -> str:
    """Of a file that was set aside, to follow another sentence."""
    return f" The file that was there is now {earlier.name}." if earlier else ""


def _unquoted(typed: str) -> str:
    """A file manager's "copy as path" adds quotes."""
    return typed.strip().strip("\"'")
