"""A listening socket that limits the connections still in their TLS or HTTP handshake, which the library does not."""

import contextlib
import socket
from collections import Counter
from typing import Any

MOST_HANDSHAKES = 128


class Listener(socket.socket):
    """Takes over `bound`. It needs a selector event loop, as no other calls `accept`."""

    def __init__(self, bound: socket.socket) -> None:
        super().__init__(fileno=bound.detach())
        self._shaking: dict[Any, socket.socket] = {}  # by the peer's address and port; the oldest first

    def accept(self) -> tuple[socket.socket, Any]:
        """The address with the most handshakes loses its oldest, so a flood from one pushes out no other's."""
        connection, peer = super().accept()
        self._shaking = {other: theirs for other, theirs in self._shaking.items() if theirs.fileno() >= 0}
        if len(self._shaking) >= MOST_HANDSHAKES:
            [(busiest, _)] = Counter(other[0] for other in self._shaking).most_common(1)
            oldest = self._shaking.pop(next(other for other in self._shaking if other[0] == busiest))
            with contextlib.suppress(OSError):
                oldest.shutdown(socket.SHUT_RDWR)  # the loop sees the end, and closes it
        self._shaking[peer] = connection
        return connection, peer

    def note_handshake(self, peer: Any) -> None:
        self._shaking.pop(peer, None)
