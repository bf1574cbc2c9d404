"""The files that something was read from, so that it can be read again elsewhere from copies of them alone."""

import contextlib
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Source:
    kind: str  # such as "ship"
    name: str  # as it was asked for
    path: Path
    text: str | None = None  # as it was read; None for a file that is not text
    doubts: tuple[str, ...] = ()  # where it may not have been read as its writer meant


class Trail:
    """What has been located and read so far."""

    def __init__(self) -> None:
        self.located: dict[tuple[str, str], Path] = {}
        self.texts: dict[Path, str] = {}
        self.doubts: dict[Path, tuple[str, ...]] = {}

    def sources(self) -> tuple[Source, ...]:
        return tuple(
            Source(kind, name, path, self.texts.get(path), self.doubts.get(path, ()))
            for (kind, name), path in self.located.items()
        )


trail: ContextVar[Trail | None] = ContextVar("trail", default=None)
copies: ContextVar[Mapping[tuple[str, str], Path] | None] = ContextVar("copies", default=None)


def doubt(path: Path, message: str) -> None:
    """Leaves a warning with the file's `Source`."""
    if (left := trail.get()) and message not in (earlier := left.doubts.get(path, ())):
        left.doubts[path] = (*earlier, message)


@contextlib.contextmanager
def leaving_trail() -> Iterator[Trail]:
    token = trail.set(left := Trail())
    try:
        yield left
    finally:
        trail.reset(token)


@contextlib.contextmanager
def confined_to(files: Mapping[tuple[str, str], Path]) -> Iterator[None]:
    """Within the block `locate` finds these, by kind and name, and shipped files, and takes no name as a path."""
    token = copies.set(files)
    try:
        yield
    finally:
        copies.reset(token)
