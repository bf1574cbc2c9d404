"""The connection to a store's SQLite file: transactions, and its faults in plain words.

It keeps a rollback journal and no write-ahead log. So a store at rest is one file, it can be created by two processes
at once, and what is deleted lingers in no log.
"""

import contextlib
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from files.errors import InputError
from training.records.passphrases import PassphraseError, normal

DATABASE = "records.db"

_PATIENCE = 60.0  # s, for another writer
_PRAGMAS = ("foreign_keys = ON", "secure_delete = ON", "synchronous = EXTRA", "temp_store = MEMORY")
_DAMAGED = "is damaged, or holds no records. Restore a backup, or choose another folder with --store."
_MENDS = {
    sqlite3.SQLITE_BUSY: "is kept busy by another program. Try again when that has finished.",
    sqlite3.SQLITE_READONLY: "cannot be written to. Check the permissions of the file and its folder.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check the permissions of the file and its folder.",
    sqlite3.SQLITE_FULL: "cannot grow, as the disk is full. Make room, and try again.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check the disk, and that it has room.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


def _driver(cipher: bool) -> Any:
    """SQLCipher's module has the interface of sqlite3, but classes of its own. A plain store never loads it."""
    if not cipher:
        return sqlite3
    import sqlcipher3

    return sqlcipher3


class Database:
    """Any thread may use it, and they take turns. It knows nothing of who may see what."""

    def __init__(self, path: Path, passphrase: str | None = None, *, cipher: bool = False) -> None:
        """`cipher` opens even a plain file with SQLCipher."""
        self.lock = threading.RLock()
        self.open(path, passphrase, cipher=cipher)

    def open(self, path: Path, passphrase: str | None, *, cipher: bool = False) -> None:
        """The one place where a store's database is opened. After `close`, it may be another."""
        self.path, self.passphrase = path, passphrase
        self._driver = _driver(cipher or bool(passphrase))
        with self._explained():
            self.connection: sqlite3.Connection = self._driver.connect(
                str(path), timeout=_PATIENCE, isolation_level=None, check_same_thread=False
            )
        try:
            if passphrase:
                self._unlock(passphrase)
            for pragma in _PRAGMAS:
                self.run(f"PRAGMA {pragma}")
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self.lock:
            self.connection.close()

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self.lock, self._explained():
            return self.connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def run(self, sql: str, *values: object) -> int:
        """Gives the number of rows that changed. Outside a transaction, the change is committed."""
        with self.lock, self._explained():
            return self.connection.execute(sql, values).rowcount

    def writing(self) -> contextlib.AbstractContextManager[None]:
        """All of the block's changes are kept, or none. Other writers wait. Blocks may nest."""
        return self._transaction("BEGIN IMMEDIATE")

    def reading(self) -> contextlib.AbstractContextManager[None]:
        """The block sees one state of the store. It must not write."""
        return self._transaction("BEGIN")

    def _unlock(self, passphrase: str) -> None:
        self.run("PRAGMA cipher_log_level = NONE")  # or it tells standard error of each page that it cannot read
        quoted = normal(passphrase).replace("'", "''")  # a pragma takes no parameters
        self.run(f"PRAGMA key = '{quoted}'")
        with self._explained():
            try:
                self.connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
            except self._driver.Error as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
                    raise PassphraseError(
                        f"{self.path.parent}: the passphrase is wrong, and nothing was changed. Try again. "
                        "If you are sure of it, the records are damaged: restore a backup."
                    ) from None
                raise

    @contextlib.contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self.lock:
            nested = self.connection.in_transaction
            undo: Sequence[str] = ("ROLLBACK TO nested", "RELEASE nested") if nested else ("ROLLBACK",)
            self.run("SAVEPOINT nested" if nested else begin)
            try:
                yield
                self.run("RELEASE nested" if nested else "COMMIT")
            except BaseException:
                if self.connection.in_transaction:  # after some faults, SQLite has rolled back by itself
                    for statement in undo:
                        self.run(statement)
                raise

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except self._driver.Error as error:
            if mend := _MENDS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise InputError(f"{self.path}: {mend}") from error
            raise
        except UnicodeEncodeError as error:
            raise InputError("Something that you gave is not valid text. Set the terminal to UTF-8.") from error
