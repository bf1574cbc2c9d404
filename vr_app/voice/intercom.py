"""One person's part in a team's talk: what they hear of it, what their keys do, and the words that tell them so."""

import contextlib
import dataclasses
import math
from collections.abc import Callable, Iterator

from input.intent import Control, Intent
from net.voice.packets import Heard, Line
from net.voice.rules import NEARBY, PUBLIC_ADDRESS, RADIO_CHANNELS, has_signal, within_earshot
from sim.feed import Feed
from sim.ship.layout import Layout
from sim.snapshot import Snapshot
from vr_app.display import Frame
from vr_app.voice.handset import Handset, switched_on
from vr_app.voice.hearing import Hearing
from vr_app.voice.microphone import choose_microphone
from vr_app.voice.wishes import VoiceWishes

_AT_THE_MOUTH = 0.25  # m from the eyes
_BRIEFLY = 2.0  # s for which a new channel is shown


class Intercom:
    """With no handset it only listens. Someone ashore chooses what to hear; a trainee hears the tuned channel."""

    def __init__(self, line: Line, layout: Layout, handset: Handset | None) -> None:
        self.handset, self.hearing = handset, Hearing(layout, self._wanted)
        self.monitored = frozenset(RADIO_CHANNELS)
        self.overheard: int | None = None  # the avatar at whose side someone ashore listens
        self.pressed: str | None = None  # the channel whose button is down at the station
        self._line = line
        self._addressing = False  # a trainee's key works the public address
        self._shown_for = 0.0

    def act(self, intent: Intent, frame: Frame, snapshot: Snapshot) -> Intent:
        """Works a trainee's keys, and gives what is left of the intent."""
        if (handset := self.handset) is None:
            return intent
        controls, channels = intent.controls, handset.channels(snapshot)
        if Control.RUN in controls and _hand_at_mouth(frame):  # for controllers with no button to spare
            controls = controls - {Control.RUN} | {Control.RADIO}
        if {Control.RADIO, Control.TORCH} <= controls and frame.head:
            controls = controls - {Control.TORCH} | {Control.CHANNEL}
        self._shown_for -= frame.seconds
        if Control.CHANNEL in controls:
            self._shown_for = _BRIEFLY
            self._tune_on(handset, channels)
        chosen = self._chosen(handset, channels)
        handset.keyed = chosen if Control.RADIO in controls and frame.attended else None
        handset.snapshot = snapshot if frame.attended else None  # a headset on a table must not listen to the room
        return dataclasses.replace(intent, controls=controls)

    def stand_by(self, snapshot: Snapshot | None) -> None:
        """Lets go of the key. With no snapshot the microphone is shut too."""
        if self.handset:
            self.handset.keyed, self.handset.snapshot = None, snapshot

    def words(self, snapshot: Snapshot) -> str:
        """A line about one's own talk, or else about who is heard. It is empty most of the time."""
        if (handset := self.handset) and (own := self._own_words(handset, snapshot)):
            return own
        told = (heard for heard in self.hearing.speaking if heard.said.channel != NEARBY or heard.said.consent)
        return "; ".join(map(speaker_words, told))

    def _own_words(self, handset: Handset, snapshot: Snapshot) -> str:
        channel = handset.keyed or handset.sending
        if channel in (None, NEARBY) and self._shown_for <= 0:
            return "Your voice is recorded" if channel and handset.consent else ""
        if not (channels := handset.channels(snapshot)):
            return "You have no radio"
        if channel is None or channel == NEARBY:
            return channel_words(self._chosen(handset, channels))
        aboard = handset.avatar is not None and channel != PUBLIC_ADDRESS
        if aboard and not has_signal(snapshot, snapshot.avatars[0]):
            return f"{channel_words(channel)}: no signal"
        remark = " (no microphone)" if handset.trouble else " (recorded)" if handset.consent else ""
        return f"{channel_words(channel)}: you{remark}"

    def _chosen(self, handset: Handset, channels: list[str]) -> str:
        addressing = PUBLIC_ADDRESS in channels and (self._addressing or len(channels) == 1)
        return PUBLIC_ADDRESS if addressing else handset.tuned

    def _tune_on(self, handset: Handset, channels: list[str]) -> None:
        if (chosen := self._chosen(handset, channels)) in channels:
            following = channels[(channels.index(chosen) + 1) % len(channels)]
            self._addressing = following == PUBLIC_ADDRESS
            handset.tuned = handset.tuned if self._addressing else following

    def _wanted(self, snapshot: Snapshot) -> list[Heard]:
        handset, wanted = self.handset, []
        if handset and handset.avatar is not None:
            channels, beside = frozenset({handset.tuned}), handset.avatar
        else:
            channels, beside = self.monitored, -1 if self.overheard is None else self.overheard
        aboard = dict(enumerate(snapshot.avatars))
        for heard in self._line.heard():
            ear, mouth = aboard.get(beside), None if heard.avatar is None else aboard.get(heard.avatar)
            if heard.said.channel == PUBLIC_ADDRESS or heard.said.channel in channels:
                wanted.append(heard)
            elif ear and mouth and within_earshot(ear, mouth):
                wanted.append(heard.on(NEARBY))
        return wanted


def channel_words(channel: str) -> str:
    return channel.replace("-", " ").capitalize()


def speaker_words(heard: Heard) -> str:
    return f"{channel_words(heard.said.channel)}: {heard.name}{' (recorded)' if heard.said.consent else ''}"


def _hand_at_mouth(frame: Frame) -> bool:
    head = frame.head
    return head is not None and any(
        grip is not None and math.dist(grip.position, head.position) < _AT_THE_MOUTH for grip in frame.grips
    )


@contextlib.contextmanager
def open_intercom(
    line: Line, feed: Feed, layout: Layout, role: str, wishes: VoiceWishes, tell: Callable[[str], None]
) -> Iterator[Intercom]:
    """For a "trainee", an "instructor" or an "observer"."""
    if role == "observer":
        yield Intercom(line, layout, None)
        return
    handset = Handset(line, feed, 0 if role == "trainee" else None, wishes.channel, wishes.open_mic, wishes.consent)
    with switched_on(handset, choose_microphone(wishes.microphone or "auto"), tell):
        yield Intercom(line, layout, handset)
