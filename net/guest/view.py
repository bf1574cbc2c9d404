"""What a guest knows of the drill: the host's messages go in, and readings come out. It does no I/O."""

import math
from collections import deque
from typing import Any

import msgspec

from files.text import printable
from net import wire
from net.frames import FrameDecoder
from net.guest.numbering import Numbering
from net.guest.playout import Playout
from net.guest.screening import Screening
from net.voice.packets import Heard
from sim.clock import STEP
from sim.scenario.model import Scenario
from sim.snapshot import Event, PersonState

_WORRYING_SILENCE = 2.5  # s; through a shorter stall the trainee walks on
_SLOWEST = 0.01  # times real time
_MOST_HEARD, _MOST_DENIALS, _MOST_EARLY_EVENTS = 400, 20, 1000


class View:
    """`screened` may run beside the other methods, which one thread at a time may call."""

    def __init__(self, scenario: Scenario, welcome: wire.Welcome) -> None:
        if welcome.avatar not in (range(welcome.places) if welcome.role == "trainee" else [None]):
            raise ValueError("it gave a place that it lacks")
        self.scenario, self.numbering = scenario, Numbering(welcome.avatar)
        self._has_avatar = welcome.avatar is not None
        self._screening, self._decoder = Screening(scenario.layout, welcome.places), FrameDecoder()
        self._early: deque[Event] = deque(maxlen=_MOST_EARLY_EVENTS)  # told before the first frame
        self._paused = False
        self._due = math.inf  # when the world should next be seen to move
        self.playout: Playout | None = None
        self.lobby: wire.Lobby | None = None
        self.heard: deque[Heard] = deque(maxlen=_MOST_HEARD)
        self.denials: deque[str] = deque(maxlen=_MOST_DENIALS)

    @property
    def aboard(self) -> bool:
        """The world has given this guest its avatar, if it is to have one."""
        if self.playout is None or not self._has_avatar:
            return self.playout is not None
        own = self.playout.newest.avatars[0]
        return own.state != PersonState.ABSENT and not own.away

    @property
    def settled(self) -> bool:
        """There is a drill to show. Only a world that is running can take a trainee aboard."""
        if self.playout is None or self.lobby is None:
            return False
        return self.aboard or self._paused or not self.lobby.started or self.playout.newest.finished

    def is_stale(self, now: float) -> bool:
        """No frames come, or they show a world that should move and does not."""
        return now - self._due > _WORRYING_SILENCE

    def screened(self, message: wire.FromHost) -> Any:
        """The slow half of taking a message, whose result is for `take`. Raises ValueError."""
        match message:
            case wire.Frame():
                return self.numbering.snapshot(self._screening.snapshot(self._decoder.decode(message.data)))
            case wire.Events():
                self._screening.events(events := message.unpack())
                return [self.numbering.swapped(event) for event in events]
            case wire.Lobby():
                members = tuple(self._renumbered(member) for member in message.members)
                return msgspec.structs.replace(message, members=members)
            case wire.Relayed():
                return self._renumbered(message.heard)
            case wire.Denied():
                return printable(message.reason)
        raise ValueError(f"a {type(message).__name__} came out of turn")

    def take(self, message: wire.FromHost, content: Any, now: float) -> None:
        match message:
            case wire.Frame():
                self.playout = playout = self.playout or Playout(content, now)
                before, self._paused, speed = playout.newest, message.paused, max(message.speed, _SLOWEST)
                playout.add(content, now, paused=message.paused, speed=speed)
                if before is content or before.tick < content.tick or message.paused or content.finished:
                    self._due = now + STEP / speed
                if self._has_avatar and before.avatars[0].placings != content.avatars[0].placings:
                    playout.hasten_own_avatar()
                playout.tell(self._early)
                self._early.clear()
            case wire.Events():
                self.playout.tell(content) if self.playout else self._early.extend(content)
            case wire.Lobby():
                self.lobby = content
            case wire.Relayed():
                self.heard.append(content)
            case wire.Denied():
                self.denials.append(content)

    def _renumbered(self, person: wire.Member | Heard) -> wire.Member | Heard:
        self._screening.names_avatars(person)
        return self.numbering.swapped(msgspec.structs.replace(person, name=printable(person.name)))
