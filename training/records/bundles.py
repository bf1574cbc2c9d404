"""A drill's files, such as its debrief and recording, kept in the store as one ZIP file that its attempts share.

In an encrypted store it is an age file, and is packed and unpacked in memory, so that it never lies open on the disk.
"""

import contextlib
import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from files.errors import InputError
from files.output import replacing
from training.records.layout import BUNDLES, flush

FILES_KEY = "files-key"  # the setting of an encrypted store that holds the age identity of its files

_DAMAGED = "is damaged. Restore a backup of the records, or delete this file and do without that drill's recording."


def new_key() -> str:
    import pyrage

    return str(pyrage.x25519.Identity.generate())


class Bundles:
    """Knows nothing of who may see what: `Attempts` asks first."""

    def __init__(self, store: Path, key: str | None = None) -> None:
        self.folder = store / BUNDLES
        self.key = key

    @property
    def suffix(self) -> str:
        """Tells the files of one key from those of another."""
        return f"{hashlib.sha256(self.key.encode()).hexdigest()[:12]}.age" if self.key else "bundle"

    def drills(self) -> list[str]:
        return sorted(path.name.partition(".")[0] for path in self.folder.glob(f"[!.]*.{self.suffix}"))

    def path(self, drill: str) -> Path:
        if not re.fullmatch(r"[A-Za-z0-9-]{1,128}", drill):
            raise InputError(f'{self.folder}: "{drill}" cannot name a drill. Restore a backup of the records.')
        return self.folder / f"{drill}.{self.suffix}"

    def keep(self, drill: str, files: Mapping[str, Path]) -> None:
        """`files` are by their names in the bundle, such as "recording/journal.bin"."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", strict_timestamps=False) as bundle:
            for name, path in files.items():
                try:
                    bundle.write(path, name)
                except (FileNotFoundError, PermissionError) as error:
                    raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
        self.write(drill, file.getvalue())

    def fetch(self, drill: str, into: Path) -> None:
        try:
            with self.opened(drill) as bundle:
                bundle.extractall(into)
        except OSError as error:
            raise InputError(f"{self.path(drill)}: cannot be unpacked into {into}: {error.strerror}.") from error

    @contextlib.contextmanager
    def opened(self, drill: str) -> Iterator[zipfile.ZipFile]:
        try:
            with zipfile.ZipFile(io.BytesIO(self.read(drill))) as bundle:
                yield bundle
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise InputError(f"{self.path(drill)}: {_DAMAGED}") from error

    def write(self, drill: str, packed: bytes) -> None:
        """The file is whole and on the disk before it has its name."""
        if self.key:
            import pyrage

            packed = pyrage.encrypt(packed, [pyrage.x25519.Identity.from_str(self.key).to_public()])
        with replacing(self.path(drill)) as scratch:
            scratch.write_bytes(packed)
            flush(scratch)
        flush(self.folder)

    def read(self, drill: str) -> bytes:
        """The bytes of the ZIP file."""
        path = self.path(drill)
        try:
            stored = path.read_bytes()
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
        if not self.key:
            return stored
        import pyrage

        try:
            return bytes(pyrage.decrypt(stored, [pyrage.x25519.Identity.from_str(self.key)]))
        except (pyrage.DecryptError, OSError) as error:
            raise InputError(f"{path}: {_DAMAGED}") from error
