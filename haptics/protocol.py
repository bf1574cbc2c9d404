"""The open vest's wire protocol, with no I/O: messages to bytes, and back. docs/vest-protocol.md specifies it.

    frame = 00, COBS(version and kind, sequence, payload, CRC-16), 00

A zero byte occurs only between frames, so a receiver finds its place again at the next one, whatever noise came
before. No frame is longer than one 20-byte Bluetooth write, and each stands alone, so a lost write costs one frame.
"""

import binascii
import struct
from dataclasses import dataclass
from enum import IntEnum, IntFlag

VERSION = 1
LONGEST_FRAME = 20
MOST_CHANNELS = 12  # in one Motors or Thermal message
STEPS_PER_DEGREE = 5
SENSORS = 4  # in one Telemetry message

_GAP = b"\0"
_READINGS = struct.Struct(f">{SENSORS}h")  # hundredths of a degree
_NO_READING = -32768
_NO_BATTERY = 255


class _Kind(IntEnum):
    STOP = 0
    HELLO = 1
    MOTORS = 2
    THERMAL = 3
    IMPACT = 4
    PING = 5
    TRIP_TEST = 6
    REARM = 7
    WELCOME = 8
    TELEMETRY = 9
    PONG = 10


class Fault(IntFlag):
    OVER_TEMPERATURE = 1
    UNDER_TEMPERATURE = 2
    OPEN_SENSOR = 4
    SHORTED_SENSOR = 8
    UNRESPONSIVE_SENSOR = 16
    TEST = 32  # the latch was set by a TripTest, so a Rearm clears it
    HOST_SILENT = 64
    WRONG_LAYOUT = 128


NO_FAULT = Fault(0)
LATCHED_FAULTS = ~(Fault.HOST_SILENT | Fault.WRONG_LAYOUT)


def name_faults(faults: Fault) -> str:
    return ", ".join(str(fault.name).lower().replace("_", " ") for fault in faults)


@dataclass(frozen=True)
class Stop:
    """Everything off, at once."""


@dataclass(frozen=True)
class Hello:
    """The layout that the host is driving: its number, and how many actuators it has of each kind."""

    layout: int
    motors: int
    thermal_cells: int
    solenoids: int


@dataclass(frozen=True)
class Motors:
    first: int
    levels: tuple[int, ...]  # percent


@dataclass(frozen=True)
class Thermal:
    first: int
    setpoints: tuple[float | None, ...]  # °C, or None for off


@dataclass(frozen=True)
class Impact:
    solenoid: int
    pulse_ms: int


@dataclass(frozen=True)
class Ping:
    token: int  # 0 to 65535


@dataclass(frozen=True)
class TripTest:
    """Lowers one cell's over-temperature limit, to prove that the cut-off trips. It never raises it."""

    cell: int
    limit: float  # °C


@dataclass(frozen=True)
class Rearm:
    """Clears a latch that a TripTest set, and no other."""


@dataclass(frozen=True)
class Welcome:
    """The vest's answer to each Hello, with its own layout."""

    layout: int
    motors: int
    thermal_cells: int
    solenoids: int
    firmware: tuple[int, int]  # major, minor
    watchdog_reset: bool


@dataclass(frozen=True)
class Telemetry:
    battery: int | None  # percent, or None if unknown
    faults: Fault
    faulty_cells: int  # bit n stands for cell n
    lost: int  # frames, modulo 256
    damaged: int  # likewise
    temperatures: tuple[float | None, ...]  # °C, or None for no reading. SENSORS of them arrive


@dataclass(frozen=True)
class Pong:
    token: int


Request = Ping | TripTest | Rearm  # what a tester may send beside the actuators' state
Message = Stop | Hello | Motors | Thermal | Impact | Request | Welcome | Telemetry | Pong


class Encoder:
    """Frames messages, and numbers them."""

    def __init__(self, sequence: int = 0) -> None:
        self._sequence = sequence

    def encode(self, *messages: Message) -> bytes:
        return b"".join(map(self._frame, messages))

    def _frame(self, message: Message) -> bytes:
        kind, payload = _pack(message)
        body = bytes([VERSION << 4 | kind, self._sequence, *payload])
        frame = _GAP + _stuff(body + _crc(body).to_bytes(2, "big")) + _GAP
        if len(frame) > LONGEST_FRAME:
            raise ValueError(f"{message} does not fit in one frame")
        self._sequence = (self._sequence + 1) % 256
        return frame


class Decoder:
    """Takes a stream in pieces of any size, and gives the messages that arrived whole."""

    def __init__(self) -> None:
        self.damaged = 0  # runs of bytes that were no frame
        self.unknown = 0  # sound frames of a version, kind or length that this version does not know
        self.lost = 0  # gaps in the sequence numbers
        self._pending = b""
        self._last = b""

    def feed(self, data: bytes) -> list[Message]:
        *runs, pending = (self._pending + data).split(_GAP)
        self._pending = pending[:LONGEST_FRAME]  # enough to know that a run is too long
        return [message for run in runs if run and (message := self._read(run)) is not None]

    def _read(self, run: bytes) -> Message | None:
        body = _unstuff(run) if len(run) <= LONGEST_FRAME - 2 else b""
        if len(body) < 4 or _crc(body) != 0:
            self.damaged += 1
            return None
        if body == self._last:  # delivered twice, and an impact must not strike twice
            return None
        if self._last:
            self.lost += (body[1] - self._last[1] - 1) % 256
        self._last = body
        version, kind = divmod(body[0], 16)
        message = _unpack(kind, list(body[2:-2])) if version == VERSION or kind == _Kind.STOP else None
        self.unknown += message is None
        return message


def _pack(message: Message) -> tuple[_Kind, list[int]]:
    match message:
        case Stop():
            return _Kind.STOP, []
        case Hello(layout, motors, thermal_cells, solenoids):
            return _Kind.HELLO, [layout, motors, thermal_cells, solenoids]
        case Motors(first, levels):
            return _Kind.MOTORS, [first, *levels]
        case Thermal(first, setpoints):
            return _Kind.THERMAL, [first, *(round((setpoint or 0) * STEPS_PER_DEGREE) for setpoint in setpoints)]
        case Impact(solenoid, pulse_ms):
            return _Kind.IMPACT, [solenoid, pulse_ms]
        case Ping(token):
            return _Kind.PING, [*divmod(token, 256)]
        case TripTest(cell, limit):
            return _Kind.TRIP_TEST, [cell, round(limit * STEPS_PER_DEGREE)]
        case Rearm():
            return _Kind.REARM, []
        case Welcome(layout, motors, thermal_cells, solenoids, firmware, watchdog_reset):
            return _Kind.WELCOME, [layout, motors, thermal_cells, solenoids, *firmware, watchdog_reset]
        case Telemetry(battery, faults, faulty_cells, lost, damaged, temperatures):
            readings = [_NO_READING if degrees is None else round(degrees * 100) for degrees in temperatures]
            readings += [_NO_READING] * (SENSORS - len(readings))
            charge = _NO_BATTERY if battery is None else battery
            return _Kind.TELEMETRY, [
                charge,
                faults,
                faulty_cells,
                lost % 256,
                damaged % 256,
                *_READINGS.pack(*readings),
            ]
        case Pong(token):
            return _Kind.PONG, [*divmod(token, 256)]


def _unpack(kind: int, payload: list[int]) -> Message | None:
    """Bytes past the end of a fixed payload are left for later versions."""
    match kind, payload:
        case _Kind.STOP, _:
            return Stop()
        case _Kind.HELLO, [layout, motors, thermal_cells, solenoids, *_]:
            return Hello(layout, motors, thermal_cells, solenoids)
        case _Kind.MOTORS, [first, *levels]:
            return Motors(first, tuple(levels))
        case _Kind.THERMAL, [first, *steps]:
            return Thermal(first, tuple(step / STEPS_PER_DEGREE if step else None for step in steps))
        case _Kind.IMPACT, [solenoid, pulse_ms, *_]:
            return Impact(solenoid, pulse_ms)
        case _Kind.PING, [high, low, *_]:
            return Ping(high << 8 | low)
        case _Kind.TRIP_TEST, [cell, steps, *_]:
            return TripTest(cell, steps / STEPS_PER_DEGREE)
        case _Kind.REARM, _:
            return Rearm()
        case _Kind.WELCOME, [layout, motors, thermal_cells, solenoids, major, minor, watchdog_reset, *_]:
            return Welcome(layout, motors, thermal_cells, solenoids, (major, minor), bool(watchdog_reset))
        case _Kind.TELEMETRY, [charge, faults, faulty_cells, lost, damaged, *rest] if len(rest) == _READINGS.size:
            degrees = (None if reading == _NO_READING else reading / 100 for reading in _READINGS.unpack(bytes(rest)))
            battery = charge if charge <= 100 else None
            return Telemetry(battery, Fault(faults), faulty_cells, lost, damaged, tuple(degrees))
        case _Kind.PONG, [high, low, *_]:
            return Pong(high << 8 | low)
    return None


def _crc(data: bytes) -> int:
    """CRC-16/CCITT-FALSE, which is 0 over data that is followed by its own CRC."""
    return binascii.crc_hqx(data, 0xFFFF)


def _stuff(body: bytes) -> bytes:
    """Consistent overhead byte stuffing (COBS), for fewer than 254 bytes."""
    return b"".join(bytes([len(run) + 1]) + run for run in body.split(_GAP))


def _unstuff(stuffed: bytes) -> bytes:
    """Gives nothing for bytes that no stuffing could have made."""
    runs, at = [], 0
    while at < len(stuffed):
        runs.append(stuffed[at + 1 : at + stuffed[at]])
        at += stuffed[at]
    return _GAP.join(runs) if at == len(stuffed) else b""
