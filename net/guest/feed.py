"""The Feed of a team drill's guest."""

import asyncio
import contextlib
import dataclasses
import threading
import time
from collections.abc import Callable
from typing import Any, Self

from files.errors import InputError
from files.report import product_version
from files.text import printable
from net import wire
from net.guest.identity import Identity
from net.guest.link import PATIENCE, Link
from net.guest.outbox import is_pose
from net.guest.playout import Playout
from net.guest.view import View
from net.invitation import Invitation
from net.voice.packets import Heard, Said
from sim.commands import Command
from sim.feed import Reading
from sim.scenario.model import Scenario
from sim.snapshot import Snapshot


class Guest:
    """A Feed and a voice Line, in which the guest's own avatar is number 0. No call but entering waits for the network.

    Entering joins, fetches the scenario and waits for the first frame; it raises InputError if that fails. Later
    nothing raises. While there is `trouble` the readings are paused, which stops the body and the vest.
    """

    def __init__(
        self,
        invitation: Invitation,
        name: str = "",
        post: str | None = None,
        *,
        recorded: bool = False,
        sign_in: bytes | None = None,
        progress: Callable[[float], None] | None = None,
        patience: float = PATIENCE,
        starting: bool = False,
    ) -> None:
        """`recorded` consents to having the voice recorded. `progress` is told the share of the files fetched.

        The host bears a longer silence from a guest who is `starting`, until `note_started`.
        """
        self._invitation, self._progress, self._patience, self._starting = invitation, progress, patience, starting
        name, post = printable(name)[: wire.MOST_NAME], post and printable(post)[:200]
        self._hello = wire.Hello(
            wire.PROTOCOL, product_version(), invitation.secret, name, post, recorded=recorded, sign_in=sign_in
        )
        self._thread = threading.Thread(target=self._work, name="guest", daemon=True)

    def __enter__(self) -> Self:
        hello = self._hello
        self._identity = Identity(self._invitation, hello.name, hello.post, signs_in=hello.sign_in is not None)
        self._link = Link(self._invitation, hello, self._identity, self._patience)
        self._link.is_starting = self._starting
        # Windows's usual loop, made on the main thread and closed on another, leaves signals to wake a dead socket.
        self._loop = asyncio.SelectorEventLoop()
        self._task = self._loop.create_task(self._link.run())
        self._thread.start()
        try:
            self._wait_until_joined()
        except BaseException as error:
            self.__exit__(type(error))
            raise
        return self

    def __exit__(self, error: object = None, *_: object) -> None:
        by_choice = error is None and self.trouble is None
        self._call(self._task.cancel)
        self._thread.join()
        self._identity.release(by_choice=by_choice)

    @property
    def scenario(self) -> Scenario:
        return self._view.scenario

    @property
    def first(self) -> Snapshot:
        """To begin showing the drill from: the newest that has come. See `aboard`."""
        with self._link.changed:
            return self._playout.newest

    @property
    def aboard(self) -> bool:
        """False while a trainee waits for the world to start, or to go on after a pause, and so to take them aboard."""
        with self._link.changed:
            return self._view.aboard

    @property
    def welcome(self) -> wire.Welcome:
        """Its `avatar` is the world's number, by which the results go."""
        assert self._link.welcome
        return self._link.welcome

    @property
    def role(self) -> wire.Role:
        return self.welcome.role

    @property
    def name(self) -> str:
        return printable(self.welcome.name)

    @property
    def lobby(self) -> wire.Lobby:
        assert self._view.lobby
        return self._view.lobby

    @property
    def trouble(self) -> str | None:
        """A sentence for the user while the host is out of touch, and for good after a `failure`."""
        link = self._link
        if link.failure or link.results is not None:
            return link.failure
        if link.outbox is None:
            return "The connection to the host is lost. Trying again."
        return "The host is silent. Waiting." if self._view.is_stale(time.perf_counter()) else None

    @property
    def failure(self) -> str | None:
        """Why the guest has given up, if it has."""
        return self._link.failure

    @property
    def results(self) -> dict[str, Any] | None:
        """What the host gave at the end of the drill. Nothing in it has been checked."""
        return self._link.results

    @property
    def ended(self) -> bool:
        """With `results` or a `failure`."""
        return self.results is not None or self.failure is not None

    @property
    def round_trip(self) -> float | None:
        """In seconds."""
        return self._link.round_trip

    @property
    def traffic(self) -> tuple[int, int]:
        """Bytes of messages received and sent so far."""
        return self._link.bytes_received, self._link.bytes_sent

    def wait_until_ended(self, timeout: float) -> bool:
        with self._link.changed:
            return self._link.changed.wait_for(lambda: self.ended, timeout)

    def read(self) -> Reading:
        with self._link.changed:
            reading = self._playout.read(time.perf_counter())
        return dataclasses.replace(reading, paused=True) if self.trouble or self.ended else reading

    def send(self, command: Command, sender: str) -> None:
        """The host knows who sends, so `sender` is not used."""
        self._post(wire.Do(self._view.numbering.swapped(command)))

    def set_paused(self, paused: bool) -> None:
        """Only an instructor holds a team's world."""
        if self.role == "instructor":
            self._post(wire.SetPaused(paused))

    def set_speed(self, speed: float) -> None:
        if self.role == "instructor":
            self._post(wire.SetSpeed(speed))

    def start(self) -> None:
        self._post(wire.Start())

    def choose(self, post: str | None, member: int | None = None) -> None:
        self._post(wire.Choose(post, member))

    def remove(self, member: int) -> None:
        self._post(wire.Remove(member))

    def declare_autopilot(self) -> None:
        """If the host is out of touch, it is told when it is back."""
        with self._link.changed:
            self._link.is_autopilot = True
            if self._link.outbox:
                self._post(wire.Autopilot())

    def note_started(self) -> None:
        self._link.is_starting = False

    def set_closed(self, closed: bool) -> None:
        self._post(wire.SetClosed(closed))

    def say(self, said: Said) -> None:
        self._post(wire.Speech(said))

    def heard(self) -> list[Heard]:
        with self._link.changed:
            return [self._view.heard.popleft() for _ in range(len(self._view.heard))]

    def denials(self) -> list[str]:
        """Why requests were not carried out, since the last call."""
        with self._link.changed:
            return [self._view.denials.popleft() for _ in range(len(self._view.denials))]

    @property
    def _view(self) -> View:
        assert self._link.view
        return self._link.view

    @property
    def _playout(self) -> Playout:
        assert self._view.playout
        return self._view.playout

    def _post(self, message: wire.FromGuest) -> None:
        link, fleeting = self._link, is_pose(message) or isinstance(message, wire.Speech)
        with link.changed:
            if not fleeting and len(wire.encode(message)) > wire.MOST_GUEST_BYTES:
                self._view.denials.append("That is too long to send.")
            elif not (link.outbox and link.outbox.put(message)) and not fleeting:
                self._view.denials.append("That was not sent, as the host is out of touch.")
        if not is_pose(message):
            self._call(link.wake.set)

    def _call(self, function: Callable[[], object]) -> None:
        with contextlib.suppress(RuntimeError):  # the loop has ended
            self._loop.call_soon_threadsafe(function)

    def _wait_until_joined(self) -> None:
        link = self._link
        while True:
            with link.changed:
                if link.view and link.view.settled:
                    return
                if self.ended:
                    raise InputError(link.failure or f"The drill at {self._invitation.place} is over.")
                link.changed.wait(0.1)
            if self._progress and link.download:
                self._progress(link.download.progress)

    def _work(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop), contextlib.suppress(asyncio.CancelledError):
                self._loop.run_until_complete(self._task)
        except Exception as error:  # or the trainee would wait, and the vest play, for ever
            self._link.failure = f"The connection to the host has failed: {printable(repr(error))[:300]}."
