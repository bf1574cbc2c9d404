"""The results and the debrief on their way from the host to each guest's folder.

A guest keeps only the files that it knows by name. Its page can run and fetch nothing, and its tables hold no formula.
"""

import contextlib
import csv
import io
import json
import re
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any

import msgspec

from files.output import write_csv, write_text
from net.wire import MOST_HOST_BYTES
from sim.results import PEOPLE, SUMMARY
from training.debrief.names import DEBRIEF_FILES, PAGE

FORMAT = 1

_NAMES = (SUMMARY, *DEBRIEF_FILES, PEOPLE)  # the first are the last to be left out for their size
_ROOM = MOST_HOST_BYTES // 2
_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?(e[-+]?[0-9]{1,3})?")
_DOCTYPE = re.compile(r"\A\s*<!doctype html>", re.IGNORECASE)
_SEAL = (
    '<!DOCTYPE html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'none'\">"
)

_Count = Annotated[int, msgspec.Meta(ge=0)]


class _Handout(msgspec.Struct):
    format: Annotated[int, msgspec.Meta(ge=1, le=FORMAT)]
    files: dict[str, str]


class _Summary(msgspec.Struct):
    """What a guest itself reads of it."""

    simulated_time: Annotated[float, msgspec.Meta(ge=0, le=1e9)]
    people: _Count
    evacuated: _Count
    dead: _Count
    remaining: _Count


def pack(folder: Path) -> dict[str, Any]:
    files, room = {}, _ROOM
    for name in _NAMES:
        with contextlib.suppress(OSError):
            if len(data := (folder / name).read_bytes()) <= room:
                files[name], room = data.decode(), room - len(data)
    return {"format": FORMAT, "files": files}


def unpack(results: Mapping[str, Any] | None, folder: Path) -> dict[str, Any] | None:
    """Writes all but the summary, which it gives. None, with nothing written, if there is no sound one."""
    try:
        files = msgspec.convert(results, _Handout).files
        summary: dict[str, Any] = msgspec.json.decode(files[SUMMARY])
        msgspec.convert(summary, _Summary)
        json.dumps(summary)
    except (msgspec.MsgspecError, KeyError, RecursionError):
        return None
    for name in files.keys() & set(_NAMES) - {SUMMARY}:
        if name.endswith(".csv"):
            _write_table(folder / name, files[name])
        else:
            write_text(folder / name, _SEAL + _DOCTYPE.sub("", files[name]) if name == PAGE else files[name])
    return summary


def _write_table(path: Path, text: str) -> None:
    with contextlib.suppress(csv.Error):
        table = csv.reader(io.StringIO(text, newline=""))
        rows = [[Decimal(cell) if _NUMBER.fullmatch(cell) else cell for cell in row] for row in table]
        if rows:
            write_csv(path, [str(heading).lstrip("=+-@\t\r") for heading in rows[0]], rows[1:])
