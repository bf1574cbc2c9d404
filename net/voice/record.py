"""The speech of those who consented, in a journal of its own beside a recording's. docs/voice.md gives the format."""

import bisect
import contextlib
import itertools
import threading
import zlib
from collections import deque
from pathlib import Path
from types import TracebackType
from typing import Annotated, Self

import msgspec

from files.errors import InputError
from net.voice.packets import Heard
from training.recording.folder import file_within
from training.recording.journal import JournalWriter, Record, read_records

FORMAT = 1
VOICES = "voices.bin"

_VERSION, _SPEECH = b"VERS", b"SAID"
_WRITING = 1.0  # s between writes
_LONGEST_STEP = 1.0  # s; a replay that has gone further has jumped
_MOST_PACKETS, _MOST_RECORDS, _MOST_BYTES = 2_000_000, 250_000, 512 * 2**20  # the first is eleven hours of speech

_Timed = tuple[Annotated[float, msgspec.Meta(ge=0, le=1e9)], Heard]  # and so not NaN, which cannot be sorted
_PACKETS = msgspec.msgpack.Decoder(list[_Timed])
_UNREAD_PACKETS = msgspec.msgpack.Decoder(Annotated[list[msgspec.Raw], msgspec.Meta(max_length=_MOST_PACKETS)])


class VoiceRecorder:
    """No call waits for the disk. There is no file until someone who has consented speaks."""

    def __init__(self, folder: Path) -> None:
        self.trouble: str | None = None  # why the last speech was not written
        self._path = folder / VOICES
        self._waiting: deque[_Timed] = deque()
        self._journal: JournalWriter | None = None
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._run, name="voice recorder", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._over.set()
        self._thread.join()

    def add(self, heard: Heard, time: float) -> None:
        """At this time of the world."""
        if heard.said.consent:
            self._waiting.append((time, heard))

    def _run(self) -> None:
        while not self._over.wait(_WRITING):
            self._write()
        self._write()
        if self._journal:
            with contextlib.suppress(OSError):
                self._journal.close()

    def _write(self) -> None:
        speech = [self._waiting.popleft() for _ in range(len(self._waiting))]
        try:
            if speech:
                if self._journal is None:
                    self._journal = JournalWriter(self._path)
                    self._journal.add(_VERSION, 0, FORMAT)
                self._journal.add(_SPEECH, 0, speech)
            if self._journal:
                self._journal.flush(durably=False)
                self.trouble = None
        except OSError as error:
            self.trouble = f"{self._path}: cannot be written: {error.strerror}."


class RecordedVoices:
    """Those of a recording's folder. Most have none."""

    def __init__(self, folder: Path) -> None:
        self.speech = sorted(_read(folder), key=lambda timed: timed[0]) if (folder / VOICES).exists() else []
        self._times = [time for time, _ in self.speech]
        self._reached: float | None = None

    def up_to(self, time: float) -> list[Heard]:
        """What was said since the last call, or nothing after a jump."""
        before, self._reached = self._reached, time
        if before is None or not 0 < time - before <= _LONGEST_STEP:
            return []
        first, last = (bisect.bisect_left(self._times, moment) for moment in (before, time))
        return [heard for _, heard in self.speech[first:last]]


def _read(folder: Path) -> list[_Timed]:
    path = file_within(folder, VOICES)
    try:
        records = list(itertools.islice(read_records(path), _MOST_RECORDS + 1))
        for record in records[:1]:
            if record.kind == _VERSION and (version := msgspec.msgpack.decode(record.inflate(), type=int)) > FORMAT:
                raise InputError(
                    f"{path}: format {version} is newer than this Musterdeck reads ({FORMAT}). Upgrade Musterdeck."
                )
        said = [record for record in records if record.kind == _SPEECH]
        if len(records) > _MOST_RECORDS or _is_too_much(said):
            raise InputError(
                f"{path}: holds over {_MOST_PACKETS:,} packets, {_MOST_RECORDS:,} records or {_MOST_BYTES >> 20} MiB. "
                "Remove it to replay in silence."
            )
        return [timed for record in said for timed in _PACKETS.decode(record.inflate())]
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    except (ValueError, zlib.error, RecursionError) as error:
        raise InputError(f"{path}: is damaged: {error}. Copy it again, or remove it to replay in silence.") from error


def _is_too_much(said: list[Record]) -> bool:
    """Counts the packets without building them, which is the slow part."""
    packets = size = 0
    for record in said:
        size += len(data := record.inflate())
        packets += len(_UNREAD_PACKETS.decode(data))
        if packets > _MOST_PACKETS or size > _MOST_BYTES:
            return True
    return False
