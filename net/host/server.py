"""Carries the hub's messages over WebSockets and TLS."""

import asyncio
import contextlib
import logging
import socket
import ssl
import sys
import threading
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed

from net import wire
from net.host.gate import Gate, RefusedError, SignedIn, SignIn, SignInError
from net.host.hub import Hub
from net.host.link import Link
from net.host.listener import Listener

# Connections that have not been admitted. Windows selects among 512 sockets at most, with guests and handshakes.
MOST_STRANGERS = 96 if sys.platform == "win32" else 256
MOST_STRANGERS_OF_AN_ADDRESS = 32

_MOST_SIGN_INS = 64  # at once. Each may wait long for a directory, and asyncio's own threads are few
_GREETING_TIME = 10.0  # s for the handshakes, and again for the Hello
_PARTING_TIME = 5.0  # s for which a closed link may take nothing before it is cut
_PIECE_BYTES = 2**18  # of a long message, so that a guest who takes it slowly is seen to be taking it
_SEND_BUFFER_BYTES = 2**17  # the system's; in a larger one, seconds of stale frames would queue for a slow guest

_LOG = logging.getLogger(__name__)  # the library's tracebacks about strangers' handshakes are no news to a user
_LOG.addHandler(logging.NullHandler())


class Server:
    def __init__(self, hub: Hub, lock: "threading.RLock", gate: Gate, sign_in: SignIn | None) -> None:
        """The hub is used only under the lock."""
        self._hub, self._lock, self._gate, self._sign_in = hub, lock, gate, sign_in
        self._signing_in = ThreadPoolExecutor(_MOST_SIGN_INS, "sign-in")
        self._strangers: dict[ServerConnection, str] = {}  # with its address; the oldest first
        self._mute: set[ServerConnection] = set()  # those of them that have said nothing
        self._guests: set[ServerConnection] = set()

    @property
    def has_guests(self) -> bool:
        return bool(self._guests)

    @contextlib.asynccontextmanager
    async def serving(self, listener: Listener, context: ssl.SSLContext) -> AsyncIterator[None]:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)

        async def attend(connection: ServerConnection) -> None:
            listener.note_handshake(connection.remote_address)
            await self._attend(connection)

        server = await serve(
            attend,
            sock=listener,
            ssl=context,
            origins=[None],  # so that no web page can make a browser knock
            compression=None,
            server_header=None,
            open_timeout=_GREETING_TIME,
            close_timeout=_PARTING_TIME,
            ping_interval=None,
            max_size=wire.MOST_GUEST_BYTES,
            logger=_LOG,
        )
        try:
            yield
        finally:
            server.close()
            self._signing_in.shutdown(wait=False, cancel_futures=True)
            for connection in (*self._strangers, *self._guests):
                connection.transport.abort()
            await asyncio.sleep(0)

    async def _attend(self, connection: ServerConnection) -> None:
        loop, news = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            if not news.is_set():
                with contextlib.suppress(RuntimeError):  # the loop has closed
                    loop.call_soon_threadsafe(news.set)

        try:
            try:
                hello, role, person = await self._greet(connection)
                with self._lock:
                    link = self._hub.admit(hello, role, time.monotonic(), wake, person)
            except RefusedError as refused:
                await connection.send(wire.encode(refused.refusal))
                await connection.close()
                return
            finally:
                self._strangers.pop(connection, None)
                self._mute.discard(connection)
            await self._converse(connection, link, news)
        except (ConnectionClosed, TimeoutError):
            connection.transport.abort()

    async def _greet(self, connection: ServerConnection) -> tuple[wire.Hello, wire.Role, str | None]:
        address = (connection.remote_address or ("",))[0]
        self._make_room_for(address)
        self._strangers[connection] = address
        self._mute.add(connection)
        data = await asyncio.wait_for(connection.recv(), _GREETING_TIME)
        self._mute.discard(connection)
        await asyncio.sleep(self._gate.delay(address, time.monotonic()))
        try:
            hello, role = self._gate.judge(data)
            if signed_in := await self._signed_in(connection, hello, role):
                return replace(hello, name=signed_in.name), role, signed_in.person
            return hello, role, None
        except RefusedError:
            self._gate.note_failure(address, time.monotonic())
            raise

    async def _signed_in(self, connection: ServerConnection, hello: wire.Hello, role: wire.Role) -> SignedIn | None:
        """None if there is no need. A guest who has signed in keeps its token in memory alone, so that will do."""
        with self._lock:
            if not self._sign_in or self._hub.roster.holder_of(hello.token, role):
                return None
        verdict = asyncio.get_running_loop().run_in_executor(self._signing_in, self._sign_in, hello, role)
        try:
            while not (await asyncio.wait([verdict], timeout=wire.PING_INTERVAL))[0]:
                await connection.send(wire.encode(wire.Pong()))  # or the guest would take the host for gone
            return verdict.result()
        except SignInError as error:
            raise RefusedError("sign-in", str(error)) from error
        finally:
            verdict.cancel()

    def _make_room_for(self, address: str) -> None:
        """The stranger who has been mute for longest makes way, so that idle connections keep nobody out."""
        rivals = [connection for connection, theirs in self._strangers.items() if theirs == address]
        if len(rivals) < MOST_STRANGERS_OF_AN_ADDRESS:
            if len(self._strangers) < MOST_STRANGERS:
                return
            rivals = list(self._strangers)
        if not (idle := next((connection for connection in rivals if connection in self._mute), None)):
            raise RefusedError("busy", "Too many are joining at once. Try again in a moment.")
        del self._strangers[idle]
        idle.transport.abort()

    async def _converse(self, connection: ServerConnection, link: Link, news: asyncio.Event) -> None:
        self._guests.add(connection)
        listening = asyncio.create_task(self._listen(connection, link))
        try:
            await self._talk(connection, link, news)
            await asyncio.wait_for(connection.close(), _PARTING_TIME)
        finally:
            listening.cancel()
            self._guests.discard(connection)
            with self._lock:
                self._hub.drop(link)

    async def _listen(self, connection: ServerConnection, link: Link) -> None:
        try:
            with contextlib.suppress(ConnectionClosed):
                async for data in connection:
                    with self._lock:
                        self._hub.receive(link, data, time.monotonic())
                    await asyncio.sleep(0)  # a backlog would otherwise be read to its end before anyone else is heard
        finally:
            with self._lock:
                self._hub.drop(link)

    async def _talk(self, connection: ServerConnection, link: Link, news: asyncio.Event) -> None:
        while True:
            news.clear()
            with self._lock:
                data, is_closed = link.take(), link.is_closed
            if data is not None:
                await _send(connection, data, link.most_silence + _PARTING_TIME)
            elif is_closed:
                return
            else:
                await news.wait()


async def _send(connection: ServerConnection, data: bytes, patience: float) -> None:
    """Raises TimeoutError if the guest takes nothing for so many seconds."""
    async with asyncio.timeout(patience) as limit:

        async def pieces() -> AsyncIterator[bytes]:
            for start in range(0, len(data), _PIECE_BYTES):
                limit.reschedule(asyncio.get_running_loop().time() + patience)
                yield data[start : start + _PIECE_BYTES]

        await connection.send(data if len(data) <= _PIECE_BYTES else pieces())
