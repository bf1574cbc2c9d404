"""One person's records, to take away: a ZIP file inside an age file, under a passphrase of its own."""

import io
import zipfile
import zlib
from pathlib import Path

import msgspec
import pyrage

from files.errors import InputError
from files.output import make_room, replacing, set_aside
from training.records.archive import EXPORT, check_label, write_label
from training.records.model import Details
from training.records.passphrases import PassphraseError, checked_new, normal
from training.records.store import Store

_AGE = b"age-encryption.org/v1\n"


def export_person(store: Store, person: str, path: Path, passphrase: str) -> Path | None:
    """Gives the new name of a file that was at `path`. A team drill's files tell of others, so they stay behind."""
    passphrase = checked_new(passphrase)
    store.refuse_inside(path)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        write_label(archive, EXPORT)
        with store.database.reading():
            archive.writestr("records.json", msgspec.json.format(msgspec.json.encode(_records(store, person))))
            alone = [each for each in store.attempts.all(person) if not store.attempts.was_shared(each.id)]
        for attempt in alone:
            if store.attempts.has_files(attempt.id):
                _add_files(store, attempt.drill, archive, f"attempts/{attempt.id}")
    with replacing(path) as scratch:
        scratch.write_bytes(pyrage.passphrase.encrypt(packed.getvalue(), passphrase))
        return set_aside(path)


def open_export(path: Path, passphrase: str, into: Path) -> Path | None:
    """Unpacks it. Gives the folder to which earlier files of the same names were moved."""
    try:
        sealed = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    if not sealed.startswith(_AGE):
        raise InputError(f'{path}: was not made by "musterdeck records export-person". Choose another file.')
    try:
        packed = pyrage.passphrase.decrypt(sealed, normal(passphrase))
    except (pyrage.DecryptError, OSError) as error:
        if "Excessive work" in str(error):  # age times this computer, and gives up on what would take it 16 s
            raise InputError(
                f"{path}: would take this computer too long to unlock. Close other programs, or use a faster computer."
            ) from error
        raise PassphraseError(f"{path}: the passphrase is wrong, or the file is damaged. Try again.") from error
    try:
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            check_label(archive, EXPORT, path)
            earlier = make_room(into, {name.partition("/")[0] for name in archive.namelist()} - {"", ".", ".."})
            archive.extractall(into)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path}: is not a Musterdeck {EXPORT}. Choose another file.") from error
    except OSError as error:
        raise InputError(f"{into}: cannot be written: {error.strerror}.") from error
    return earlier


def _records(store: Store, person: str) -> dict[str, object]:
    amendments, names = store.attempts.all_amendments(person), store.people.names()
    authors = {each.author for several in amendments.values() for each in several if each.author}
    return {
        "person": store.people.get(person)._asdict(),
        "profile": store.people.profile(person),
        "instructors": {author: names[author] for author in sorted(authors)},
        "attempts": [
            {"attempt": each, "details": _details(store, each.id), "amendments": amendments.get(each.id, [])}
            for each in store.attempts.all(person)
        ],
    }


def _details(store: Store, attempt: str) -> Details:
    details = store.attempts.details(attempt)
    return msgspec.structs.replace(details, summary={}) if store.attempts.was_shared(attempt) else details


def _add_files(store: Store, drill: str, archive: zipfile.ZipFile, folder: str) -> None:
    with store.bundles.opened(drill) as bundle:
        for name in bundle.namelist():
            archive.writestr(f"{folder}/{name}", bundle.read(name))
