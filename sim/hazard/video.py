"""Writes and reads a hazard video: lossless FFV1 tracks in Matroska, with the header as an attachment."""

import bisect
import contextlib
import gzip
import io
import zlib
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NoReturn

import av
import msgspec
import numpy as np
from numpy.typing import NDArray

from files.errors import InputError
from sim.hazard.header import FORMAT, Header
from sim.hazard.plausibility import check_figures

Picture = NDArray[np.uint8]

_ATTACHMENT = "musterdeck-hazard.json.gz"
_MILLISECOND = Fraction(1, 1000)
_LARGEST_UNSLICED = (288, 352)  # FFV1's limit
_EBML, _SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_LONGEST_SKIP = 8  # frames that are passed over without a seek
_MOST_HEADER_BYTES = 64 * 2**20  # inflated


class _Version(msgspec.Struct):
    format: int


def write_video(path: Path, header: Header, pictures: Iterable[tuple[int, int, Picture]]) -> None:
    """Takes (time in ms, track, picture) for every frame that the header lists, as stored, in order of time."""
    with av.open(_address(path), "w", format="matroska", options={"fflags": "+bitexact"}) as container:
        streams = []
        for track in header.tracks:
            shape = track.stored_shape(header.blocks)
            stream = container.add_stream("ffv1", rate=1, options=_encoding(header, shape))
            assert isinstance(stream, av.VideoStream)
            stream.height, stream.width = shape
            stream.pix_fmt = "gray"
            stream.time_base = stream.codec_context.time_base = _MILLISECOND
            stream.codec_context.thread_count = 1
            stream.metadata["title"] = track.quantity.name
            streams.append(stream)
        container.add_attachment(_ATTACHMENT, "application/gzip", gzip.compress(msgspec.json.encode(header), mtime=0))
        for time_ms, index, picture in pictures:
            frame = av.VideoFrame.from_ndarray(picture, format="gray")
            frame.pts, frame.time_base = time_ms, _MILLISECOND
            container.mux(streams[index].encode(frame))
        for stream in streams:
            container.mux(stream.encode())


def _encoding(header: Header, shape: tuple[int, int]) -> dict[str, str]:
    """Every frame is a key frame, so a seek decodes one, and backwards is as quick as forwards.

    Golomb-Rice codes skip over runs, and most of a ship is clean air. The range coder packs eddies tighter.
    """
    coder = "0" if header.coordinates == "ship" else "1"
    slices = "1" if np.less_equal(shape, _LARGEST_UNSLICED).all() else "4"
    return {"level": "3", "coder": coder, "slices": slices, "slicecrc": "1", "g": "1"}


def read_header(path: Path) -> Header:
    """Refuses a file that is foreign, cut short, or from a later release."""
    _check_length(path)
    with _reading(path), _open(path) as container:
        attached = [stream.data for stream in container.streams.attachments if stream.name == _ATTACHMENT]
        if not attached:
            _refuse_foreign(path)
        text = gzip.GzipFile(fileobj=io.BytesIO(attached[0])).read(_MOST_HEADER_BYTES + 1)
        if len(text) > _MOST_HEADER_BYTES:
            raise ValueError(f"its header exceeds {_MOST_HEADER_BYTES >> 20} MiB")
        if (version := msgspec.json.decode(text, type=_Version).format) > FORMAT:
            raise InputError(f"{path}: is a hazard video of format {version}, from a later release. Update Musterdeck.")
        header = msgspec.json.decode(text, type=Header)
        check_figures(header)
        _check_streams(header, container.streams.video)
        header.region_picture()
        return header


def _check_streams(header: Header, streams: Sequence[av.VideoStream]) -> None:
    """An FFV1 frame has the size that its track states. With another codec, each frame could state its own."""
    if len(streams) != len(header.tracks):
        raise ValueError(f"it has {len(streams)} tracks, and its header lists {len(header.tracks)}")
    for number, (stream, track) in enumerate(zip(streams, header.tracks, strict=True), 1):
        if stream.codec_context is None or stream.codec_context.name != "ffv1":
            raise ValueError(f"track {number} is not FFV1")
        height, width = track.stored_shape(header.blocks)
        if (stream.height, stream.width) != (height, width):
            raise ValueError(
                f"track {number} is {stream.width} by {stream.height} pixels, and its header says {width} by {height}"
            )


class TrackReader:
    """The frames of one quantity, in any order, of which it keeps two. For one thread at a time."""

    def __init__(self, path: Path, header: Header, index: int) -> None:
        self.quantity = header.tracks[index].quantity
        self.excesses = self.quantity.code.values()
        self.times_ms = header.tracks[index].times_ms
        self._path = path
        self._shape = header.tracks[index].stored_shape(header.blocks)
        self._rows = header.tracks[index].stored_rows(header.blocks)
        with _reading(path):
            self._container = _open(path)
        self._stream = self._container.streams.video[index]
        self._stream.codec_context.thread_count = 1
        self._packets: Iterator[av.Packet[av.VideoStream]] = self._container.demux(self._stream)
        self._next = 0
        self._kept: dict[int, Picture] = {}

    def span(self, time: float) -> tuple[int, int, float]:
        """The frames before and after a time, and the share of the way between them. The ends hold."""
        after = bisect.bisect_right(self.times_ms, time * 1000)
        if after in (0, len(self.times_ms)):
            return max(after - 1, 0), max(after - 1, 0), 0.0
        start, end = self.times_ms[after - 1], self.times_ms[after]
        return after - 1, after, (time * 1000 - start) / (end - start)

    def picture(self, frame: int) -> Picture:
        if frame not in self._kept:
            with _reading(self._path):
                picture = self._decode(frame)
            self._kept = {near: kept for near, kept in self._kept.items() if abs(near - frame) == 1} | {frame: picture}
        return self._kept[frame]

    def close(self) -> None:
        self._container.close()

    def _decode(self, frame: int) -> Picture:
        time_ms = self.times_ms[frame]
        if not 0 <= frame - self._next <= _LONGEST_SKIP:
            self._container.seek(time_ms, stream=self._stream)
            self._packets = self._container.demux(self._stream)
        self._next = len(self.times_ms)  # so that a failure is followed by a seek
        packet = next((packet for packet in self._packets if packet.pts is None or packet.pts >= time_ms), None)
        intact = packet is not None and packet.pts == time_ms and _checksums_hold(bytes(packet))
        if not (decoded := self._stream.decode(packet) if intact else []):
            raise ValueError(f"the {self.quantity.name} at {time_ms / 1000:g} s cannot be read")
        if (decoded[0].height, decoded[0].width) != self._shape or decoded[0].format.name != "gray":
            raise ValueError(f"the {self.quantity.name} is not the 8-bit grey picture that its header describes")
        self._next = frame + 1
        return np.asarray(decoded[0].to_ndarray(), np.uint8).take(self._rows, axis=0)


def _checksums_hold(packet: bytes) -> bool:
    """FFmpeg hides a damaged slice. Each ends in a CRC that leaves no remainder, with the bits opposite to zlib's."""
    return zlib.crc32(packet.translate(_REVERSED_BITS), 0xFFFFFFFF) == 0xFFFFFFFF


def _check_length(path: Path) -> None:
    """Matroska is made to play when cut short, but the segment that holds everything states its length."""
    try:
        with path.open("rb") as file:
            start, size = file.read(256), path.stat().st_size
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    if not start.startswith(_EBML):
        _refuse_foreign(path)
    _, found, rest = start.partition(_SEGMENT)
    width = 9 - rest[0].bit_length() if rest else 1
    length = int.from_bytes(rest[:width]) & ((1 << 7 * width) - 1)
    if not found or size < len(start) - len(rest) + width + length:
        raise InputError(f"{path}: is truncated, so not a whole hazard video. Copy it again, or make it again.")


def _refuse_foreign(path: Path) -> NoReturn:
    raise InputError(f'{path}: is not a hazard video. Make one with "musterdeck hazard bake" or "import-fds".')


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (av.FFmpegError, msgspec.MsgspecError, zlib.error, OSError, EOFError, ValueError, RecursionError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: is a damaged hazard video ({reason}). Copy it again, or make it again.") from error


def _open(path: Path) -> av.container.InputContainer:
    # The header says all that FFmpeg would otherwise learn by decoding the first frames of every track. It is
    # allowed no decoder for that, as it would use one before the size of any track has been checked.
    options = {"probesize": "32", "analyzeduration": "1", "codec_whitelist": "none"}
    return av.open(_address(path), "r", format="matroska", container_options=options, metadata_errors="replace")


def _address(path: Path) -> str:
    """Without the scheme, FFmpeg would take a name with a colon for a protocol."""
    return f"file:{path}"
