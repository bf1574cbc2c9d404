"""The files in a store's folder, and which of them count.

If the encrypted database exists, it is the store. Each key gives the drills' files a suffix of its own. So a store can
be written again beside itself, one renaming or deletion chooses between the two, and the loser is swept away.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from training.records.database import DATABASE

ENCRYPTED_DATABASE = "records.encrypted.db"
NEXT_DATABASE = "records.next.db"
BUNDLES = "drills"  # a folder
UNFINISHED = "unfinished"  # present while there may be two of everything

# Finished or still under its scratch name. The folder may hold its owner's own files too, which are never deleted.
_BUNDLE = re.compile(r"\.?[A-Za-z0-9-]+(\.\d+)?\.bundle|\.?[A-Za-z0-9-]+\.[0-9a-f]{12}(\.\d+)?\.age")


def database_in(folder: Path) -> Path:
    return folder / ENCRYPTED_DATABASE if (folder / ENCRYPTED_DATABASE).exists() else folder / DATABASE


def bundles_in(folder: Path) -> list[Path]:
    """Under any key."""
    return [path for path in (folder / BUNDLES).glob("*") if _BUNDLE.fullmatch(path.name)]


def sweep(folder: Path, suffix: str) -> None:
    """Removes what a change of encryption has left over. `suffix` is that of the drills' files that count."""
    losers = [path for path in bundles_in(folder) if path.name.partition(".")[2] != suffix]
    for name in {DATABASE, NEXT_DATABASE} - {database_in(folder).name}:
        losers += folder / name, folder / f"{name}-journal"
    remove(losers)
    remove([folder / UNFINISHED])


def remove(paths: Iterable[Path]) -> None:
    folders = set()
    for path in paths:
        if path.is_file():
            path.unlink()
            folders.add(path.parent)
    for folder in folders:
        flush(folder)


def flush(path: Path) -> None:
    """Puts a file's bytes, or a folder's list of names, on the disk. Windows has no such call for a folder."""
    if os.name == "nt" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
