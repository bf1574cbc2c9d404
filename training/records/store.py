"""A folder of trainee records, opened. All access goes through a Store, which knows who is signed in."""

import contextlib
from pathlib import Path
from typing import Self

from files.errors import InputError
from files.home import data_folder
from training.records.access import Access
from training.records.attempts import Attempts
from training.records.bundles import Bundles
from training.records.credentials import Credentials
from training.records.database import DATABASE, Database
from training.records.outbox import Outbox
from training.records.people import People
from training.records.schema import migrate


class Store:
    """Each change is on the disk when its call returns. Any thread may use it."""

    def __init__(self, folder: Path, database: Database, bundles: Bundles) -> None:
        self.folder = folder
        # These two ask no questions. They are for this package's own work, after it has asked `access`.
        self.database, self.bundles = database, bundles
        self.access = Access(database)
        self.people = People(database, self.access)
        self.attempts = Attempts(database, self.access, self.people, bundles)
        self.credentials = Credentials(database, self.access, self.people)
        self.outbox = Outbox(database, self.access)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def writing(self) -> contextlib.AbstractContextManager[None]:
        """Makes one transaction of several changes."""
        return self.database.writing()

    def setting(self, key: str) -> str | None:
        """Needs no sign-in, since signing in reads some. "store-id" is always there: 32 random hexadecimal digits."""
        found: str | None = self.database.value("SELECT value FROM settings WHERE key = ?", key)
        return found

    def set_setting(self, key: str, value: str | None) -> None:
        """None takes it away."""
        with self.writing():
            self.access.require_instructor("change the records' settings")
            self.database.run("DELETE FROM settings WHERE key = ?", key)
            if value is not None:
                self.database.run("INSERT INTO settings VALUES (?, ?)", key, value)


def store_folder(given: Path | None = None) -> Path:
    return data_folder() / "records" if given is None else given


def has_store(folder: Path | None = None) -> bool:
    try:
        return (store_folder(folder) / DATABASE).exists()
    except OSError as error:
        raise InputError(f"{store_folder(folder)}: cannot be read: {error.strerror}.") from error


def open_store(folder: Path | None = None, passphrase: str | None = None) -> Store:
    """Creates the store if there is none, and brings an older one up to date. Nobody is signed in."""
    folder = store_folder(folder)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be used as a folder for records: {error.strerror}. Choose another with --store."
        ) from error
    database = Database(folder / DATABASE, passphrase)
    try:
        migrate(database)
    except BaseException:
        database.close()
        raise
    return Store(folder, database, Bundles(folder, passphrase))
