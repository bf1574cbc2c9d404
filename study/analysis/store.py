"""Keeps each run as it finishes, so that an analysis can be resumed or extended.

A job's runs lie in a file named after its digest, so those of other inputs or another engine are never met. The file is
JSON Lines: a header, and then runs in the order in which they finished. It is only ever appended to.
"""

import contextlib
from pathlib import Path

import msgspec

from files.errors import InputError
from study.analysis.job import Job, engine
from study.analysis.run import Run

FORMAT = 1
RUNS = "runs"  # the folder's name, among an analysis's results


class _Header(msgspec.Struct):
    format: int
    scenario: str = ""
    engine: str = ""


class Store:
    def __init__(self, out: Path, job: Job) -> None:
        self.path = out / RUNS / f"{job.digest[:20]}.jsonl"
        self.runs: dict[int, Run] = {}  # by seed
        self._scenario = job.files[0].file_name
        try:
            kept = self.path.read_bytes() if self.path.exists() else b""
        except OSError as error:
            raise InputError(f"{self.path}: cannot be read: {error.strerror}.") from error
        for line in kept.splitlines():
            self._read(line)
        if not kept:
            self._lead = msgspec.json.encode(_Header(FORMAT, self._scenario, engine())) + b"\n"
        else:
            self._lead = b"" if kept.endswith(b"\n") else b"\n"

    def has_predecessor(self) -> bool:
        """Whether the folder holds runs of a scenario with the same file name, from other inputs or another engine."""
        for path in set(self.path.parent.glob("*.jsonl")) - {self.path}:
            with contextlib.suppress(OSError, ValueError, msgspec.DecodeError), path.open("rb") as file:
                if msgspec.json.decode(file.readline(), type=_Header).scenario == self._scenario:
                    return True
        return False

    def add(self, run: Run) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(self._lead + msgspec.json.encode(run) + b"\n")
        except OSError as error:
            raise InputError(f"{self.path}: cannot be written: {error.strerror}. The runs so far are kept.") from error
        self._lead = b""
        self.runs[run.seed] = run

    def _read(self, line: bytes) -> None:
        """A line that a crash cut short is passed over, and its run is made again."""
        with contextlib.suppress(ValueError, msgspec.DecodeError):
            if not line.startswith(b'{"format"'):
                run = msgspec.json.decode(line, type=Run)
                self.runs[run.seed] = run
            elif (version := msgspec.json.decode(line, type=_Header).format) > FORMAT:
                raise InputError(
                    f"{self.path}: format {version} is newer than this Musterdeck reads ({FORMAT}). Upgrade Musterdeck."
                )
