"""What a host and its guests say to each other. Each message is one binary WebSocket message of MessagePack.

    guest                                       host
    Hello                                       Welcome, or a Refusal and the end. Pongs while a sign-in is checked
    Fetch, for each piece that it lacks         Chunk
    Ready                                       Lobby, and from then on Frame, Events, Relayed and each new Lobby
    Do, SetPaused, SetSpeed, Start, Choose      nothing, or Denied
    Remove, SetClosed                           likewise
    Autopilot                                   nothing
    Speech                                      Relayed, to those who hear it
    Ping, each second from the Welcome on       Pong
    Goodbye                                     End, when the drill is over

Avatars have the world's numbers here. Fields go by name, so one with a default can be added within a PROTOCOL. The
`protocol` and `product` of a Hello, and the whole of a Refusal, never change: they are how a mismatch is explained.
"""

import typing
from collections.abc import Iterable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from net.voice.packets import Heard, Said
from sim.commands import Command
from sim.snapshot import Event

PROTOCOL = 1

MOST_GUEST_BYTES = 8 * 2**10  # in one message from a guest
MOST_HOST_BYTES = 32 * 2**20  # and in one from a host
CHUNK_BYTES = 256 * 2**10
MOST_FETCHES = 8  # that may wait for their Chunk
MOST_SIGN_IN_BYTES = 2048
MOST_NAME = 40  # characters
PING_INTERVAL = 1.0  # s
MOST_SILENCE = 6.0  # s without a message, after which either side takes the other for gone
MOST_STARTING_SILENCE = 60.0  # s, of a guest whose last Ping said that it is starting

Role = Literal["trainee", "instructor", "observer"]
ROLES: tuple[Role, ...] = typing.get_args(Role)

_Text = Annotated[str, Meta(max_length=200)]
_Sentences = Annotated[str, Meta(max_length=2000)]
_Count = Annotated[int, Meta(ge=0)]
_Avatar = Annotated[int, Meta(ge=0, lt=64)]
_Digest = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]  # SHA-256

_EVENTS = {kind.__name__: kind for kind in typing.get_args(Event)}


class WireError(ValueError):
    """Bytes that are no message of this protocol."""


class _Message(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class Hello(_Message, frozen=True):
    protocol: int
    product: _Text  # Musterdeck's version
    secret: _Text  # the invitation's, which decides the role
    name: _Text = ""  # the host makes it short and unique, or makes one up
    post: _Text | None = None  # the name of the post that a trainee wants
    token: _Text | None = None  # of an earlier Welcome, to come back as oneself
    recorded: bool = False  # consents to having the voice recorded
    sign_in: Annotated[bytes, Meta(max_length=MOST_SIGN_IN_BYTES)] | None = None  # for a host that demands one


class Fetch(_Message, frozen=True):
    """Asks for up to CHUNK_BYTES of one of the manifest's files."""

    digest: _Digest
    offset: _Count = 0


class Ready(_Message, frozen=True):
    """The guest has the files. A trainee boards now."""


class Autopilot(_Message, frozen=True):
    """No person plays this trainee, so the result is nobody's."""


class Do(_Message, frozen=True):
    command: Command


class SetPaused(_Message, frozen=True):
    paused: bool


class SetSpeed(_Message, frozen=True):
    speed: float


class Start(_Message, frozen=True):
    """An instructor ends the wait in the lobby."""


class Choose(_Message, frozen=True):
    """Before the start, a trainee takes another post, or an instructor gives one."""

    post: _Text | None  # None for the scenario's own trainee
    member: int | None = None  # None for oneself


class Remove(_Message, frozen=True):
    """An instructor sends a member away for good."""

    member: int


class SetClosed(_Message, frozen=True):
    """An instructor closes the drill to all but its members, or opens it again."""

    closed: bool


class Speech(_Message, frozen=True):
    said: Said


class Ping(_Message, frozen=True):
    sent: float = 0.0  # by the guest's clock
    starting: bool = False  # it has a display to open. A graphics driver holds the GIL while it compiles shaders


class Goodbye(_Message, frozen=True):
    pass


class FileEntry(Struct, frozen=True):
    kind: _Text  # as in `files.sources.Source`
    name: _Sentences  # by which the scenario asks for it
    file_name: _Sentences  # with no folder
    size: _Count
    digest: _Digest


class Manifest(Struct, frozen=True):
    name: _Sentences
    seed: _Count
    time_limit: Annotated[float, Meta(ge=0, le=86_400)]
    files: Annotated[tuple[FileEntry, ...], Meta(min_length=1, max_length=1000)]  # the scenario's own is the first


class Welcome(_Message, frozen=True):
    member: int  # the guest's number in the Lobby
    role: Role
    name: _Text
    avatar: _Avatar | None  # None unless a trainee
    places: Annotated[int, Meta(ge=0, le=64)]  # the world's avatars
    token: _Text
    manifest: Manifest
    rejoined: bool = False


class Refusal(_Message, frozen=True):
    """The host's last word. Only after "slow" and "busy" is it worth coming back."""

    kind: _Text  # version, invitation, sign-in, post, full, closed, busy, over, replaced, removed, slow or misbehaved
    reason: _Sentences


class Member(Struct, frozen=True):
    number: int
    name: _Text
    role: Role
    avatar: _Avatar | None
    post: _Text | None
    state: Literal["loading", "present", "away"]
    recorded: bool = False  # has consented to having the voice recorded


class Lobby(_Message, frozen=True):
    members: Annotated[tuple[Member, ...], Meta(max_length=256)]
    started: bool
    closed: bool = False  # to newcomers
    speed: Annotated[float, Meta(gt=0, le=1000)] = 1.0  # as an instructor last set it


class Chunk(_Message, frozen=True):
    digest: _Digest
    offset: _Count
    data: Annotated[bytes, Meta(max_length=CHUNK_BYTES)]


class Frame(_Message, frozen=True):
    """A snapshot, as `net.frames` codes it. They keep coming in a pause, and in the lobby, though more slowly."""

    data: bytes
    paused: bool = False
    speed: Annotated[float, Meta(gt=0, le=1000)] = 1.0


class Events(_Message, frozen=True):
    named: tuple[tuple[str, Any], ...]

    @classmethod
    def of(cls, events: Iterable[Event]) -> "Events":
        return cls(tuple((type(event).__name__, event) for event in events))

    def unpack(self) -> list[Event]:
        """Of a decoded message. Kinds that this version does not know are passed over."""
        try:
            return [msgspec.convert(event, _EVENTS[kind]) for kind, event in self.named if kind in _EVENTS]
        except msgspec.ValidationError as error:
            raise WireError(str(error)) from error


class Relayed(_Message, frozen=True):
    heard: Heard  # its speaker is a number of the Lobby


class Denied(_Message, frozen=True):
    """A request was not carried out. The guest stays."""

    reason: _Sentences


class Pong(_Message, frozen=True):
    sent: float = 0.0  # the Ping's


class End(_Message, frozen=True):
    results: dict[str, Any]  # whatever the host gave to `Host.finish`


Request = SetPaused | SetSpeed | Start | Choose | Remove | SetClosed
FromGuest = Hello | Fetch | Ready | Autopilot | Do | Request | Speech | Ping | Goodbye
FromHost = Welcome | Refusal | Lobby | Chunk | Frame | Events | Relayed | Denied | Pong | End


class Versions(Struct, frozen=True):
    """What can be read of any version's Hello."""

    protocol: int
    product: _Text


_FROM_GUEST: msgspec.msgpack.Decoder[FromGuest] = msgspec.msgpack.Decoder(FromGuest)
_FROM_HOST: msgspec.msgpack.Decoder[FromHost] = msgspec.msgpack.Decoder(FromHost)
_VERSIONS = msgspec.msgpack.Decoder(Versions)
_T = typing.TypeVar("_T")


def encode(message: FromGuest | FromHost) -> bytes:
    return msgspec.msgpack.encode(message, enc_hook=_plain)


def decode_from_guest(data: bytes | str) -> FromGuest:
    return _decode(_FROM_GUEST, data)


def decode_from_host(data: bytes | str) -> FromHost:
    return _decode(_FROM_HOST, data)


def decode_versions(data: bytes | str) -> Versions:
    return _decode(_VERSIONS, data)


def _decode(decoder: "msgspec.msgpack.Decoder[_T]", data: bytes | str) -> _T:
    if isinstance(data, str):
        raise WireError("it is text")
    try:
        return decoder.decode(data)
    except (msgspec.DecodeError, RecursionError, ValueError, OverflowError, TypeError) as error:
        raise WireError(str(error)) from error


def _plain(value: Any) -> Any:
    """NumPy's numbers find their way into commands and events. msgspec asks for this error for anything else."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise NotImplementedError(f"a {type(value).__name__} cannot be sent")
