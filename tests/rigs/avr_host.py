"""A host with no limits of its own: raw frames through pyserial, to a board whose time it steps."""

import contextlib

import serial

from haptics.protocol import Decoder, Encoder, Hello, Ping, Telemetry
from tests.rigs.avr import avr_board

HELLO = Hello(1, 40, 4, 6)
_BREATH = 0.25  # s between the Pings that keep the vest awake


class RawHost:
    def __init__(self, board, port):
        self.board, self.port = board, port
        self.encoder, self.decoder = Encoder(), Decoder()
        self.answers = []

    def of_kind(self, kind):
        return [answer for answer in self.answers if isinstance(answer, kind)]

    def send(self, *messages):
        self.port.write(self.encoder.encode(*messages))

    def keep_quiet(self, seconds):
        self.board.run(seconds)
        # A pty hands bytes on in the background, and waits for those on their way only when a read finds none.
        while data := self.port.read(4096):
            self.answers += self.decoder.feed(data)

    def wait(self, seconds):
        while seconds > 0:
            self.send(Ping(0))
            self.keep_quiet(min(seconds, _BREATH))
            seconds -= _BREATH

    def telemetry(self):
        """The next to be sent."""
        self.wait(0.12)
        return self.of_kind(Telemetry)[-1]


@contextlib.contextmanager
def raw_host():
    with avr_board(speed=0) as board, serial.Serial(board.port, 115_200, timeout=0) as port:
        yield RawHost(board, port)
