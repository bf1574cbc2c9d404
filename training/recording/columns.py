"""Named arrays over a run of frames, laid out so that they compress well.

A column holds the arrays of one name and shape. Each is stored as its difference from the one before, in whole numbers,
and then all the first bytes come before all the second bytes. Whoever stands still thus costs nothing but zeros.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]
MOST_FRAMES = 64  # in one run

# To which these are rounded. Other arrays are kept exactly, but for those of _COARSE.
_STEPS = {
    "people.position": 2**-9,
    "people.heading": 2**-6,
    "people.speed": 2**-5,
    "people.walked": 2**-7,
    "chairs": 2**-9,
    "ajar": 2**-8,
    "fate.doses": 2**-14,
}
_COARSE = ("live_air",)  # 32-bit floats over many orders of size, which keep 8 significant bits


class Column(msgspec.Struct):
    name: str
    type: Literal["b1", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8"]
    shape: Annotated[tuple[int, ...], msgspec.Meta(max_length=8)]
    step: float  # 0 if the numbers are the values' own bits
    rows: Annotated[list[int], msgspec.Meta(max_length=MOST_FRAMES)]  # which array each frame has; -1 for none
    data: bytes


def pack_columns(frames: Sequence[Arrays]) -> list[Column]:
    groups: dict[tuple[str, str, tuple[int, ...]], dict[int, NDArray[Any]]] = {}
    for number, arrays in enumerate(frames):
        for name, array in arrays.items():
            groups.setdefault((name, array.dtype.str[1:], array.shape), {})[number] = array
    return [_pack(name, arrays, len(frames)) for (name, _, _), arrays in groups.items()]


def unpack_columns(columns: Sequence[Column], count: int) -> list[Arrays]:
    frames: list[dict[str, NDArray[Any]]] = [{} for _ in range(count)]
    for column in columns:
        arrays = list(_unpack(column))  # so that frames which share an array share the very object
        for frame, row in zip(frames, column.rows, strict=True):
            if row >= 0:
                frame[column.name] = arrays[row]
    return list(frames)


def to_numbers(name: str, values: NDArray[Any]) -> NDArray[Any]:
    """The whole numbers that stand for the values of the array of this name."""
    step = step_of(name)
    numbers = np.rint(np.nan_to_num(values) / step).astype("<i4") if step else values.view(f"<i{values.itemsize}")
    return (numbers + 0x8000) & ~0xFFFF if name in _COARSE else numbers


def from_numbers(numbers: NDArray[Any], step: float, kind: str) -> NDArray[Any]:
    with np.errstate(all="ignore"):
        values = (numbers * step).astype(kind) if step else numbers.view(f"<{kind}")
    values.flags.writeable = False
    return values


def step_of(name: str) -> float:
    return _STEPS.get(name, 0.0)


def to_planes(changes: NDArray[Any]) -> bytes:
    folded = (changes << 1) ^ (changes >> (8 * changes.itemsize - 1))  # so that -1 has as many zero bytes as 1
    return np.ascontiguousarray(folded).reshape(-1, 1).view(np.uint8).T.tobytes()


def from_planes(data: bytes, size: int) -> NDArray[Any]:
    """A flat array of numbers that have `size` bytes each."""
    planes = np.frombuffer(data, np.uint8).reshape(size, len(data) // size)
    folded = np.ascontiguousarray(planes.T).view(f"<u{size}").reshape(-1)
    return np.asarray((folded >> 1) ^ -(folded & 1)).view(f"<i{size}")


def _pack(name: str, arrays: Mapping[int, NDArray[Any]], count: int) -> Column:
    values = np.stack(list(arrays.values()))
    changes = to_numbers(name, values).reshape(len(values), values[0].size)
    changes[1:] -= changes[:-1].copy()
    new = np.concatenate([[True], changes[1:].any(axis=1)])
    rows = dict(zip(arrays, (np.cumsum(new) - 1).tolist(), strict=True))
    kind: Any = values.dtype.str[1:]
    data = to_planes(changes[new].T)
    return Column(name, kind, values.shape[1:], step_of(name), [rows.get(frame, -1) for frame in range(count)], data)


def _unpack(column: Column) -> NDArray[Any]:
    count, size = max(column.rows) + 1, 4 if column.step else int(column.type[1])
    if not 0 < count <= len(column.rows):
        raise ValueError(f'"{column.name}" has more arrays than frames, or none')
    flat = from_planes(column.data, size)
    changes = flat.reshape(len(flat) // count, count).T
    numbers = np.ascontiguousarray(np.cumsum(changes, axis=0, dtype=changes.dtype))
    return from_numbers(numbers, column.step, column.type).reshape(count, *column.shape)
