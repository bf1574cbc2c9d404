"""Who may speak on a channel, and who hears it. The host applies these to every packet.

A party is an avatar of the world, or None for someone ashore: an instructor, or an observer, who only listens.
"""

import math

from sim.snapshot import Avatar, PersonState, Snapshot

NEARBY = "nearby"
RADIO_CHANNELS = ("radio-1", "radio-2", "radio-3", "radio-4")
PUBLIC_ADDRESS = "public-address"  # also the equipment that lets a role use it
CHANNELS = (NEARBY, *RADIO_CHANNELS, PUBLIC_ADDRESS)

EARSHOT = 20.0  # m; within it, the listener's own sound model decides what doors and bulkheads leave
_DECK = 3.0  # a metre up or down counts as this many along


def may_speak(snapshot: Snapshot, speaker: int | None, channel: str) -> bool:
    """Whether the speaker has the means. A radio that has failed can still be spoken into."""
    if channel not in CHANNELS:
        return False
    if speaker is None:
        return channel != NEARBY
    avatar = _aboard(snapshot, speaker)
    if avatar is None or avatar.state == PersonState.DEAD:
        return False
    return channel == NEARBY or _carries(avatar, PUBLIC_ADDRESS if channel == PUBLIC_ADDRESS else "radio")


def heard_as(snapshot: Snapshot, speaker: int | None, listener: int | None, channel: str) -> str | None:
    """The channel on which a packet reaches another party, if it does.

    Whoever stands by someone who talks into a radio hears the voice itself, as NEARBY. Those ashore hear every word.
    """
    if not may_speak(snapshot, speaker, channel) or (speaker is not None and speaker == listener):
        return None
    mouth = None if speaker is None else snapshot.avatars[speaker]
    on_air = channel != NEARBY and (channel == PUBLIC_ADDRESS or mouth is None or has_signal(snapshot, mouth))
    if listener is None:
        return channel if on_air else NEARBY
    if (ear := _aboard(snapshot, listener)) is None:
        return None
    if on_air and (channel == PUBLIC_ADDRESS or _receives(snapshot, mouth, ear)):
        return channel
    return NEARBY if mouth and within_earshot(mouth, ear) else None


def has_signal(snapshot: Snapshot, avatar: Avatar) -> bool:
    return avatar.place.space not in snapshot.radio_dead


def within_earshot(one: Avatar, other: Avatar) -> bool:
    here, there = one.place, other.place
    return math.hypot(here.x - there.x, here.y - there.y, _DECK * (here.z - there.z)) <= EARSHOT


def _receives(snapshot: Snapshot, mouth: Avatar | None, ear: Avatar) -> bool:
    """The red team's radios are its own."""
    same_side = mouth is None or (mouth.team == "red") == (ear.team == "red")
    return same_side and _carries(ear, "radio") and has_signal(snapshot, ear)


def _aboard(snapshot: Snapshot, index: int) -> Avatar | None:
    if not 0 <= index < len(snapshot.avatars):
        return None
    avatar = snapshot.avatars[index]
    return None if avatar.state == PersonState.ABSENT else avatar


def _carries(avatar: Avatar, kind: str) -> bool:
    return dict(avatar.equipment).get(kind, 0) > 0
