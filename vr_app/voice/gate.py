"""Tells speech from the noise of a room, so that an open microphone sends only while someone talks."""

from net.voice.opus import Samples, loudness

_FAINTEST, _SURELY_SPEECH = 10 ** (-50 / 20), 10 ** (-32 / 20)  # of full scale
_ABOVE_NOISE = 3.0
_NOISE_RISING = 1.02  # a frame, so a fan that starts is learnt in a few seconds
_HANGOVER = 20  # frames that follow a word, which bridge the gap to the next


class Gate:
    def __init__(self) -> None:
        self._noise = _FAINTEST / _ABOVE_NOISE
        self._open_for = 0

    def passes(self, frame: Samples) -> bool:
        level = loudness(frame)
        self._noise = max(min(level, self._noise * _NOISE_RISING), _FAINTEST / _ABOVE_NOISE)
        speech = level > min(self._noise * _ABOVE_NOISE, _SURELY_SPEECH)
        self._open_for = _HANGOVER if speech else max(self._open_for - 1, 0)
        return self._open_for > 0
