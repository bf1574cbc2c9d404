"""Shares a world with guests, from a thread of its own."""

import asyncio
import contextlib
import dataclasses
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple, Self

from files.errors import InputError
from net import wire
from net.frames import FRAMES_PER_SECOND
from net.host.address import LOOPBACK, listen_at
from net.host.certificate import make_certificate
from net.host.gate import Gate, RefusedError, SignIn
from net.host.hub import Hub
from net.host.listener import Listener
from net.host.roster import Member
from net.host.server import Server
from net.invitation import Invitation, make_secret
from net.voice.packets import Heard, Said
from sim.commands import Command
from sim.feed import Feed, Reading
from sim.scenario.model import Scenario
from sim.snapshot import Event

_MOST_UNREAD_EVENTS, _MOST_UNHEARD = 100_000, 400  # for a host with no window, where nobody takes them
_FAREWELL_TIME = 30.0  # s for the guests to take the results


class Invitations(NamedTuple):
    trainee: Invitation
    instructor: Invitation
    observer: Invitation


class Host:
    """The Feed and the voice's Line of the host's own window, whose commands are trusted. Nothing else may read `feed`.

    It listens from the moment that it is made, and answers within its `with` block. The world, which must be a team's,
    stands still until `start`, unless it is `started`. If the host `plays`, its player has avatar 0 and this `post`.
    `on_speech` is told of all that anyone says, whoever hears it, and must not wait.
    """

    def __init__(
        self,
        feed: Feed,
        scenario: Scenario,
        *,
        listen: str | None = None,
        started: bool = False,
        plays: bool = False,
        name: str = "",
        post: str | None = None,
        recorded: bool = False,
        sign_in: SignIn | None = None,
        on_speech: Callable[[Heard], None] | None = None,
    ) -> None:
        self._feed, self.on_speech = feed, on_speech
        self._lock, self._reading = threading.RLock(), threading.Lock()  # a frame takes only the second
        self._unread: deque[Event] = deque(maxlen=_MOST_UNREAD_EVENTS)
        self._unsent: list[Event] = []
        self._heard: deque[Heard] = deque(maxlen=_MOST_UNHEARD)
        self._failure: BaseException | None = None
        self._stopping = False

        self._hub = Hub(feed, scenario, self._read_feed().latest, started)
        self._hub.on_speech = self._hear
        try:
            self._me = self._hub.roster.enrol("trainee" if plays else "instructor", name or "Host", post)
        except RefusedError as refused:
            raise InputError(f"{scenario.source}: {refused}") from refused
        self._me.recorded = recorded
        self._hub.attendance.arrive(self._me)
        self.lobby: wire.Lobby = self._hub.lobby

        self._context, fingerprint = make_certificate()
        bound, address = listen_at(listen or LOOPBACK)
        self._listener = Listener(bound)
        port, secrets = self._listener.getsockname()[1], {role: make_secret() for role in wire.ROLES}
        self.invitations = Invitations(
            *(Invitation(address, port, role, fingerprint, secrets[role], sign_in is not None) for role in secrets)
        )
        self._server = Server(self._hub, self._lock, Gate(secrets), sign_in)
        self._loop = asyncio.SelectorEventLoop()  # Windows's usual loop stops listening when one accept fails
        self._thread = threading.Thread(target=self._work, name="host", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        """Guests who were not told the end by `finish` take the host for dead."""
        self._stopping = True
        self._thread.join()

    def start(self) -> None:
        with self._lock:
            self._hub.attendance.start()
            self.lobby = self._hub.lobby

    def choose(self, post: str | None, member: int | None = None) -> None:
        """Gives a post to a member of the lobby, or with none to the host's player. Raises InputError."""
        with self._lock:
            try:
                self._hub.choose(self._me.number if member is None else member, post)
            except RefusedError as refused:
                raise InputError(str(refused)) from refused
            self.lobby = self._hub.lobby

    def remove(self, member: int) -> None:
        """Sends a member of the lobby away for good, unless it is the host or they have gone already."""
        with self._lock, contextlib.suppress(RefusedError):
            self._hub.remove(member)
            self.lobby = self._hub.lobby

    def set_closed(self, closed: bool) -> None:
        """A closed drill admits only those who come back to it."""
        with self._lock:
            self._hub.is_closed = closed
            self.lobby = self._hub.lobby

    def declare_autopilot(self) -> None:
        with self._lock:
            self._hub.declare_autopilot(self._me)

    @property
    def autopiloted(self) -> frozenset[int]:
        """The avatars that an autopilot has played."""
        with self._lock:
            return self._hub.autopiloted

    def signed_in_trainees(self) -> dict[str, str]:
        """Their ids, by their names in the drill."""
        with self._lock:
            return self._hub.roster.signed_in_trainees()

    def finish(self, results: dict[str, Any]) -> None:
        """Sends the last frame and the results, which must be plain data, and waits for the guests to take them."""
        with self._lock:
            if not self._failure:
                self._beat()
            self._hub.finish(results)
        deadline = time.monotonic() + _FAREWELL_TIME
        while self._server.has_guests and self._thread.is_alive() and time.monotonic() < deadline:
            time.sleep(0.02)

    def send(self, command: Command, sender: str) -> None:
        self._feed.send(command, sender)

    def set_paused(self, paused: bool) -> None:
        with self._lock:
            self._hub.attendance.set_paused(paused, self._me)

    def set_speed(self, speed: float) -> None:
        with self._lock:
            self._hub.attendance.set_speed(speed)

    def read(self) -> Reading:
        if self._failure:
            raise self._failure
        reading = self._read_feed()
        return dataclasses.replace(reading, events=tuple(self._unread.popleft() for _ in range(len(self._unread))))

    def say(self, said: Said) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._speak, said)

    def heard(self) -> list[Heard]:
        return [self._heard.popleft() for _ in range(len(self._heard))]

    def _speak(self, said: Said) -> None:
        with self._lock:
            self._hub.speak(self._me, said)

    def _hear(self, speaker: Member, said: Said) -> None:
        if heard := self._hub.heard_by(self._me, speaker, said):
            self._heard.append(heard)
        if self.on_speech:
            self.on_speech(Heard(speaker.number, speaker.name, speaker.avatar, said))

    def _read_feed(self) -> Reading:
        """Whichever thread reads the feed keeps its events for the other."""
        with self._reading:
            self.latest = reading = self._feed.read()
            self._unread += reading.events
            self._unsent += reading.events
            return reading

    def _beat(self) -> None:
        latest = self._read_feed().latest
        with self._reading:
            events, self._unsent = self._unsent, []
        self._hub.beat(latest, events, time.monotonic())
        self.lobby = self._hub.lobby

    def _work(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._serve())
        except BaseException as failure:
            self._failure = failure
        finally:
            self._listener.close()

    async def _serve(self) -> None:
        async with self._server.serving(self._listener, self._context):
            due = time.monotonic()
            while not self._stopping:
                with self._lock:
                    self._beat()
                due = max(due + 1 / FRAMES_PER_SECOND, time.monotonic())
                await asyncio.sleep(due - time.monotonic())
