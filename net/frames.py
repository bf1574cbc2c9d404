"""Snapshots as bytes, encoded once for all guests.

A frame comes in two forms. `change` is its difference from the frame before, for a guest who was sent that one. `whole`
stands alone, for a guest who is new or has been left out of some. Both leave the decoder in the same state.

Arrays are rounded and laid out as in a recording. The rest is MessagePack, deflated against that of the frame before.
"""

import math
import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from sim.snapshot import Snapshot
from training.recording.columns import from_numbers, from_planes, step_of, to_numbers, to_planes
from training.recording.contents import Frame, arrays_of, frame_of, plain_part
from training.recording.journal import plain_number

FRAMES_PER_SECOND = 10  # of the wall clock, at which a host sends them

_MOST_ARRAY_BYTES, _MOST_PLAIN_BYTES = 8 * 2**20, 2**19  # of one frame, inflated
_AVATAR_STEP = 2**-10  # to which an avatar's figures are rounded: a millimetre, or a twentieth of a degree

# Kernels are compiled for these types, so a host has no say in them.
_TYPES = {
    "people.position": "f8",
    **dict.fromkeys(("people.heading", "people.speed", "people.walked", "ajar", "live_air"), "f4"),
    **dict.fromkeys(("people.state", "people.person_type", "people.stance", "people.activity"), "u1"),
    **dict.fromkeys(("people.physical", "people.mental", "door_states"), "u1"),
    "people.space": "i4",
    **dict.fromkeys(("people.lifejacket", "passable"), "b1"),
    **dict.fromkeys(("water_levels", "chairs"), "f8"),
}
_Shape = Annotated[tuple[Annotated[int, msgspec.Meta(ge=0, le=2**20)], ...], msgspec.Meta(min_length=1, max_length=2)]


class _State(NamedTuple):
    number: int
    plain: bytes
    arrays: Mapping[str, NDArray[Any]]  # as whole numbers


class _Packed(msgspec.Struct, array_like=True):
    number: int
    whole: bool
    plain: bytes
    arrays: bytes


class _Array(msgspec.Struct, array_like=True):
    shape: _Shape
    changes: bytes  # empty if there are none


_Arrays = Annotated[dict[str, _Array], msgspec.Meta(max_length=len(_TYPES))]
_NOTHING = _State(-1, b"", {})


class EncodedFrame:
    """Each form is made when it is first asked for."""

    def __init__(self, before: _State, now: _State) -> None:
        self._before, self._now = before, now

    @cached_property
    def change(self) -> bytes:
        return _pack(self._before, self._now)

    @cached_property
    def whole(self) -> bytes:
        return _pack(_NOTHING, self._now)


class FrameEncoder:
    def __init__(self) -> None:
        self._state = _NOTHING

    def encode(self, snapshot: Snapshot) -> EncodedFrame:
        plain = plain_part(snapshot)
        plain["avatars"] = _rounded(msgspec.to_builtins(plain["avatars"], enc_hook=plain_number))
        arrays = {
            name: to_numbers(name, np.array(values, _TYPES[name]))
            for name, values in arrays_of(Frame(snapshot, {})).items()
        }
        before = self._state
        self._state = _State(before.number + 1, msgspec.msgpack.encode(plain, enc_hook=plain_number), arrays)
        return EncodedFrame(before, self._state)


class FrameDecoder:
    """What it gives has the right types, but has not been held against the ship."""

    def __init__(self) -> None:
        self._state = _NOTHING
        self._values: dict[str, NDArray[Any]] = {}

    def decode(self, data: bytes) -> Snapshot:
        """Raises ValueError."""
        try:
            return self._decode(msgspec.msgpack.decode(data, type=_Packed))
        except (msgspec.MsgspecError, zlib.error, LookupError, TypeError, ArithmeticError, RecursionError) as error:
            raise ValueError(f"a frame is damaged: {error}") from error

    def _decode(self, packed: _Packed) -> Snapshot:
        before = _NOTHING if packed.whole else self._state
        if not packed.whole and (before is _NOTHING or packed.number != before.number + 1):
            raise ValueError("a frame builds on one that never came")
        plain = _inflate(packed.plain, before.plain, _MOST_PLAIN_BYTES)
        sent = msgspec.msgpack.decode(_inflate(packed.arrays, b"", _MOST_ARRAY_BYTES), type=_Arrays)
        if sum(math.prod(array.shape) * _size(name) for name, array in sent.items()) > _MOST_ARRAY_BYTES:
            raise ValueError("a frame is too large")
        numbers = {name: _changed(name, before.arrays.get(name), array) for name, array in sent.items()}
        values = {  # an array that has not changed stays the very object, which spares whoever draws it
            name: self._values[name] if array is before.arrays.get(name) else _values(name, array)
            for name, array in numbers.items()
        }
        snapshot = frame_of(msgspec.msgpack.decode(plain, type=dict[str, Any]), values).snapshot
        self._state, self._values = _State(packed.number, plain, numbers), values
        return snapshot


def _pack(before: _State, now: _State) -> bytes:
    arrays = {}
    for name, numbers in now.arrays.items():
        old = before.arrays.get(name)
        changes = numbers - old if old is not None and old.shape == numbers.shape else numbers
        arrays[name] = _Array(numbers.shape, to_planes(changes.T) if changes.any() else b"")
    plain = _deflate(now.plain, before.plain)
    packed = _Packed(now.number, before is _NOTHING, plain, _deflate(msgspec.msgpack.encode(arrays), b""))
    return msgspec.msgpack.encode(packed)


def _changed(name: str, old: NDArray[Any] | None, array: _Array) -> NDArray[Any]:
    if old is None or old.shape != array.shape:
        old = np.zeros(array.shape, f"<i{_size(name)}")
    if not array.changes:
        return old
    return np.ascontiguousarray(old + from_planes(array.changes, _size(name)).reshape(array.shape[::-1]).T)


def _values(name: str, numbers: NDArray[Any]) -> NDArray[Any]:
    return from_numbers(numbers & 1 if _TYPES[name] == "b1" else numbers, step_of(name), _TYPES[name])


def _size(name: str) -> int:
    return 4 if step_of(name) else int(_TYPES[name][1])


def _rounded(value: Any) -> Any:
    if isinstance(value, float):
        return round(value / _AVATAR_STEP) * _AVATAR_STEP if math.isfinite(value) else value
    if isinstance(value, dict):
        return {name: _rounded(item) for name, item in value.items()}
    return [_rounded(item) for item in value] if isinstance(value, list | tuple) else value


def _deflate(data: bytes, known: bytes) -> bytes:
    deflater = zlib.compressobj(zdict=known)
    return deflater.compress(data) + deflater.flush()


def _inflate(data: bytes, known: bytes, most: int) -> bytes:
    inflater = zlib.decompressobj(zdict=known)
    inflated = inflater.decompress(data, most)
    if not inflater.eof:
        raise ValueError("a frame is too large, or cut short")
    return inflated
