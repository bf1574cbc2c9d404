"""A recording's folder: its manifest, and a copy of each file that the scenario was read from."""

import dataclasses
import re
import shutil
import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec

from files.errors import InputError
from files.output import replacing, write_text
from files.report import product_version
from files.sources import confined_to
from files.text import read_text
from sim.scenario.file import LARGEST_SEED, read_scenario
from sim.scenario.groups import MOST_PEOPLE
from sim.scenario.model import Scenario
from sim.world import World

FORMAT = 1
RECORDING = "recording"  # the folder's name, among a drill's results
MANIFEST, JOURNAL = "recording.json", "journal.bin"

_UNPORTABLE = re.compile(r"[^\w .-]")


class _Version(msgspec.Struct):
    format: int


class _Copy(msgspec.Struct):
    kind: str
    name: str  # by which the scenario asks for it
    file: str  # within the folder


class Manifest(msgspec.Struct):
    format: int
    name: str
    seed: Annotated[int, msgspec.Meta(ge=0, le=LARGEST_SEED)]
    time_limit: Annotated[float, msgspec.Meta(ge=0, le=86_400)]
    avatars: Annotated[int, msgspec.Meta(ge=0, le=64)]
    spare: Annotated[int, msgspec.Meta(ge=0, le=MOST_PEOPLE)]
    files: Annotated[list[_Copy], msgspec.Meta(min_length=1)]  # the scenario's own is the first
    team: bool = False
    id: str = ""  # random, to tell apart two drills that went alike
    began: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    version: str = ""  # of Musterdeck
    autopilot: list[int] = []  # the avatars that an autopilot played


def write_folder(world: World, folder: Path) -> None:
    scenario, copies = world.scenario, []
    if not scenario.sources:
        raise ValueError("only a scenario that was read from a file can be recorded")
    for number, source in enumerate(scenario.sources):
        # Each has a folder of its own and keeps its name, since a ship or a role may be called after its file.
        file = f"files/{number}/{_UNPORTABLE.sub('_', source.path.name)}"
        if source.text is None:
            with replacing(folder / file) as scratch:
                shutil.copyfile(source.path, scratch)
        else:
            write_text(folder / file, source.text)
        copies.append(_Copy(source.kind, source.name, file))
    manifest = Manifest(
        FORMAT,
        scenario.name,
        scenario.seed,
        scenario.time_limit,
        len(world.trainees),
        world.spare,
        copies,
        bool(world.team),
        uuid.uuid4().hex,
        datetime.now(UTC),
        product_version(),
    )
    _write_manifest(folder, manifest)


def note_autopilot(folder: Path, avatars: Iterable[int]) -> None:
    """So that what it did is never taken for a person's doing, however late the drill is filed."""
    _write_manifest(folder, msgspec.structs.replace(read_manifest(folder), autopilot=sorted(avatars)))


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    write_text(folder / MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)).decode() + "\n")


def find_folder(given: Path) -> Path:
    """Takes a drill's results, the recording among them, or a file of the recording."""
    if (given / RECORDING / MANIFEST).exists():
        return file_within(given, f"{RECORDING}/{MANIFEST}").parent
    for folder in (given, *([given.parent] if given.name in (MANIFEST, JOURNAL) else [])):
        if (folder / MANIFEST).exists():
            return folder
    raise InputError(f"{given}: holds no recording. Give the folder of a drill's results.")


def read_manifest(folder: Path) -> Manifest:
    text = read_text(path := file_within(folder, MANIFEST))
    try:
        if (version := msgspec.json.decode(text, type=_Version).format) > FORMAT:
            raise InputError(
                f"{path}: format {version} is newer than this Musterdeck reads ({FORMAT}). Upgrade Musterdeck."
            )
        return msgspec.json.decode(text, type=Manifest)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: is damaged: {error}. Copy the recording again.") from error


def read_recorded_scenario(folder: Path, manifest: Manifest) -> Scenario:
    paths = [file_within(folder, copy.file) for copy in manifest.files]
    with confined_to({(copy.kind, copy.name): path for copy, path in zip(manifest.files, paths, strict=True)}):
        return dataclasses.replace(read_scenario(paths[0], manifest.seed), name=manifest.name)


def file_within(folder: Path, name: str) -> Path:
    """Refuses a name that leads out of the folder before the disk is asked about it, and any link on the way."""
    path, parts = folder, name.split("/")
    for part in parts:
        if not part.strip(". ") or _UNPORTABLE.search(part):
            raise InputError(
                f'{folder}: names "{name}", which is not within it. A recording may use only its own files.'
            )
    try:
        for part in parts:
            if (path := path / part).is_symlink():
                raise InputError(f"{path}: is a link. A recording may use only its own files.")
        if path.is_file():
            return path
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    raise InputError(f"{path}: is missing. Copy the recording's whole folder.")
