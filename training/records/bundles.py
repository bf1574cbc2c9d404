"""A drill's files, such as its debrief and recording, kept in the store as one ZIP file that its attempts share."""

import contextlib
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO

from files.errors import InputError
from files.output import replacing

BUNDLES = "drills"  # the folder's name, in the store


class Bundles:
    """Knows nothing of who may see what: `Attempts` asks first."""

    def __init__(self, store: Path, passphrase: str | None = None) -> None:
        self.folder = store / BUNDLES
        self._passphrase = passphrase

    def path(self, drill: str) -> Path:
        if not re.fullmatch(r"[A-Za-z0-9-]{1,128}", drill):
            raise InputError(f'{self.folder}: "{drill}" cannot name a drill. Restore a backup of the records.')
        return self.folder / f"{drill}.bundle"

    def keep(self, drill: str, files: Mapping[str, Path]) -> None:
        """`files` are by their names in the bundle, such as "recording/journal.bin"."""
        with self._writing(self.path(drill)) as file, zipfile.ZipFile(file, "w", strict_timestamps=False) as bundle:
            for name, path in files.items():
                try:
                    bundle.write(path, name)
                except (FileNotFoundError, PermissionError) as error:
                    raise InputError(f"{path}: cannot be read: {error.strerror}.") from error

    def fetch(self, drill: str, into: Path) -> None:
        path = self.path(drill)
        try:
            with self._reading(path) as file, zipfile.ZipFile(file) as bundle:
                bundle.extractall(into)
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise InputError(f"{path}: is damaged. Restore a backup of the records.") from error
        except OSError as error:
            raise InputError(f"{path}: cannot be unpacked into {into}: {error.strerror}.") from error

    @contextlib.contextmanager
    def _writing(self, path: Path) -> Iterator[IO[bytes]]:
        """The file is whole and on the disk before it has its name. It need not be seekable."""
        with replacing(path) as scratch, scratch.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())

    @contextlib.contextmanager
    def _reading(self, path: Path) -> Iterator[IO[bytes]]:
        """The file must be seekable."""
        with path.open("rb") as file:
            yield file
