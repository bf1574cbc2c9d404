"""Who has a store open. Its files may be swapped for others only by a program that is alone in it.

The locks are SQLite's, on an empty file: they work alike on every system, and end with their process.
"""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from files.errors import InputError

_LOCK = "in-use.lock"
_PATIENCE_TO_ENTER = 60.0  # s
_PATIENCE_TO_BE_ALONE = 3.0  # s, in which a short command ends


class Presence:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._connection: sqlite3.Connection | None = None
        # A folder that cannot be written to can still be read, and nobody swaps its files.
        with contextlib.suppress(sqlite3.OperationalError):
            self._connection = sqlite3.connect(folder / _LOCK, isolation_level=None, check_same_thread=False)
        self._share()

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        """Others wait to open the store until the block ends."""
        try:
            if not self._take(_PATIENCE_TO_BE_ALONE, "BEGIN EXCLUSIVE"):
                raise InputError(
                    f"{self._folder}: these records are open in another program, such as the station. "
                    "Close that, and try again."
                )
            yield
        finally:
            self._share()

    def _share(self) -> None:
        if not self._take(_PATIENCE_TO_ENTER, "BEGIN", "SELECT * FROM sqlite_master"):
            raise InputError(f"{self._folder}: is being rewritten by another program. Try again when that is done.")

    def _take(self, patience: float, *statements: str) -> bool:
        if not self._connection:
            return True
        try:
            self._connection.rollback()
            for statement in (f"PRAGMA busy_timeout = {patience * 1000:.0f}", "PRAGMA journal_mode = OFF", *statements):
                self._connection.execute(statement).fetchall()
        except sqlite3.Error as error:
            if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
                return False
            raise InputError(f"{self._folder / _LOCK}: cannot be locked: {error}. Delete it, and try again.") from error
        return True
