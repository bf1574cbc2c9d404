"""A scenario with all the files that it reads, so that any process on any computer can run it with any seed."""

import contextlib
import functools
import hashlib
import re
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple, Self

import msgspec

from files.cache import caching
from files.errors import InputError
from files.output import replacing
from files.sources import confined_to
from sim.scenario.file import read_scenario
from sim.scenario.model import Scenario
from sim.world import World
from study.analysis.run import Run, measure_run

_ROOT = Path(__file__).parents[2]
_TABLES = ("assets/behaviour/*.toml", "assets/effects/*.toml", "assets/roles/*.toml")
_ENGINE_FILES = ("files/*.py", "sim/**/*.py", "study/analysis/run.py", *_TABLES)
_ENGINE_LIBRARIES = ("musterdeck", "numba", "numpy", "shapely")
_UNPORTABLE = re.compile(r"[^\w .-]")


@functools.cache
def engine() -> str:
    """Names all that decides a run's figures, besides its files, its seed and the platform."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(_ROOT).as_posix() for glob in _ENGINE_FILES for path in _ROOT.glob(glob)):
        digest.update((_ROOT / name).read_bytes().replace(b"\r\n", b"\n"))
    versions = []
    for library in _ENGINE_LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions.append(f"{library} {metadata.version(library)}")
    return ", ".join([*versions, f"source {digest.hexdigest()[:12]}"])


class _File(msgspec.Struct, frozen=True):
    kind: str
    name: str  # by which the scenario asks for it
    origin: str  # where the user has it, for messages
    file_name: str  # a ship or a role may be called after its file
    contents: bytes


class Job(msgspec.Struct, frozen=True):
    files: tuple[_File, ...]  # the scenario's own is the first
    digest: str  # of the files and the engine: runs with the same digest and seed are the same

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        files, digest = [], hashlib.sha256(engine().encode())
        for source in scenario.sources:
            try:
                contents = source.path.read_bytes() if source.text is None else source.text.encode()
            except OSError as error:
                raise InputError(f"{source.path}: cannot be read: {error.strerror}.") from error
            files.append(_File(source.kind, source.name, str(source.path), source.path.name, contents))
            digest.update(hashlib.sha256(contents).digest())
        return cls(tuple(files), digest.hexdigest())

    def unpack(self, scratch: Path) -> "UnpackedJob":
        paths, origins = {}, {}
        for number, file in enumerate(self.files):
            path = scratch / self.digest[:16] / str(number) / _UNPORTABLE.sub("_", file.file_name)
            with replacing(path) as copy:
                copy.write_bytes(file.contents)
            paths[file.kind, file.name], origins[str(path)] = path, file.origin
        return UnpackedJob(paths, origins, scratch / "cache")


class UnpackedJob(NamedTuple):
    """A job on this computer's disk. It is small, so it can go to a process with each seed."""

    paths: dict[tuple[str, str], Path]
    origins: dict[str, str]
    cache: Path  # of what is slow to work out from the ship

    def prepare(self, seed: int) -> None:
        """Builds the ship and compiles the kernels, which every process on this computer then finds on the disk."""
        with self._scenario(seed) as scenario, World(scenario):
            pass

    def run(self, seed: int) -> Run:
        with self._scenario(seed) as scenario:
            return measure_run(scenario)

    @contextlib.contextmanager
    def _scenario(self, seed: int) -> Iterator[Scenario]:
        """It is read anew for each seed, because its events may draw on the seed."""
        try:
            with caching(self.cache), confined_to(self.paths):
                yield read_scenario(next(iter(self.paths.values())), seed)
        except InputError as error:
            message = str(error)
            for copy, origin in self.origins.items():
                message = message.replace(copy, origin)
            raise InputError(f"{message} (With seed {seed}.)") from None
