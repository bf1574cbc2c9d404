"""Carries the protocol over TCP and keeps its time, on one thread that never waits for a connection."""

import contextlib
import os
import selectors
import socket
import time
from collections.abc import Callable

from files.errors import InputError
from net.crowd_server.protocol import Connection, Protocol
from sim.clock import STEP

MOST_CONNECTIONS = 8

_TURN = 0.01  # s for which one connection's requests are answered before the others' and the tick
_IDLE = 0.25  # s; Windows heeds Ctrl-C only between waits
_MOST_LAG = 0.5  # s; further behind, the world runs slow rather than race
_PARTING = 2.0  # s for which a connection that has ended its side is still sent its replies
_CHUNK = 65_536  # bytes; also the system's buffer, so that a lagging engine has little stale news to get through


def bind(host: str, port: int) -> socket.socket:
    """Claims the address, but takes no connection yet."""
    with contextlib.ExitStack() as undo:
        try:
            found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            family, kind, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
            listener = undo.enter_context(socket.socket(family, kind))
            if os.name == "posix":  # on Windows it would let two servers share the port
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind(address)
        except (OSError, ValueError) as error:
            raise _cannot_listen(host, port, error) from None
        undo.pop_all()
    return listener


def _cannot_listen(host: str, port: int, error: Exception) -> InputError:
    return InputError(
        f'cannot listen on "{host}", port {port}: {getattr(error, "strerror", None) or error}. '
        "Give --listen an address of this computer, and --port one that is free."
    )


class Server:
    def __init__(self, listener: socket.socket, protocol: Protocol, tell: Callable[[str], None]) -> None:
        self._listener, self._protocol, self._tell = listener, protocol, tell
        self._connections: dict[socket.socket, Connection] = {}
        self._parting: dict[socket.socket, float] = {}  # when each is closed at the latest
        self._next_tick = 0.0
        try:
            listener.listen()
        except OSError as error:  # another server took the port while this one was getting ready
            host, port = listener.getsockname()[:2]
            raise _cannot_listen(host, port, error) from None
        listener.setblocking(False)

    def serve(self) -> None:
        """Until it is interrupted."""
        try:
            while True:
                self._wait()
                for peer in list(self._connections):
                    self._attend(peer)
                self._accept()
                self._keep_time()
        finally:
            for peer in self._connections:
                peer.close()

    def _wait(self) -> None:
        if any(connection.unanswered for connection in self._connections.values()):
            return
        with selectors.DefaultSelector() as selector:
            selector.register(self._listener, selectors.EVENT_READ)
            for peer, connection in self._connections.items():
                reading = 0 if peer in self._parting else selectors.EVENT_READ
                if events := reading | (selectors.EVENT_WRITE if connection.unsent else 0):
                    selector.register(peer, events)
            selector.select(self._next_tick - time.monotonic() if self._protocol.playing else _IDLE)

    def _accept(self) -> None:
        try:
            peer, address = self._listener.accept()
        except OSError:
            return
        with contextlib.suppress(OSError):  # it has gone already, which `_attend` will find
            peer.setblocking(False)
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            peer.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            peer.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _CHUNK)
        if len(self._connections) < MOST_CONNECTIONS:
            self._connections[peer] = self._protocol.connect()
            self._tell(f"A connection from {address[0]} has opened.")
        else:
            with peer, contextlib.suppress(OSError):
                peer.send(f"error;there are {MOST_CONNECTIONS} connections already. Close one first.\n".encode())

    def _attend(self, peer: socket.socket) -> None:
        connection = self._connections[peer]
        try:
            self._read(peer, connection)
            turn_ends = time.monotonic() + _TURN
            while connection.unanswered and time.monotonic() < turn_ends:
                self._protocol.answer_next(connection)
            if connection.unsent:
                with contextlib.suppress(BlockingIOError):
                    del connection.unsent[: peer.send(connection.unsent)]
                self._protocol.report()
        except OSError:
            connection.rejected = True
        parted = peer in self._parting and not connection.unanswered
        if connection.rejected or (parted and (not connection.unsent or time.monotonic() > self._parting[peer])):
            self._parting.pop(peer, None)
            self._protocol.disconnect(self._connections.pop(peer))
            peer.close()
            self._tell("A connection has closed.")

    def _read(self, peer: socket.socket, connection: Connection) -> None:
        """Not while requests are waiting, so that TCP itself holds back an engine that sends too fast."""
        if connection.unanswered or peer in self._parting:
            return
        with contextlib.suppress(BlockingIOError):
            received = peer.recv(_CHUNK)
            connection.receive(received or b"\n")
            if not received:
                self._parting[peer] = time.monotonic() + _PARTING

    def _keep_time(self) -> None:
        now = time.monotonic()
        if not self._protocol.playing:
            self._next_tick = 0.0
        elif now >= self._next_tick:
            self._next_tick = max(self._next_tick or now, now - _MOST_LAG) + STEP
            self._protocol.step()
