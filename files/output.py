"""Writing results, so that a reader never sees half a file and earlier results are never lost."""

import contextlib
import csv
import itertools
import os
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from files.errors import InputError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_HELD_OPEN = (5, 32)  # Windows's ERROR_ACCESS_DENIED and ERROR_SHARING_VIOLATION
_WAITS = (0.01, 0.04, 0.15, 0.3, 0.5)  # s


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path with the same suffix, which takes the place of `path` if the block succeeds."""
    scratch = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        replace_patiently(scratch, path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}.") from error
    except InputError as error:
        if str(scratch) in str(error):  # the block has written through a `replacing` of its own
            raise InputError(str(error).replace(str(scratch), str(path))) from error
        raise
    finally:
        with contextlib.suppress(OSError):
            scratch.unlink()


def replace_patiently(scratch: Path, path: Path) -> None:
    """Windows refuses while any program has either file open, as a virus scanner does for a moment with a new one."""
    for wait in _WAITS:
        try:
            scratch.replace(path)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _HELD_OPEN:
                raise
            time.sleep(wait)
    raise InputError(f"{path}: cannot be replaced. Close any program that has it open, or choose another name.")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def as_text(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], encoding: str = "utf-8") -> None:
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        for row in rows:
            writer.writerow(map(as_text, row))


def make_room(folder: Path, names: Iterable[str]) -> Path | None:
    """Creates the folder, and moves any of these files in it to a new `earlier-N` inside, which it returns."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise InputError(f"{folder}: cannot be written to. Choose another folder.")
        present = [folder / name for name in names if (folder / name).exists()]
        if not present:
            return None
        earlier = _first_free(folder / f"earlier-{number}" for number in itertools.count(1))
        earlier.mkdir()
        for path in present:
            path.rename(earlier / path.name)
    except OSError as error:
        raise InputError(f"{folder}: cannot be used as a folder for results: {error.strerror}.") from error
    return earlier


def set_aside(path: Path) -> Path | None:
    """Renames an existing file to `NAME.earlier-N.SUFFIX`, which it returns."""
    if not path.exists():
        return None
    if not path.is_file():
        raise InputError(f"{path}: is not a file. Give a file's name.")
    earlier = _first_free(path.with_stem(f"{path.stem}.earlier-{number}") for number in itertools.count(1))
    try:
        return path.rename(earlier)
    except OSError as error:
        raise InputError(f"{path}: already exists and cannot be renamed: {error.strerror}.") from error


def _first_free(paths: Iterable[Path]) -> Path:
    return next(path for path in paths if not path.exists())
