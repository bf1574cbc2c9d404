"""A folder of trainee records, opened. All access goes through a Store, which knows who is signed in."""

import contextlib
from pathlib import Path
from typing import Self

from files.errors import InputError
from files.home import data_folder
from training.records.access import Access
from training.records.attempts import Attempts
from training.records.bundles import FILES_KEY, Bundles
from training.records.credentials import Credentials
from training.records.database import Database
from training.records.layout import ENCRYPTED_DATABASE, UNFINISHED, database_in, sweep
from training.records.outbox import Outbox
from training.records.passphrases import PassphraseError
from training.records.people import People
from training.records.presence import Presence
from training.records.schema import migrate

REBUILD_DUE = "rebuild-due"  # a setting, from an erasure until the database is rebuilt


class Store:
    """Each change is on the disk when its call returns. Any thread may use it."""

    def __init__(self, folder: Path, database: Database, bundles: Bundles, presence: Presence) -> None:
        self.folder, self.presence = folder, presence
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
        self.presence.close()

    @property
    def encrypted(self) -> bool:
        return self.database.passphrase is not None

    def refuse_inside(self, path: Path) -> None:
        """For a file that is about to be written. In here, it would escape encryption and erasure."""
        if path.resolve().is_relative_to(self.folder.resolve()):
            raise InputError(f"{path}: lies in the folder of the records. Choose a place outside it.")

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
        return database_in(store_folder(folder)).exists()
    except OSError as error:
        raise InputError(f"{store_folder(folder)}: cannot be read: {error.strerror}.") from error


def is_encrypted(folder: Path | None = None) -> bool:
    """Whether `open_store` needs a passphrase."""
    return has_store(folder) and database_in(store_folder(folder)).name == ENCRYPTED_DATABASE


def open_store(folder: Path | None = None, passphrase: str | None = None) -> Store:
    """Creates the store if there is none, and brings an older one up to date. Nobody is signed in.

    Only an encrypted store looks at the passphrase.
    """
    folder = store_folder(folder)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be used as a folder for records: {error.strerror}. Choose another with --store."
        ) from error
    with contextlib.ExitStack() as opened:
        presence = opened.enter_context(contextlib.closing(Presence(folder)))
        if not is_encrypted(folder):
            passphrase = None
        elif not passphrase:
            raise PassphraseError(f"{folder}: these records are encrypted. Give their passphrase.")
        database = opened.enter_context(contextlib.closing(Database(database_in(folder), passphrase)))
        migrate(database)
        store = Store(folder, database, Bundles(folder), presence)
        store.bundles.key = store.setting(FILES_KEY)
        _finish_rewriting(store)
        with contextlib.suppress(InputError):  # a full or read-only disk must not stop the reading
            rebuild_if_due(store)
        opened.pop_all()
    return store


def rebuild_if_due(store: Store) -> None:
    """secure_delete zeroes erased rows. This also rids the pages of stale copies from when they were split."""
    if due := store.setting(REBUILD_DUE):
        store.database.run("VACUUM")
        store.database.run("DELETE FROM settings WHERE key = ? AND value = ?", REBUILD_DUE, due)


def _finish_rewriting(store: Store) -> None:
    """After a change of encryption that was cut short."""
    if not (store.folder / UNFINISHED).exists():
        return
    with store.writing():  # so that nobody is filing a drill
        try:
            sweep(store.folder, store.bundles.suffix)
        except OSError as error:
            raise InputError(f"{error.filename}: is left over, and cannot be deleted: {error.strerror}.") from error
