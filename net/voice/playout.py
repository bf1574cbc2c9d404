"""The jitter buffer of one speaker. It reads no clock: the caller tells the time.

Packets come over TCP, so in order, but late, in bursts, and with gaps where the host has spared a slow guest. A stretch
of speech begins after a delay, which grows when packets come too late and shrinks again while they do not. What piles
up in a stall is still played, as it may be an order, and the pauses in it are left out so as to catch up.
"""

import math
from collections import deque

from net.voice.opus import Decoder, Samples, loudness
from net.voice.packets import FRAME, Said

_LEAST_DELAY, _MOST_DELAY = 0.08, 0.3  # s
_RELAXING = 0.0001  # s of delay given up for each packet
_MOST_WAITING = 150  # packets
_MOST_CONCEALED = 4  # frames in a row; a longer gap is a silence
_PAUSE = 0.1  # of the speaker's loudness
_FORGETTING = 0.995  # of that loudness, kept from frame to frame


class Playout:
    def __init__(self) -> None:
        self.delay = _LEAST_DELAY
        self.loudness = 0.0  # of the loudest recent frames
        self.until = -math.inf  # when what has been taken runs out
        self._decoder = Decoder()
        self._waiting: deque[tuple[Said, float]] = deque(maxlen=_MOST_WAITING)
        self._sequence: int | None = None  # of the last packet that was taken

    @property
    def waiting(self) -> float:
        """Seconds of speech."""
        return len(self._waiting) * FRAME

    def add(self, said: Said, now: float) -> None:
        too_late = not self._waiting and now > self.until and said.sequence - 1 == self._sequence
        change = now - self.until + FRAME if too_late else -_RELAXING
        self.delay = min(max(self.delay + change, _LEAST_DELAY), _MOST_DELAY)
        self._waiting.append((said, now))

    def take(self, now: float, ahead: float) -> list[Samples]:
        """The frames that are to sound, one after another, within `ahead` seconds."""
        frames: list[Samples] = []
        if self._waiting and self.until < now:
            if now < self._waiting[0][1] + self.delay:
                return frames
            self.until, self._sequence = now, None
        while self._waiting and self.until < now + ahead:
            ready = self._next()
            self.until += len(ready) * FRAME
            frames += ready
        return frames

    def _next(self) -> list[Samples]:
        said, _ = self._waiting.popleft()
        lost = 0 if self._sequence is None else said.sequence - self._sequence - 1
        self._sequence = said.sequence
        frames = [self._decoder.conceal() for _ in range(lost if lost <= _MOST_CONCEALED else 0)]
        frames.append(self._decoder.decode(said.opus))
        level = loudness(frames[-1])
        self.loudness = max(level, self.loudness * _FORGETTING)
        behind = self.waiting > self.delay + _LEAST_DELAY
        return [] if behind and level <= _PAUSE * self.loudness else frames
