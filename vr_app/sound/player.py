"""Sound for a drill: live, on a thread of its own, or as the film's sound track. No fault in it ends a drill."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from net.voice.rules import PUBLIC_ADDRESS
from sim.feed import Reading
from sim.ship.layout import Layout
from sim.snapshot import Event, Snapshot
from vr_app.sound.device_thread import device_thread
from vr_app.sound.mixer import OUTPUT_RATE, Mixer, open_mixer
from vr_app.sound.openal import NoSoundError
from vr_app.sound.soundscape import Soundscape
from vr_app.sound.voice import Ear
from vr_app.voice.hearing import Hearing

_TURN = 1 / 60  # s between looks at the head
_MIX = 0.045  # s between looks at the world, which ticks no faster
_MOST_EVENTS = 256  # that wait to be heard


class Sound:
    """What the frame loop last told. Telling costs it a few stores, and never waits."""

    def __init__(self, hearing: Hearing | None = None) -> None:
        self.hearing = hearing  # of a team's talk
        self._latest: tuple[Snapshot, Ear | None, float, bool] | None = None
        self._events: deque[Event] = deque(maxlen=_MOST_EVENTS)
        self._unmixed = _MIX

    def hear(self, reading: Reading, ear: Ear | None, volume: float = 1.0, *, paused: bool = False) -> None:
        """With no ear, as at the station, only talk is heard."""
        self._events.extend(reading.events)
        self._latest = reading.latest, ear, volume, paused

    def play(self, soundscape: Soundscape, mixer: Mixer, seconds: float) -> None:
        """From one other thread, or from the same."""
        if self._latest is None:
            return
        snapshot, ear, volume, paused = self._latest
        mixer.pause(paused and not self.hearing)
        mixer.face(ear.axes if ear else np.eye(3), volume)
        speech = self.hearing.listen(snapshot, ear, seconds) if self.hearing else {}
        if self.hearing:
            mixer.freeze(paused)
            mixer.speak(speech)
        if paused or ear is None:
            return
        self._unmixed += seconds
        if self._unmixed >= _MIX:
            events = [self._events.popleft() for _ in range(len(self._events))]
            mix = soundscape.listen(snapshot, events, ear, self._unmixed)
            if any(each.voice.clip == PUBLIC_ADDRESS for each in speech.values()):
                mix.held.pop("alarm", None)
            mixer.play(mix, self._unmixed)
            self._unmixed = 0.0


@contextlib.contextmanager
def playing(sound: Sound, layout: Layout, tell: Callable[[str], None]) -> Iterator[None]:
    """On the system's device, which opens while the first frames are drawn."""

    def run(over: threading.Event) -> None:
        with _excused(tell), open_mixer() as mixer:
            soundscape, before = Soundscape(layout), time.monotonic()
            while not over.wait(_TURN):
                now = time.monotonic()
                sound.play(soundscape, mixer, now - before)
                before = now

    with device_thread("sound", run):
        yield


class Track:
    """Sound that is mixed when it is asked for, with no device. It is silence if OpenAL is missing or fails."""

    def __init__(self, stack: contextlib.ExitStack, sound: Sound, layout: Layout, tell: Callable[[str], None]) -> None:
        self._sound, self._soundscape, self._tell = sound, Soundscape(layout), tell
        self._mixer: Mixer | None = None
        with _excused(tell):
            self._mixer = stack.enter_context(open_mixer(loopback=True))

    def next(self, seconds: float) -> NDArray[np.float32]:
        """(samples, 2) at OUTPUT_RATE."""
        count = round(seconds * OUTPUT_RATE)
        if self._mixer:
            with _excused(self._tell):
                self._sound.play(self._soundscape, self._mixer, seconds)
                return self._mixer.render(count)
        self._mixer = None
        return np.zeros((count, 2), np.float32)


@contextlib.contextmanager
def _excused(tell: Callable[[str], None]) -> Iterator[None]:
    try:
        yield
    except NoSoundError as reason:
        tell(f"No sound: {reason}.")
    except Exception as fault:
        tell(f"No sound: a fault in Musterdeck stopped it: {fault!r}.")
