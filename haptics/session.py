"""Which messages go to an open vest, and when, and what its answers allow, with no I/O.

A change goes out at once, and the whole state again at a steady rate, so a lost frame is soon made good and the vest
hears that its host is alive. Vibration waits for no answer. Heat and impact need a vest that is known to be well.
"""

import math
from collections import deque

from haptics.layout import VestLayout
from haptics.limits import Output
from haptics.link import Status
from haptics.protocol import (
    LATCHED_FAULTS,
    MOST_CHANNELS,
    NO_FAULT,
    Decoder,
    Encoder,
    Fault,
    Hello,
    Impact,
    Message,
    Motors,
    Pong,
    Request,
    Stop,
    Telemetry,
    Thermal,
    TripTest,
    Welcome,
    name_faults,
)

COLD_CUT_OFF, HOT_CUT_OFF = 15.0, 42.0  # °C
HANDSHAKE = 3.0  # s that a vest may take to answer: opening a port restarts many boards

_REFRESH = 0.1  # s
_CALLING, _GREETING = 0.25, 1.0  # s between Hellos, before and after the first Welcome
_STALE = 1.0  # s; the age at which telemetry no longer vouches for the cells
_LAST_STOPS = 3
_MOST_WAITING = 1024  # requests, or pongs
_WITHHELD = "Heat and impact are off"


class Session:
    """The Dialect of the open vest."""

    def __init__(self, layout: VestLayout) -> None:
        self._hello = Hello(layout.number, len(layout.motors), len(layout.thermal_cells), len(layout.solenoids))
        self._encoder = Encoder()
        self._requests: deque[Request] = deque(maxlen=_MOST_WAITING)
        self._pongs: deque[tuple[int, float]] = deque(maxlen=_MOST_WAITING)
        self._cut_off: str | None = None  # the host's own latch, in case the vest's has failed
        self._forget(-math.inf)

    def _forget(self, now: float) -> None:
        self._decoder = Decoder()
        self._requests.clear()
        self._testing = False  # whether a trip has been asked for
        self._sent: list[Message] = []
        self._began = self._greeted = now
        self._refreshed = self._telemetry_at = -math.inf
        self._welcome: Welcome | None = None
        self._telemetry: Telemetry | None = None

    def begin(self, now: float) -> list[bytes]:
        # A new connection may be only the end of a dropout. It lifts the host's latch only if the vest's took over.
        faults = self._telemetry.faults if self._telemetry else NO_FAULT
        if faults & LATCHED_FAULTS and Fault.TEST not in faults:
            self._cut_off = None
        self._forget(now)
        return self._frames([Stop(), self._hello])

    def update(self, output: Output | None, now: float) -> list[bytes]:
        state: list[Message] = [Stop()] if output is None else _state(output)
        messages: list[Message] = [Impact(*pulse) for pulse in output.pulses] if output else []
        messages += sorted((message for message in state if message not in self._sent), key=self._jump, reverse=True)
        if now - self._refreshed >= _REFRESH:
            messages += [message for message in state if message in self._sent]
            self._refreshed = now
        self._sent = state
        messages += self._requests
        self._requests.clear()
        if now - self._greeted >= (_GREETING if self._welcome else _CALLING):
            messages.append(self._hello)
            self._greeted = now
        return self._frames(messages)

    def end(self) -> list[bytes]:
        return self._frames([Stop()] * _LAST_STOPS)

    def receive(self, data: bytes, now: float) -> None:
        for message in self._decoder.feed(data):
            match message:
                case Welcome():
                    self._welcome = message
                case Telemetry():
                    self._telemetry, self._telemetry_at = message, now
                    self._cut_off = self._cut_off or _beyond_cut_off(self._readings(message))
                case Pong(token):
                    self._pongs.append((token, now))

    def request(self, message: Request) -> None:
        Encoder().encode(message)  # a number that fits no byte fails here, in the caller's thread
        self._requests.append(message)
        self._testing |= isinstance(message, TripTest)

    def take_pongs(self) -> list[tuple[int, float]]:
        pongs = list(self._pongs)
        self._pongs.clear()
        return pongs

    def status(self, now: float) -> Status:
        telemetry = self._telemetry
        heard_at, battery = (self._telemetry_at, telemetry.battery) if telemetry else (None, None)
        asked_for = self._testing and telemetry is not None and Fault.TEST in telemetry.faults
        return Status(True, self._welcome, telemetry, heard_at, battery, self._problem(now), asked_for)

    def is_ready(self, now: float) -> bool:
        return self._its_hello() == self._hello and now - self._telemetry_at < _STALE

    def is_safe(self, now: float) -> bool:
        return self.is_ready(now) and self._problem(now) is None

    def _jump(self, message: Message) -> int:
        """The largest change of level. A frame takes 1.7 ms to send, so a new cue's goes before those that drift."""
        for sent in self._sent:
            if isinstance(message, Motors) and isinstance(sent, Motors) and sent.first == message.first:
                return max(abs(new - old) for new, old in zip(message.levels, sent.levels, strict=True))
        return 0

    def _frames(self, messages: list[Message]) -> list[bytes]:
        return [self._encoder.encode(message) for message in messages]

    def _its_hello(self) -> Hello | None:
        """The Hello that would match the vest."""
        its = self._welcome
        return Hello(its.layout, its.motors, its.thermal_cells, its.solenoids) if its else None

    def _readings(self, telemetry: Telemetry) -> tuple[float | None, ...]:
        return telemetry.temperatures[: self._hello.thermal_cells]

    def _problem(self, now: float) -> str | None:
        its, telemetry = self._its_hello(), self._telemetry
        if its is not None and its != self._hello:
            return (
                f"The vest has {_describe(its)}, not {_describe(self._hello)}. "
                f"{_WITHHELD}. Name its layout file, as in --vest serial:PORT,layout=FILE."
            )
        if telemetry is not None and telemetry.faults & LATCHED_FAULTS:
            return _explain_latch(telemetry)
        if self._cut_off is not None:
            return self._cut_off
        if its is None or telemetry is None:
            late = now - self._began >= HANDSHAKE
            return f"The vest does not answer. {_WITHHELD} until it does." if late else None
        if now - self._telemetry_at >= _STALE:
            return f"The vest has stopped reporting its temperatures. {_WITHHELD} until it does again."
        if None in self._readings(telemetry):
            return f"A thermal cell gives no temperature. {_WITHHELD}. Check its sensor."
        return None


def _state(output: Output) -> list[Message]:
    motors, cells = output.motors, output.setpoints
    return [
        *(Motors(first, motors[first : first + MOST_CHANNELS]) for first in range(0, len(motors), MOST_CHANNELS)),
        *(Thermal(first, cells[first : first + MOST_CHANNELS]) for first in range(0, len(cells), MOST_CHANNELS)),
    ]


def _beyond_cut_off(readings: tuple[float | None, ...]) -> str | None:
    for cell, degrees in enumerate(readings):
        if degrees is not None and not COLD_CUT_OFF < degrees < HOT_CUT_OFF:
            return f"Thermal cell {cell} reached {degrees:.1f} °C. {_WITHHELD}. Take the vest off, and unplug it."
    return None


def _describe(hello: Hello) -> str:
    return f"layout {hello.layout} ({hello.motors} motors, {hello.thermal_cells} cells, {hello.solenoids} solenoids)"


def _explain_latch(telemetry: Telemetry) -> str:
    if Fault.TEST in telemetry.faults:
        return f"The vest's cut-off was tripped by a test. {_WITHHELD} until it is rearmed or switched off and on."
    causes = name_faults(telemetry.faults & LATCHED_FAULTS)
    cells = ", ".join(str(cell) for cell in range(8) if telemetry.faulty_cells >> cell & 1) or "unknown"
    return f"The vest has cut off ({causes}; cell {cells}). {_WITHHELD}. Take it off, and check it before more use."
