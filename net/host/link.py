"""One guest's connection, without its socket: what waits to be sent to it, and how long it has been silent."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from net import wire
from net.host.roster import Member

MOST_WAITING_BYTES = 4 * 2**20

_MOST_WAITING = {"speech": 200, "frame": 1, "lobby": 1, "pong": 1}  # a newer one pushes out the oldest
_LONGEST_GAP = 0.5  # s; a longer one between beats was the host's own stall, and is not the guest's silence


class _Parcel(NamedTuple):
    kind: str
    data: bytes


class Link:
    def __init__(self, member: Member, now: float, wake: Callable[[], None]) -> None:
        """`wake` is called when there is something to take, or the link has closed."""
        self.member = member
        self.is_ready = self.is_closed = self.has_frames = False
        self.is_starting = False  # as its last Ping said
        self.fetched = 0  # bytes
        self.channels: set[str] = set()  # on which its key is down
        self._wake = wake
        self._waiting: deque[_Parcel] = deque()
        self._waiting_bytes = 0
        self._silence, self._beat_at = 0.0, now

    @property
    def is_swamped(self) -> bool:
        return self._waiting_bytes > MOST_WAITING_BYTES

    @property
    def most_silence(self) -> float:
        return wire.MOST_STARTING_SILENCE if self.is_starting else wire.MOST_SILENCE

    def note_life(self) -> None:
        self._silence = 0.0

    def is_silent(self, now: float) -> bool:
        """To be asked at each beat."""
        self._silence += min(now - self._beat_at, _LONGEST_GAP)
        self._beat_at = now
        return self._silence > self.most_silence

    def holds(self, kind: str) -> int:
        return sum(parcel.kind == kind for parcel in self._waiting)

    def put(self, message: wire.FromHost | bytes, kind: str = "") -> None:
        if self.is_closed:
            return
        if kind in _MOST_WAITING and self.holds(kind) >= _MOST_WAITING[kind]:
            self._waiting.remove(oldest := next(parcel for parcel in self._waiting if parcel.kind == kind))
            self._waiting_bytes -= len(oldest.data)
        self._waiting.append(parcel := _Parcel(kind, message if isinstance(message, bytes) else wire.encode(message)))
        self._waiting_bytes += len(parcel.data)
        self._wake()

    def take(self) -> bytes | None:
        if not self._waiting:
            return None
        data = self._waiting.popleft().data
        self._waiting_bytes -= len(data)
        return data

    def close(self, refusal: wire.Refusal | None = None) -> None:
        """What waits can still be taken, unless a refusal takes its place."""
        if refusal:
            self._waiting.clear()
            self._waiting_bytes = 0
            self.put(refusal)
        self.is_closed = True
        self._wake()
