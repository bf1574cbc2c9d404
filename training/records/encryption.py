"""Encrypting a store, changing its passphrase, and decrypting it. All three write it again beside itself.

SQLCipher encrypts the database under the passphrase. The drills' files are age files, whose key lies in the database.
Every passphrase gets a new such key, so an old backup and its passphrase open nothing that was filed later.
"""

import contextlib
from collections.abc import Callable

from files.errors import InputError
from files.output import replace_patiently
from training.records.bundles import FILES_KEY, Bundles, new_key
from training.records.database import DATABASE, Database
from training.records.layout import ENCRYPTED_DATABASE, NEXT_DATABASE, UNFINISHED, flush, sweep
from training.records.passphrases import checked_new
from training.records.store import Store

Progress = Callable[[float], None]


def encrypt(store: Store, passphrase: str, progress: Progress | None = None) -> None:
    """Also changes the passphrase of an encrypted store. The store stays open, and nobody else may have it open."""
    _rewrite(store, checked_new(passphrase), progress)


def decrypt(store: Store, progress: Progress | None = None) -> None:
    if not store.encrypted:
        raise InputError(f"{store.folder}: these records are not encrypted, so there is nothing to do.")
    _rewrite(store, None, progress)


def _rewrite(store: Store, passphrase: str | None, progress: Progress | None) -> None:
    store.access.require_instructor("encrypt or decrypt the records")
    folder, key = store.folder, new_key() if passphrase else None
    try:
        with store.database.lock, contextlib.ExitStack() as stack:
            # Of two programs that try at once, each gives up its presence for a moment. This lets only one at a time.
            with store.writing():
                stack.enter_context(store.presence.alone())
            sweep(folder, store.bundles.suffix)
            (folder / UNFINISHED).touch()
            flush(folder)
            try:
                _copy_bundles(store.bundles, Bundles(folder, key), progress)
                _copy_database(store, passphrase, key)
            except BaseException:
                sweep(folder, store.bundles.suffix)
                raise
            # If this is interrupted, the next to open the store sees which one counts, and sweeps.
            _change_over(store, passphrase, key)
            sweep(folder, store.bundles.suffix)
    except OSError as error:
        raise InputError(f"{error.filename or folder}: cannot be written: {error.strerror}.") from error


def _copy_bundles(old: Bundles, new: Bundles, progress: Progress | None) -> None:
    drills = old.drills()
    for done, drill in enumerate(drills, 1):
        new.write(drill, old.read(drill))
        if progress:
            progress(done / len(drills))


def _copy_database(store: Store, passphrase: str | None, key: str | None) -> None:
    path = store.folder / NEXT_DATABASE
    with contextlib.closing(Database(store.database.path, store.database.passphrase, cipher=True)) as source:
        source.run("PRAGMA foreign_keys = OFF")  # the tables are copied in any order
        source.run("ATTACH ? AS next KEY ?", str(path), passphrase or "")
        source.rows("SELECT sqlcipher_export('next')")
        for field in ("application_id", "user_version"):
            source.run(f"PRAGMA next.{field} = {source.value(f'PRAGMA main.{field}')}")
    with contextlib.closing(Database(path, passphrase)) as copy, copy.writing():
        copy.run("DELETE FROM settings WHERE key = ?", FILES_KEY)
        if key:
            copy.run("INSERT INTO settings VALUES (?, ?)", FILES_KEY, key)


def _change_over(store: Store, passphrase: str | None, key: str | None) -> None:
    """The old store counts until the encrypted database appears, is replaced, or goes."""
    folder, database = store.folder, store.database
    database.close()  # Windows renames no open file
    try:
        replace_patiently(folder / NEXT_DATABASE, folder / (ENCRYPTED_DATABASE if passphrase else DATABASE))
        if not passphrase:
            flush(folder)
            (folder / ENCRYPTED_DATABASE).unlink()
    except (OSError, InputError):
        database.open(database.path, database.passphrase)
        raise
    store.bundles.key = key
    database.open(folder / (ENCRYPTED_DATABASE if passphrase else DATABASE), passphrase)
    flush(folder)
