"""The options that every command on records takes, and the store that they open."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from files.errors import InputError
from vr_app.cli.records.secret import read_password, read_secret

if TYPE_CHECKING:
    from training.records.store import Store

PASSPHRASE = "MUSTERDECK_PASSPHRASE"

StoreFolder = Annotated[
    Path | None, typer.Option("--store", metavar="DIR", help="The folder of records. Default: in your data folder.")
]
User = Annotated[
    str | None,
    typer.Option("--user", metavar="ID", envvar="MUSTERDECK_USER", help="Who signs in, if the records need it."),
]


def open_records(folder: Path | None, user: str | None = None) -> "Store":
    """Unlocked, and signed in to if it needs that. Use it in a `with`."""
    from training.records.store import is_encrypted, open_store

    store = open_store(folder, read_secret("The records' passphrase", PASSPHRASE) if is_encrypted(folder) else None)
    try:
        if store.access.needs_sign_in:
            if user is None:
                raise InputError(f"{store.folder}: these records need a sign-in. Add --user ID.")
            from training.records.sign_in.accounts import sign_in

            sign_in(store, user, read_password(user))
    except BaseException:
        store.close()
        raise
    return store
