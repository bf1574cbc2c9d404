"""One person's microphone and radio. The frame loop sets its switches, and a thread of its own does the sending."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from net.voice.opus import Encoder, Samples
from net.voice.packets import FRAME, Line, Said
from net.voice.rules import NEARBY, PUBLIC_ADDRESS, RADIO_CHANNELS, may_speak
from sim.commands import Transmit
from sim.feed import Feed
from sim.snapshot import Snapshot
from vr_app.sound.device_thread import device_thread
from vr_app.sound.openal import NoSoundError
from vr_app.voice.gate import Gate
from vr_app.voice.microphone import Microphone

_KEY_LASTS = 3.0  # s


class Handset:
    """`avatar` is 0 for a trainee and None for an instructor.

    `open_mic` is where speech goes while no key is held: "nearby", "radio", "public-address" or "off".
    """

    def __init__(
        self,
        line: Line,
        feed: Feed,
        avatar: int | None,
        channel: int = 1,
        open_mic: str = NEARBY,
        consent: bool = False,
    ) -> None:
        self.avatar, self.open_mic, self.consent = avatar, open_mic, consent
        self.tuned = RADIO_CHANNELS[channel - 1]
        self.snapshot: Snapshot | None = None  # nothing is sent until there is one
        self.sending: str | None = None  # the channel that is in use
        self.trouble: str | None = None  # why there is no microphone
        self._line, self._feed = line, feed
        self._key: tuple[str | None, float] = None, 0.0
        self._encoder, self._gate = Encoder(), Gate()
        self._sequence, self._talking = 0, False
        self._unsent: Samples | None = None  # the last frame, if the gate held it back

    @property
    def keyed(self) -> str | None:
        """The channel whose key is held. Set it each frame: a window that stops drawing must not stay on the air."""
        channel, until = self._key
        return channel if time.monotonic() < until else None

    @keyed.setter
    def keyed(self, channel: str | None) -> None:
        self._key = channel, time.monotonic() + _KEY_LASTS

    def channels(self, snapshot: Snapshot) -> list[str]:
        """Those that it can be keyed on."""
        return [name for name in (*RADIO_CHANNELS, PUBLIC_ADDRESS) if may_speak(snapshot, self.avatar, name)]

    def work(self, frames: list[Samples]) -> None:
        """Takes what the microphone has given since the last call. A key works with no microphone too."""
        for frame in frames:
            self._talking = self._gate.passes(frame)
            keyed, unsent, self._unsent = self.keyed, self._unsent, None
            if channel := self._switch(self._wanted(keyed)):
                if unsent is not None and not keyed:  # a word begins more softly than the gate can hear
                    self._say(channel, self._sequence - 1, unsent)
                self._say(channel, self._sequence, frame)
            elif not self._talking:
                self._unsent = frame
            self._sequence += 1
        self._switch(self._wanted(self.keyed))

    def hang_up(self) -> None:
        self._talking = False
        self._switch(None)

    def _wanted(self, keyed: str | None) -> str | None:
        spoken = (self.tuned if self.open_mic == "radio" else self.open_mic) if self._talking else None
        if (snapshot := self.snapshot) is None:
            return None
        return next((name for name in (keyed, spoken) if name and may_speak(snapshot, self.avatar, name)), None)

    def _switch(self, channel: str | None) -> str | None:
        if channel != self.sending:
            for name, on in ((self.sending, False), (channel, True)):
                if name and name != NEARBY:
                    self._feed.send(Transmit(self.avatar, name, on), "instructor" if self.avatar is None else "trainee")
            self.sending = channel
        return channel

    def _say(self, channel: str, sequence: int, frame: Samples) -> None:
        self._line.say(Said(channel, sequence, self._encoder.encode(frame), self.consent))


@contextlib.contextmanager
def switched_on(
    handset: Handset, microphone: contextlib.AbstractContextManager[Microphone], tell: Callable[[str], None]
) -> Iterator[None]:
    """No fault in the microphone ends a drill."""

    def send(read: Microphone, over: threading.Event) -> None:
        try:
            while not over.wait(FRAME / 2):
                handset.work(read())
        finally:
            handset.hang_up()

    def run(over: threading.Event) -> None:
        while handset.snapshot is None:  # a file must not be spoken before anyone can hear it
            if over.wait(FRAME):
                return
        try:
            with microphone as read:
                send(read, over)
        except Exception as fault:
            reason = fault if isinstance(fault, NoSoundError) else f"a fault in Musterdeck stopped it: {fault!r}"
            handset.trouble = f"No microphone: {reason}."
            tell(handset.trouble)
            send(list, over)

    with device_thread("microphone", run):
        yield
