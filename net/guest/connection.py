"""One WebSocket to the host that the invitation pins."""

import asyncio
import contextlib
import ssl
from collections.abc import AsyncIterator

from websockets.asyncio.client import ClientConnection, connect

from net import wire
from net.invitation import Invitation

_PARTING = 1.0  # s for the closing handshake


class ImpostorError(Exception):
    """What answers is not the host that made the invitation."""


class _Direct(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        """Whoever answers has not been recognised yet, and must not send the guest elsewhere."""
        return exc


@contextlib.asynccontextmanager
async def connected(invitation: Invitation) -> AsyncIterator[ClientConnection]:
    """Raises OSError, WebSocketException or ImpostorError."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE  # the pin stands in for an authority
    socket = await _Direct(
        invitation.url,
        ssl=context,
        proxy=None,
        compression=None,
        user_agent_header=None,
        open_timeout=wire.MOST_SILENCE,
        ping_interval=None,
        max_size=wire.MOST_HOST_BYTES,
        max_queue=4,
    )
    try:
        tls = socket.transport.get_extra_info("ssl_object")
        if tls is None:
            raise ConnectionResetError
        if not invitation.pins(tls.getpeercert(binary_form=True) or b""):
            raise ImpostorError
        yield socket
    finally:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(socket.close(), _PARTING)
        socket.transport.abort()
