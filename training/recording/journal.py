"""The journal: a file of records that only grows. Whatever follows the last sound record is passed over."""

import os
import struct
import zlib
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

HAPPENINGS, FRAMES, RESULTS = b"HAPP", b"FRAM", b"RSLT"

_MOST_INFLATED = 128 * 2**20  # bytes of one record: up to 500 a person, for the most people that a scenario may have
_MOST_PLAIN, _MOST_OBJECTS = 16 * 2**20, 4_000_000  # in a second's happenings or frames, less their arrays
_MOST_OBJECTS_IN_RESULTS = 12_000_000
_ASCII = bytes(range(128))
_MAGIC = b"Musterdeck journal\n"
_HEAD = struct.Struct("<4sII")  # kind, tick, length of the body
_CHECK = struct.Struct("<I")  # CRC-32 of the head and the body


class Record(NamedTuple):
    kind: bytes
    tick: int  # the last that it tells of
    body: bytes

    def inflate(self) -> bytes:
        inflater = zlib.decompressobj()
        data = inflater.decompress(self.body, _MOST_INFLATED)
        if not inflater.eof:
            raise ValueError("a record is too large")
        return data

    def unpack(self) -> Any:
        if self.kind == RESULTS:
            return unpack_plain(self.inflate(), _MOST_INFLATED, _MOST_OBJECTS_IN_RESULTS)
        return unpack_plain(self.inflate())


class JournalWriter:
    """What the disk will not take is kept, and offered again at each `flush`."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("xb", buffering=0)
        self._waiting = deque([_MAGIC])

    @property
    def unwritten(self) -> bytes:
        return b"".join(self._waiting)

    def add(self, kind: bytes, tick: int, content: object) -> None:
        body = zlib.compress(msgspec.msgpack.encode(content, enc_hook=plain_number))
        record = _HEAD.pack(kind, tick, len(body)) + body
        self._waiting.append(record + _CHECK.pack(zlib.crc32(record)))

    def flush(self, durably: bool) -> None:
        while self._waiting:
            written = self._file.write(self._waiting[0])
            if rest := self._waiting.popleft()[written:]:
                self._waiting.appendleft(rest)
        if durably:
            os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()


def read_records(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        if file.read(len(_MAGIC)) != _MAGIC:
            return
        while len(head := file.read(_HEAD.size)) == _HEAD.size:
            kind, tick, length = _HEAD.unpack(head)
            if file.tell() + length + _CHECK.size > size:
                return
            body = file.read(length)
            if file.read(_CHECK.size) != _CHECK.pack(zlib.crc32(head + body)):
                return
            yield Record(kind, tick, body)


def unpack_plain(data: bytes, most_bytes: int = _MOST_PLAIN, most_objects: int = _MOST_OBJECTS) -> Any:
    """MessagePack of any shape. Raises ValueError before it is built, if it is too much."""
    if len(data) > most_bytes or objects_in(data) > most_objects:
        raise ValueError("a record is too large")
    try:
        return msgspec.msgpack.decode(data)
    except MemoryError:
        raise ValueError("a record is too large") from None


def objects_in(data: bytes) -> int:
    """At most, in MessagePack, where all but small whole numbers begin with a byte beyond ASCII.

    That one byte can stand for a list, which takes 60 in memory.
    """
    return len(data.translate(None, _ASCII))


def plain_number(value: object) -> object:
    if not isinstance(value, np.generic):
        raise TypeError(f"a {type(value).__name__} cannot be recorded")
    return value.item()
