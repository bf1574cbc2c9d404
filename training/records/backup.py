"""A backup is one ZIP file of a store's own files, so it is encrypted if the store is, with the same passphrase."""

import contextlib
import glob
import itertools
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from files.errors import InputError
from files.output import replace_patiently, replacing, set_aside
from training.records.archive import BACKUP, check_label, write_label
from training.records.database import DATABASE, Database
from training.records.layout import BUNDLES, ENCRYPTED_DATABASE, flush
from training.records.presence import Presence
from training.records.store import Store, has_store, open_store

_BUNDLE = re.compile(rf"{BUNDLES}/[A-Za-z0-9-]+\.[a-z0-9.]+")


def back_up(store: Store, path: Path) -> Path | None:
    """Others may write meanwhile. Gives the new name of a file that was at `path`."""
    store.access.require_instructor("back up the records")
    store.refuse_inside(path)
    with replacing(path) as scratch, tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as aside:
        snapshot = Path(aside) / store.database.path.name
        try:
            store.database.run("VACUUM INTO ?", str(snapshot))  # SQLCipher gives the copy the same key
        except InputError as error:
            raise InputError(f"{path}: was not written. Check that its disk has room. ({error.__cause__})") from error
        with contextlib.closing(Database(snapshot, store.database.passphrase)) as copy:
            drills = [drill for (drill,) in copy.rows("SELECT DISTINCT drill FROM attempts")]
        scratch.touch(mode=0o600)
        with zipfile.ZipFile(scratch, "w", strict_timestamps=False) as archive:
            write_label(archive, BACKUP)
            archive.write(snapshot, snapshot.name, zipfile.ZIP_STORED if store.encrypted else zipfile.ZIP_DEFLATED)
            for bundle in map(store.bundles.path, drills):
                with contextlib.suppress(FileNotFoundError):  # filed without files, or erased
                    archive.write(bundle, f"{BUNDLES}/{bundle.name}")
        flush(scratch)
        earlier = set_aside(path)
    with contextlib.suppress(OSError):  # some network shares flush no folder
        flush(path.parent)
    return earlier


def copies_beside(folder: Path) -> list[Path]:
    """The records that a restoring set aside, or had unpacked when it was killed. They are the user's to delete."""
    folder = folder.resolve()
    name = glob.escape(folder.name)
    return sorted([*folder.parent.glob(f"{name}.earlier-*"), *folder.parent.glob(f".{name}.restoring-*")])


def is_encrypted_backup(path: Path) -> bool:
    with _opened(path) as archive:
        return ENCRYPTED_DATABASE in archive.namelist()


def restore(path: Path, folder: Path, passphrase: str | None = None, *, replace: bool = False) -> Path | None:
    """Unpacks and checks the backup before it touches `folder`. Gives the new name of the records that it replaced.

    Those may be damaged, so nobody signs in to them. No Store may be open on them.
    """
    if has_store(folder) and not replace:
        raise InputError(f"{folder}: already holds records. Choose another folder, or add --replace to set them aside.")
    try:
        if not has_store(folder) and folder.exists() and any(folder.iterdir()):
            raise InputError(f"{folder}: holds no records, but is not empty. Choose a new folder, or rename this one.")
        folder = folder.resolve()
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}.restoring-") as aside:
            fresh = Path(aside) / "records"
            _unpack(path, fresh)
            _check(path, fresh, passphrase)
            earlier = _vacate(folder)
            try:
                replace_patiently(fresh, folder)
            except BaseException:
                if earlier:
                    earlier.rename(folder)
                raise
        flush(folder.parent)
    except OSError as error:
        raise InputError(f"{folder}: cannot take the backup: {error.strerror}. Choose another folder.") from error
    return earlier


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            check_label(archive, BACKUP, path)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeError) as error:
        raise InputError(f'{path}: is damaged, or was not made by "musterdeck records backup". Try another.') from error


def _unpack(path: Path, folder: Path) -> None:
    folder.mkdir(mode=0o700)
    (folder / BUNDLES).mkdir()
    with _opened(path) as archive:
        for name in archive.namelist():
            if name in (DATABASE, ENCRYPTED_DATABASE) or _BUNDLE.fullmatch(name):
                with archive.open(name) as source, (folder / name).open("wb") as target:
                    shutil.copyfileobj(source, target)  # which checks its CRC
                flush(folder / name)
    flush(folder / BUNDLES)
    flush(folder)


def _check(path: Path, folder: Path, passphrase: str | None) -> None:
    if not has_store(folder):
        raise InputError(f"{path}: holds no records. Try another backup.")
    try:
        with open_store(folder, passphrase) as store:
            sound = store.database.value("PRAGMA integrity_check") == "ok"
    except InputError as error:
        raise type(error)(str(error).replace(str(folder), str(path))) from error
    if not sound:
        raise InputError(f"{path}: the records in it are damaged. Try another backup.")


def _vacate(folder: Path) -> Path | None:
    if not folder.exists():
        return None
    if not any(folder.iterdir()):
        folder.rmdir()
        return None
    with contextlib.closing(Presence(folder)) as presence, presence.alone():
        names = (folder.with_name(f"{folder.name}.earlier-{number}") for number in itertools.count(1))
        earlier = next(name for name in names if not name.exists())
    return folder.rename(earlier)  # after the lock has gone, as Windows renames no folder with an open file
