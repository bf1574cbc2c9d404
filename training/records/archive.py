"""The label in a backup or an export, which says what it is and in which format."""

import zipfile
from pathlib import Path

import msgspec

from files.errors import InputError
from training.records.model import now

BACKUP, EXPORT = "backup of records", "export of one person's records"

_LABEL = "musterdeck.json"
_FORMAT = 1


class _Label(msgspec.Struct):
    format: int
    kind: str
    made: str = ""


def write_label(archive: zipfile.ZipFile, kind: str) -> None:
    archive.writestr(_LABEL, msgspec.json.encode(_Label(_FORMAT, kind, now().isoformat(timespec="seconds"))))


def check_label(archive: zipfile.ZipFile, kind: str, path: Path) -> None:
    try:
        label = msgspec.json.decode(archive.read(_LABEL), type=_Label)
    except (KeyError, msgspec.DecodeError):
        label = None
    if label is None or label.kind != kind:
        raise InputError(f"{path}: is not a Musterdeck {kind}. Choose another file.")
    if label.format > _FORMAT:
        raise InputError(
            f"{path}: format {label.format} is newer than this Musterdeck reads ({_FORMAT}). Upgrade Musterdeck."
        )
