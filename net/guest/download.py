"""Fetches a scenario's files into the cache, where each lies in a folder named by its hash."""

import contextlib
import dataclasses
import os
import secrets
import shutil
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from files.errors import InputError
from files.home import cache_folder
from files.output import replace_patiently
from files.sources import confined_to
from net.bundle import MOST_BYTES, hash_of, portable
from net.wire import Chunk, Fetch, FileEntry, Manifest
from sim.scenario.file import LARGEST_SEED, read_scenario
from sim.scenario.model import Scenario

_SPARE_DISK = 200 * 2**20  # bytes that a download leaves free
_KEPT = 30 * 86_400  # s since a file was last used


class Download:
    """Raises ValueError for what the host does wrong, and InputError if the cache cannot be used."""

    def __init__(self, manifest: Manifest) -> None:
        self._manifest, self._folder = manifest, cache_folder() / "hosted"
        self._total = sum(entry.size for entry in manifest.files)
        if self._total > MOST_BYTES or manifest.seed > LARGEST_SEED:
            raise ValueError("its scenario is too large")
        self._part = self._folder / f"{secrets.token_hex(8)}.part"  # other guests may be fetching the same file
        self._offset = 0
        with self._using_cache():
            self._folder.mkdir(parents=True, exist_ok=True)
            entries = {self._path(entry): entry for entry in manifest.files}
            self._missing = deque(entry for entry in entries.values() if not self._has(entry))
            self._forget_old()
            if (needed := self._left()) and needed + _SPARE_DISK > shutil.disk_usage(self._folder).free:
                raise InputError(f"{self._folder}: the disk lacks room for the host's {needed >> 20} MiB. Free some.")

    @property
    def progress(self) -> float:
        return 1 - self._left() / max(self._total, 1)

    def wanted(self) -> Fetch | None:
        """None when all is here."""
        return Fetch(self._missing[0].digest, self._offset) if self._missing else None

    def take(self, chunk: Chunk) -> None:
        if self.wanted() != Fetch(chunk.digest, chunk.offset):
            raise ValueError("it sent a piece of a file that was not asked for")
        entry, end = self._missing[0], chunk.offset + len(chunk.data)
        if end > entry.size or (not chunk.data and end < entry.size):
            raise ValueError(f"{portable(entry.file_name)} is not of the size that it said")
        with self._using_cache():
            with self._part.open("ab") as file:
                file.write(chunk.data)
            self._offset = end
            if end == entry.size:
                self._store(entry)

    def scenario(self) -> Scenario:
        """Whatever paths it names, it is read from the fetched files and shipped ones alone."""
        manifest = self._manifest
        with confined_to({(entry.kind, entry.name): self._path(entry) for entry in manifest.files}):
            scenario = read_scenario(self._path(manifest.files[0]), manifest.seed)
        return dataclasses.replace(scenario, name=manifest.name, time_limit=manifest.time_limit)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._part.unlink()

    def _left(self) -> int:
        return sum(entry.size for entry in tuple(self._missing)) - self._offset

    def _path(self, entry: FileEntry) -> Path:
        return self._folder / entry.digest / portable(entry.file_name)  # the wire lets only hex digits into a digest

    def _has(self, entry: FileEntry) -> bool:
        path = self._path(entry)
        if not path.is_file() or hash_of(path) != entry.digest:
            return False
        os.utime(path.parent)
        return True

    def _store(self, entry: FileEntry) -> None:
        if hash_of(self._part) != entry.digest:
            raise ValueError(f"{portable(entry.file_name)} is not the file that it offered")
        if self._has(entry):  # another guest was quicker, and on Windows its open file cannot be replaced
            self._part.unlink()
        else:
            self._path(entry).parent.mkdir(exist_ok=True)
            replace_patiently(self._part, self._path(entry))
        self._missing.popleft()
        self._offset = 0

    def _forget_old(self) -> None:
        for path in self._folder.iterdir():
            with contextlib.suppress(OSError):
                if path.stat().st_mtime < time.time() - _KEPT:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()

    @contextlib.contextmanager
    def _using_cache(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"{self._folder}: cannot hold the host's files: {error.strerror}. "
                "Set MUSTERDECK_DATA to a folder that can."
            ) from error
