"""Keeping the records safe: encryption, backups, one person's export, and erasure."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from files.errors import InputError
from vr_app.cli.records.existing import open_existing
from vr_app.cli.records.opening import PASSPHRASE, StoreFolder, User, open_records
from vr_app.cli.records.secret import read_secret
from vr_app.cli.terminal import has_terminal, progress_bar, tell, tell_if_moved

if TYPE_CHECKING:
    from training.records.store import Store

_NEW_PASSPHRASE, _EXPORT_PASSPHRASE = "MUSTERDECK_NEW_PASSPHRASE", "MUSTERDECK_EXPORT_PASSPHRASE"

_PersonId = Annotated[str, typer.Argument(metavar="ID", help="The person's id.")]


def encrypt(store: StoreFolder = None, user: User = None) -> None:
    """Encrypt the records and their recordings with a passphrase."""
    with open_records(store, user) as records:
        if records.encrypted:
            raise InputError(f'{records.folder}: is already encrypted. "records passphrase" changes its passphrase.')
        _encrypt(records, PASSPHRASE)
        tell(f"{records.folder} is encrypted. Keep the passphrase safe: without it, nobody can open the records.")


def passphrase(store: StoreFolder = None, user: User = None) -> None:
    """Change the passphrase of encrypted records."""
    with open_existing(store, user) as records:
        if not records.encrypted:
            raise InputError(f'{records.folder}: has no passphrase. "records encrypt" gives it one.')
        _encrypt(records, _NEW_PASSPHRASE)
        tell("The passphrase is changed. Earlier backups keep the old one.")


def decrypt(store: StoreFolder = None, user: User = None) -> None:
    """Take the encryption off the records."""
    from training.records import encryption

    with open_existing(store, user) as records:
        with progress_bar("Decrypting") as progress:
            encryption.decrypt(records, progress)
        tell(f"{records.folder} is no longer encrypted.")


def backup(
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The backup to write.")],
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Copy the records and their recordings into one file, even while they are in use."""
    from training.records.backup import back_up

    with open_existing(store, user) as records:
        tell_if_moved(back_up(records, out))
        tell(f"Wrote {out}. It is {'encrypted with the same passphrase' if records.encrypted else 'not encrypted'}.")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", help="A backup.")],
    store: StoreFolder = None,
    replace: Annotated[bool, typer.Option("--replace", help="Set aside the records that are there.")] = False,
) -> None:
    """Make a folder of records from a backup."""
    from training.records import backup
    from training.records.store import store_folder

    given = read_secret("The backup's passphrase", PASSPHRASE) if backup.is_encrypted_backup(file) else None
    if earlier := backup.restore(file, store_folder(store), given, replace=replace):
        tell(f"The earlier records are now in {earlier}. Delete that folder when you no longer need it.")
    tell(f"Restored the records to {store_folder(store)}.")


def export_person(
    person: _PersonId,
    out: Annotated[Path, typer.Option(metavar="FILE.age", help="The encrypted file to write.")],
    store: StoreFolder = None,
    user: User = None,
) -> None:
    """Write one person's records to a file with a passphrase of its own."""
    from training.records import dossier

    with open_existing(store, user) as records:
        found = records.people.get(person)
        given = read_secret("A passphrase for the export", _EXPORT_PASSPHRASE, twice=True)
        tell_if_moved(dossier.export_person(records, found.id, out, given))
    tell(f'Wrote {out}. "musterdeck records open-export" opens it. Send its passphrase by another way.')


def open_export(
    file: Annotated[Path, typer.Argument(metavar="FILE.age", help="One person's export.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to unpack it into.")],
) -> None:
    """Decrypt and unpack one person's export."""
    from training.records import dossier

    tell_if_moved(dossier.open_export(file, read_secret("The export's passphrase", _EXPORT_PASSPHRASE), out))
    tell(f"Unpacked into {out}, which is not encrypted.")


def erase(
    person: _PersonId,
    store: StoreFolder = None,
    user: User = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Erase one person, and all that the records hold of them, for good."""
    from training.records import erasure

    with open_existing(store, user) as records:
        loss = erasure.preview(records, person)
        tell("\n".join(loss.describe()))
        if not yes and not has_terminal():
            raise InputError("Nothing was erased, as there is no terminal to confirm it in. Add --yes.")
        if not yes and not typer.confirm("Erase them for good?", err=True):
            tell("Nothing was erased.")
            raise typer.Exit(1)
        erasure.erase(records, person)
        _tell_of_copies(records, "erasure")
    tell("Erased. Backups, exports and drills' results folders outside the records are as they were.")


def copies_out_of_reach(records: "Store", deed: str) -> list[str]:
    """A sentence for each."""
    from training.records.backup import copies_beside

    return [
        f"{copy} is a copy that a restoring left, and {deed} does not reach it. Delete it if need be."
        for copy in copies_beside(records.folder)
    ]


def _tell_of_copies(records: "Store", deed: str) -> None:
    for sentence in copies_out_of_reach(records, deed):
        tell(sentence)


def _encrypt(records: "Store", variable: str) -> None:
    from training.records import encryption

    records.access.require_instructor("encrypt the records")
    given = read_secret("The new passphrase", variable, twice=True)
    with progress_bar("Encrypting") as progress:
        encryption.encrypt(records, given, progress)
    _tell_of_copies(records, "this passphrase")
