"""Turns the packets that reach a listener into voices at the ear. It touches no device and reads no clock."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from net.voice.opus import RATE, Samples
from net.voice.packets import Heard
from net.voice.playout import Playout
from net.voice.rules import NEARBY, PUBLIC_ADDRESS
from sim.ship.layout import Layout
from sim.snapshot import Snapshot
from vr_app.sound.paths import Paths
from vr_app.sound.voice import Ear, Speech, Voice

_VOICE, _RADIO, _ADDRESS = -12.0, -16.0, -13.0  # dB of the loudest syllables; a voice's at 1 m
_FAINTEST = 0.02  # of full scale; a fainter microphone is not turned up any further
_MOUTH = 1.6  # m above the floor, where no head is tracked
_OVERHEAD, _AHEAD = (0.0, 0.0, 3.0), (0.0, 0.0, -1.0)
_LEAST_AHEAD = 0.08  # s of speech that the mixer is given in advance
_SURVEY = 0.2  # s between looks at the doors
_SHOWN, _FORGOTTEN = 0.5, 30.0  # s after their last word
_MOST_SPEAKERS = 24
_TAPS = np.arange(-128, 129)


def _passing_below(hertz: float) -> Samples:
    return np.asarray(2 * hertz / RATE * np.sinc(2 * hertz / RATE * _TAPS) * np.hamming(len(_TAPS)), np.float32)


_RADIO_BAND = _passing_below(3400) - _passing_below(300)


@dataclass
class _Speaker:
    last: Heard
    playout: Playout = field(default_factory=Playout)
    tail: Samples = field(default_factory=lambda: np.zeros(len(_TAPS) - 1, np.float32))

    def over_the_radio(self, frame: Samples) -> Samples:
        samples = np.concatenate((self.tail, frame))
        self.tail = samples[-len(self.tail) :]
        return np.convolve(samples, _RADIO_BAND, "valid").astype(np.float32)


class Hearing:
    """`source` gives the packets that are to be played, and is asked from the sound's thread."""

    def __init__(self, layout: Layout, source: Callable[[Snapshot], list[Heard]]) -> None:
        self.speaking: tuple[Heard, ...] = ()  # the last packet of each who is heard now; for any thread
        self._source, self._paths = source, Paths(layout)
        self._speakers: dict[tuple[int, str], _Speaker] = {}
        self._now, self._next_survey = 0.0, 0.0
        self._surveyed_from: int | None = None

    def listen(self, snapshot: Snapshot, ear: Ear | None, seconds: float) -> dict[str, Speech]:
        """`seconds` of sound have been played since the last call. With no ear, nothing is placed."""
        now = self._now = self._now + seconds
        for heard in self._source(snapshot):
            self._admit(heard)
        speech, speaking = {}, []
        for key, speaker in self._speakers.items():
            playout = speaker.playout
            frames = playout.take(now, max(_LEAST_AHEAD, 2 * seconds))
            if now < playout.until + _SHOWN:
                if key[1] not in (NEARBY, PUBLIC_ADDRESS):
                    frames = [speaker.over_the_radio(frame) for frame in frames]
                voice = self._voice(speaker.last, snapshot, ear)
                speech[str(key)] = Speech(voice, frames, max(playout.loudness, _FAINTEST))
                speaking.append(speaker.last)
        self.speaking = tuple(speaking)
        return speech

    def _admit(self, heard: Heard) -> None:
        if (key := (heard.speaker, heard.said.channel)) not in self._speakers:
            kept = _SHOWN if len(self._speakers) >= _MOST_SPEAKERS else _FORGOTTEN
            self._speakers = {
                other: speaker
                for other, speaker in self._speakers.items()
                if speaker.playout.waiting or self._now < speaker.playout.until + kept
            }
            if len(self._speakers) >= _MOST_SPEAKERS:
                return
            self._speakers[key] = _Speaker(heard)
        self._speakers[key].last = heard
        self._speakers[key].playout.add(heard.said, self._now)

    def _voice(self, heard: Heard, snapshot: Snapshot, ear: Ear | None) -> Voice:
        channel = heard.said.channel
        if channel == PUBLIC_ADDRESS:
            return Voice(channel, _ADDRESS, _OVERHEAD, radius=4.0)
        if channel != NEARBY or ear is None or heard.avatar is None or not 0 <= heard.avatar < len(snapshot.avatars):
            return Voice(channel, _RADIO, _AHEAD, radius=4.0)
        if self._now >= self._next_survey or ear.place.space != self._surveyed_from:
            self._next_survey, self._surveyed_from = self._now + _SURVEY, ear.place.space
            self._paths.trace(snapshot, ear)
        avatar = snapshot.avatars[heard.avatar]
        (space, x, y, z), (dx, dy, dz) = avatar.place, avatar.head.offset if avatar.head else (0.0, 0.0, _MOUTH)
        return self._paths.heard(ear, channel, _VOICE, (x + dx, y + dy, z + dz), space)
