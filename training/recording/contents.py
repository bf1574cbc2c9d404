"""What the journal's records hold.

Everything is stored under its field's name. A field that a recording lacks takes its default, and one that this version
does not know is passed over, so a field can be added with no new format. None may be renamed.
"""

import typing
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import msgspec

from sim.commands import Stamped
from sim.snapshot import Event, People, Snapshot
from training.recording.columns import MOST_FRAMES, Arrays, Column, pack_columns, unpack_columns
from training.recording.journal import unpack_plain

_EVENTS = {kind.__name__: kind for kind in typing.get_args(Event)}
_HINTS = typing.get_type_hints(Snapshot)
_ARRAYS = [name for name, hint in _HINTS.items() if "numpy" in repr(hint)]
_PLAIN = [name for name in _HINTS if name != "people" and name not in _ARRAYS]
_PlainPart = msgspec.defstruct("_PlainPart", [(name, _HINTS[name], msgspec.UNSET) for name in _PLAIN])


class Frame(NamedTuple):
    snapshot: Snapshot
    fates: Arrays  # what results need and a snapshot lacks; only on whole seconds


_PlainParts = Annotated[list[dict[str, Any]], msgspec.Meta(min_length=1, max_length=MOST_FRAMES)]


class _Frames(msgspec.Struct):
    frames: msgspec.Raw
    columns: Annotated[list[Column], msgspec.Meta(max_length=1000)]


class _Happenings(msgspec.Struct):
    commands: list[Stamped]
    events: list[tuple[str, Any]]


def pack_happenings(commands: Sequence[Stamped], events: Sequence[Event]) -> object:
    return _Happenings(list(commands), [(type(event).__name__, event) for event in events])


def unpack_happenings(content: object) -> tuple[list[Stamped], list[Event]]:
    stored = msgspec.convert(content, _Happenings, strict=False)
    events = [msgspec.convert(event, _EVENTS[kind], strict=False) for kind, event in stored.events if kind in _EVENTS]
    return stored.commands, events


def pack_frames(frames: Sequence[Frame]) -> object:
    plain = [plain_part(frame.snapshot) for frame in frames]
    return {"frames": plain, "columns": pack_columns([arrays_of(frame) for frame in frames])}


def unpack_frames(data: bytes) -> list[Frame]:
    """Takes the record inflated, as the bytes of its arrays must not count against the limits of `unpack_plain`."""
    stored = msgspec.msgpack.decode(data, type=_Frames)
    plain = msgspec.convert(unpack_plain(bytes(stored.frames)), _PlainParts)
    return list(map(frame_of, plain, unpack_columns(stored.columns, len(plain))))


def plain_part(snapshot: Snapshot) -> dict[str, Any]:
    return {name: getattr(snapshot, name) for name in _PLAIN}


def arrays_of(frame: Frame) -> Arrays:
    return {
        **{f"people.{name}": array for name, array in frame.snapshot.people._asdict().items()},
        **{name: array for name in _ARRAYS if (array := getattr(frame.snapshot, name)) is not None},
        **{f"fate.{name}": array for name, array in frame.fates.items()},
    }


def frame_of(plain: dict[str, Any], arrays: Arrays) -> Frame:
    fields = msgspec.structs.asdict(msgspec.convert(plain, _PlainPart, strict=False))
    snapshot = Snapshot(
        people=People(*(arrays[f"people.{name}"] for name in People._fields)),
        **{name: value for name, value in fields.items() if value is not msgspec.UNSET},
        **{name: arrays[name] for name in _ARRAYS if name in arrays},  # type: ignore[arg-type]
    )
    return Frame(snapshot, {name[5:]: array for name, array in arrays.items() if name.startswith("fate.")})
