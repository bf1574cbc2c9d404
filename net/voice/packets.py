"""Speech as it travels, and the line that carries it between a person and the host."""

from typing import Annotated, Protocol

from msgspec import Meta, Struct
from msgspec.structs import replace

FRAME = 0.02  # s of speech in a packet
MOST_BYTES = 200  # of Opus in a packet, which is about three times what we send


class Said(Struct, frozen=True, array_like=True):
    """From a speaker to the host."""

    channel: Annotated[str, Meta(max_length=32)]  # one of `rules.CHANNELS`
    sequence: Annotated[int, Meta(ge=0, lt=2**31)]  # counts the microphone's frames, the silent ones too
    opus: Annotated[bytes, Meta(min_length=1, max_length=MOST_BYTES)]
    consent: bool = False  # the speaker agrees that it is recorded


class Heard(Struct, frozen=True, array_like=True):
    """From the host to a listener. The channel of `said` is the one that `rules.heard_as` gave."""

    speaker: Annotated[int, Meta(ge=0, lt=2**31)]  # any number that tells the members of the drill apart
    name: Annotated[str, Meta(max_length=200)]
    avatar: int | None  # as the listener's snapshots number it; None for an instructor
    said: Said

    def on(self, channel: str) -> "Heard":
        return replace(self, said=replace(self.said, channel=channel))


class Line(Protocol):
    """The host's and the guest's Feeds are also this. Any thread may call it, and no call waits."""

    def say(self, said: Said) -> None: ...

    def heard(self) -> list[Heard]:
        """What has come since the last call. If nobody calls, only the last few hundred are kept."""
