"""Finding the file that a user means by a path or by the name of a shipped one."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from files.errors import InputError, suggest
from files.sources import copies, trail
from files.toml import Names, Table


def locate(name: str, kind: str, shipped: Mapping[str, Path], beside: Path = Path()) -> Path:
    """The file at `name`, taken from the folder `beside`, or else the shipped one of that name."""
    if (own := copies.get()) is None:
        path = _search(name, kind, shipped, beside)
    elif (copy := own.get((kind, name), shipped.get(name))) is None:
        raise InputError(f'the {kind} "{name}" is not among the recording\'s own files, and no other may be used.')
    else:
        path = copy
    if left := trail.get():
        left.located[kind, name] = path
    return path


def locate_for(table: Table, name: str, kind: str, shipped: Mapping[str, Path], beside: Path) -> Path:
    """Likewise for a name that the table gives, so that a refusal says where."""
    try:
        return locate(name, kind, shipped, beside)
    except InputError as error:
        table.fail(str(error))


def _search(name: str, kind: str, shipped: Mapping[str, Path], beside: Path) -> Path:
    # A scenario written on Windows must open on Linux.
    for spelling in (name, name.replace("\\", "/")):
        try:
            if (path := beside / Path(spelling).expanduser()).is_file():
                return path
        except (OSError, RuntimeError):
            continue
    names = Names(kind, shipped)
    if (index := names.find(name)) is not None:
        return shipped[names.names[index]]
    with contextlib.suppress(OSError):
        if name and (beside / name).is_dir():
            raise InputError(f"{beside / name} is a folder. Give the {kind}'s file.")
    if not shipped:
        raise InputError(f"there is no file {beside / name}. Give its path from this file's folder.")
    raise InputError(f'there is no file {beside / name}, and no shipped {kind} "{name}". {suggest(name, shipped)}')
