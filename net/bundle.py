"""The files of a scenario, which a host offers by their hashes."""

import hashlib
import re
from pathlib import Path

from files.errors import InputError
from net.wire import CHUNK_BYTES, FileEntry, Manifest
from sim.scenario.model import Scenario

MOST_BYTES = 2 * 2**30  # of all a scenario's files

_UNPORTABLE = re.compile(r"[^\w .-]")
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE)  # to Windows, in whatever folder
_LONGEST_NAME = 60  # characters, which is under 255 bytes


class Bundle:
    def __init__(self, scenario: Scenario) -> None:
        if not scenario.sources:
            raise ValueError("only a scenario that was read from a file can be hosted")
        self._contents: dict[str, bytes | Path] = {}
        files = []
        for source in scenario.sources:
            content = source.path if source.text is None else source.text.encode()
            sha256, size = _measure(content)
            self._contents[sha256] = content
            files.append(FileEntry(source.kind, source.name, portable(source.path.name), size, sha256))
        if sum(file.size for file in files) > MOST_BYTES:
            raise InputError(f"{scenario.source}: its files exceed {MOST_BYTES >> 30} GiB. Use smaller hazard videos.")
        self.manifest = Manifest(scenario.name, scenario.seed, scenario.time_limit, tuple(files))

    def chunk(self, sha256: str, offset: int, size: int = CHUNK_BYTES) -> bytes:
        """Empty past the end. Raises KeyError for a file that is not on offer, and OSError for one that has gone."""
        content = self._contents[sha256]
        if isinstance(content, bytes):
            return content[offset : offset + size]
        with content.open("rb") as file:
            file.seek(offset)
            return file.read(size)


def portable(name: str) -> str:
    """A name that is that of a plain file within its folder, on any system."""
    name = _UNPORTABLE.sub("_", name)[-_LONGEST_NAME:].strip(". ")
    return f"_{name}" if not name or _DEVICE.match(name) else name


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _measure(content: bytes | Path) -> tuple[str, int]:
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest(), len(content)
    try:
        return hash_of(content), content.stat().st_size
    except OSError as error:
        raise InputError(f"{content}: cannot be read: {error.strerror}.") from error
