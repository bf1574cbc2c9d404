"""For the commands that must not take a mistyped --store for records with nobody in them."""

from pathlib import Path
from typing import TYPE_CHECKING

from files.errors import InputError
from vr_app.cli.records.opening import open_records

if TYPE_CHECKING:
    from training.records.store import Store


def open_existing(folder: Path | None, user: str | None) -> "Store":
    from training.records.store import has_store, store_folder

    if not has_store(folder):
        raise InputError(
            f"{store_folder(folder)}: holds no records. Name their folder with --store, "
            'or start them with "musterdeck records import ROSTER.csv".'
        )
    return open_records(folder, user)
