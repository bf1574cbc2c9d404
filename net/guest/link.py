"""Keeps a guest joined: greets the host, fetches the scenario, takes in the drill, and comes back after a drop."""

import asyncio
import contextlib
import math
import threading
import time
from typing import Any

import msgspec
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed, WebSocketException

from files.errors import InputError
from files.text import printable
from net import wire
from net.guest.connection import ImpostorError, connected
from net.guest.download import Download
from net.guest.identity import Identity
from net.guest.outbox import Outbox
from net.guest.view import View
from net.invitation import Invitation
from training.recording.journal import objects_in

PATIENCE = 20.0  # s without a word from the host, after which a guest stops trying

_SIGN_IN_TIME = 90.0  # s; a directory may take 10 for each of its answers
_POSE_INTERVAL = 1 / 30
_RETRY_INTERVAL = 0.5
_WAITS = 12  # into which the longest silence is cut
_CLOSED_SHARE = 0.2  # of the patience, for a port that refuses: a host that has died takes its certificate with it
_PASSING_REFUSALS = ("slow", "busy")
_MOST_SMALL_BYTES = 2**20  # in any message but a Frame or the End
_MOST_OBJECTS = 4_000_000  # in the End


class _Kind(msgspec.Struct):
    type: str


class _RefusedError(Exception):
    def __init__(self, refusal: wire.Refusal) -> None:
        super().__init__(printable(refusal.reason))
        self.passing = refusal.kind in _PASSING_REFUSALS


class Link:
    """`run` and what it calls belong to one event loop. Other threads use the public attributes under `changed`."""

    def __init__(self, invitation: Invitation, hello: wire.Hello, identity: Identity, patience: float) -> None:
        self._invitation, self._hello, self._identity, self._patience = invitation, hello, identity, patience
        self.changed = threading.Condition()
        self.wake = asyncio.Event()  # set when the outbox has something urgent
        self.outbox: Outbox | None = None  # None while nothing can be sent
        self.is_starting = self.is_autopilot = False  # of which each new connection is told
        self.welcome: wire.Welcome | None = None
        self.download: Download | None = None
        self.view: View | None = None
        self.results: dict[str, Any] | None = None
        self.failure: str | None = None
        self._heard_at = time.perf_counter()
        self.round_trip: float | None = None
        self.bytes_received = self.bytes_sent = 0

    async def run(self) -> None:
        """Returns with `results` or `failure` set."""
        failure = None
        try:
            await self._keep_joined()
        except InputError as error:
            failure = printable(str(error))
        except ValueError as error:
            failure = (
                f"The host at {self._invitation.place} sent what cannot be used: {printable(str(error))[:300]}. "
                "Use the same version of Musterdeck on both computers."
            )
        finally:
            if self.download:
                self.download.close()
        with self.changed:
            self.failure = failure
            if self.view and self.view.playout:
                self.view.playout.close()
            self.changed.notify_all()

    async def _keep_joined(self) -> None:
        place, closed_since, lost_at, last_heard = self._invitation.place, math.inf, math.inf, math.inf
        while self.results is None:
            closed, reason = False, "it does not answer"
            try:
                await self._attend()
                continue
            except ImpostorError:
                raise InputError(
                    f"What answers at {place} is not the host that made this invitation. "
                    "Each hosting has its own, so ask for the present one."
                ) from None
            except _RefusedError as error:
                if not error.passing:
                    raise InputError(f"The host at {place} says: {error}") from None
                reason = f'it says "{error}"'
            except (OSError, WebSocketException, EOFError) as error:
                if closed := isinstance(error, ConnectionRefusedError):
                    reason = "nothing listens there"
            now = time.perf_counter()
            closed_since = min(closed_since, now) if closed else math.inf
            if last_heard != self._heard_at:  # a longer silence was this computer's own sleep, so it tries again
                last_heard, lost_at = self._heard_at, max(self._heard_at, now - wire.MOST_SILENCE)
            if now - lost_at > self._patience or now - closed_since > _CLOSED_SHARE * self._patience:
                raise InputError(
                    f"The host at {place} is gone: {reason}."
                    if self.welcome
                    else f"The host at {place} cannot be joined: {reason}. Check that it is running, that the "
                    "invitation is its latest, and that it was started with --listen if it is on another computer."
                )
            await asyncio.sleep(_RETRY_INTERVAL)

    async def _attend(self) -> None:
        async with connected(self._invitation) as socket:
            await self._send(socket, msgspec.structs.replace(self._hello, token=self._identity.token))
            welcome = self._take_welcome(await self._await_verdict(socket))
            speaking = asyncio.create_task(self._speak(socket))
            try:
                view = self.view or await self._load(socket, welcome)
                if view:
                    await self._send(socket, wire.Ready())
                    await self._follow(socket, view)
            except asyncio.CancelledError:
                with contextlib.suppress(TimeoutError, ConnectionClosed):
                    await asyncio.wait_for(self._say_goodbye(socket), 1.0)
                raise
            finally:
                speaking.cancel()
                with self.changed:
                    self.outbox = None

    async def _await_verdict(self, socket: ClientConnection) -> wire.FromHost:
        deadline = time.perf_counter() + _SIGN_IN_TIME
        while isinstance(message := await self._receive(socket), wire.Pong) and self._hello.sign_in:
            if time.perf_counter() > deadline:
                raise InputError(
                    f"The host at {self._invitation.place} takes too long to check the sign-in. Try again."
                )
        return message

    def _take_welcome(self, welcome: wire.FromHost) -> wire.Welcome:
        if not isinstance(welcome, wire.Welcome):
            raise ValueError("it gave no welcome")
        same = ("role", "avatar", "places", "manifest") if self.view else ("manifest",)
        if self.welcome and any(getattr(welcome, it) != getattr(self.welcome, it) for it in same):
            raise InputError(f"The host at {self._invitation.place} has not kept this guest's place. Join again.")
        self._identity.keep(welcome.token)
        self.welcome = welcome
        return welcome

    async def _load(self, socket: ClientConnection, welcome: wire.Welcome) -> View | None:
        """None if the drill ends meanwhile."""
        self.download = download = self.download or await asyncio.to_thread(Download, welcome.manifest)
        while fetch := download.wanted():
            await self._send(socket, fetch)
            while not isinstance(message := await self._receive(socket), wire.Chunk):
                if isinstance(message, wire.End):
                    return None
                if isinstance(message, wire.Denied):
                    raise InputError(f"The host does not send its files: {message.reason}")
            await asyncio.to_thread(download.take, message)
        self.view = View(await asyncio.to_thread(download.scenario), welcome)
        return self.view

    async def _follow(self, socket: ClientConnection, view: View) -> None:
        while not isinstance(message := await self._receive(socket), wire.End):
            if isinstance(message, wire.Pong):
                self.round_trip = min(max(self._heard_at - message.sent, 0.0), PATIENCE)
                continue
            content = view.screened(message)
            with self.changed:
                view.take(message, content, self._heard_at)
                if isinstance(message, wire.Frame) and self.outbox is None:
                    self.outbox = Outbox()
                    if self.is_autopilot:
                        self.outbox.put(wire.Autopilot())
                self.changed.notify_all()
            await asyncio.sleep(0)  # a backlog must not keep the pings from going out

    async def _speak(self, socket: ClientConnection) -> None:
        pinged = posed = -math.inf
        with contextlib.suppress(ConnectionClosed):  # the listener learns of it too
            while True:
                self.wake.clear()
                if (now := time.perf_counter()) - pinged >= wire.PING_INTERVAL:
                    await self._send(socket, wire.Ping(pinged := now, self.is_starting))
                if poses := now - posed >= _POSE_INTERVAL:
                    posed = now
                await self._flush(socket, poses=poses)
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(posed + _POSE_INTERVAL - now):
                        await self.wake.wait()

    async def _say_goodbye(self, socket: ClientConnection) -> None:
        await self._flush(socket, poses=True)
        await self._send(socket, wire.Goodbye())

    async def _flush(self, socket: ClientConnection, *, poses: bool) -> None:
        with self.changed:
            messages = self.outbox.take(poses=poses) if self.outbox else []
        for message in messages:
            await self._send(socket, message)

    async def _send(self, socket: ClientConnection, message: wire.FromGuest) -> None:
        await socket.send(data := wire.encode(message))
        self.bytes_sent += len(data)

    async def _receive(self, socket: ClientConnection) -> wire.FromHost:
        data = await _next_message(socket)
        self.bytes_received += len(data)
        if _is_too_large(data):
            raise ValueError("a message is too large")
        message = wire.decode_from_host(data)
        if isinstance(message, wire.Refusal):
            raise _RefusedError(message)
        if isinstance(message, wire.End):
            self.results = message.results
        self._heard_at = time.perf_counter()
        return message


async def _next_message(socket: ClientConnection) -> bytes | str:
    """Raises TimeoutError. A stall of this computer's own uses up only one wait, so it is not the host's silence."""
    for _ in range(_WAITS):
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(wire.MOST_SILENCE / _WAITS):
                return await socket.recv()
    raise TimeoutError


def _is_too_large(data: bytes | str) -> bool:
    if len(data) <= _MOST_SMALL_BYTES or isinstance(data, str):
        return False
    try:
        kind = msgspec.msgpack.decode(data, type=_Kind).type
    except (msgspec.DecodeError, RecursionError):
        return True
    return objects_in(data) > _MOST_OBJECTS if kind == "End" else kind != "Frame"
